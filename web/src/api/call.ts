import type { Text } from "@codemirror/state";
import type { paths } from "./schema.gen";

export type Path = "/validate" | "/qos" | "/validate/vpa" | "/sanitize";

export interface Source {
  name: string;
  doc: Text;
}

/** A POST, with the parameters that the contract gives its path. */
export type Call = {
  [P in Path]: { path: P; query: NonNullable<paths[P]["post"]["parameters"]["query"]>; files: readonly Source[] };
}[Path];

/** A call as it is sent, by the page and by the copied curl command alike. */
export interface Wire {
  url: string;
  contentType: string;
  body: string;
}

/** Resolves against the page, which may sit behind a path prefix. */
export function endpoint(path: keyof paths): URL {
  return new URL(`.${path}`, document.baseURI);
}

export function encode({ path, query, files }: Call): Wire {
  const url = endpoint(path);
  for (const [name, value] of Object.entries(query)) {
    if (value) url.searchParams.set(name, String(value));
  }
  const [first, second] = files;
  if (first && !second) {
    url.searchParams.set("filename", first.name);
    return { url: url.href, contentType: "application/yaml", body: first.doc.toString() };
  }
  return { url: url.href, ...multipart(files) };
}

// FormData would hide the bytes from the curl command, and percent-encode quotes in names.
function multipart(files: readonly Source[]): Omit<Wire, "url"> {
  const parts = files.map(({ name, doc }) => {
    const quoted = name.replace(/["\\]/g, "\\$&");
    return `Content-Disposition: form-data; name="file"; filename="${quoted}"\r\n\r\n${doc}`;
  });
  let boundary = "next-file";
  for (let n = 2; parts.some((part) => part.includes(boundary)); n++) boundary = `next-file-${n}`;
  return {
    contentType: `multipart/form-data; boundary=${boundary}`,
    body: `${parts.map((part) => `--${boundary}\r\n${part}\r\n`).join("")}--${boundary}--\r\n`,
  };
}

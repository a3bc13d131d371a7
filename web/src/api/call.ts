import { type Bytes, type Content, textOf } from "../files/file";
import { writeTar } from "../files/tar";
import type { paths } from "./schema.gen";

export type Path = "/validate" | "/qos" | "/validate/vpa" | "/sanitize";

/** A POST, with the parameters that the contract gives its path. */
export type Call = {
  [P in Path]: {
    path: P;
    query: NonNullable<paths[P]["post"]["parameters"]["query"]>;
    current: Content;
    previous?: Content;
  };
}[Path];

/** A call as it is sent, by the page and by the copied curl command alike. */
export interface Wire {
  url: URL;
  contentType: string;
  body: (string | Bytes)[];
}

interface Part {
  field: string;
  name: string;
  body: Wire["body"];
}

/** Resolves against the page, which may sit behind a path prefix. */
export function endpoint(path: keyof paths): URL {
  return new URL(`.${path}`, document.baseURI);
}

export function urlOf({ path, query }: Call): URL {
  const url = endpoint(path);
  for (const [name, value] of Object.entries(query)) {
    if (value) url.searchParams.set(name, String(value));
  }
  return url;
}

export function encode(call: Call): Wire {
  const { current, previous } = call;
  const url = urlOf(call);
  const [first, second] = current.files;
  if (first && !second && !current.folder && !previous) {
    url.searchParams.set("filename", first.name);
    return { url, contentType: "application/yaml", body: [textOf(first)] };
  }
  return { url, ...multipart([...currentParts(current), ...(previous ? previousParts(previous) : [])]) };
}

function currentParts(content: Content): Part[] {
  if (!content.folder) return eachFile("file", content);
  // Only an archive can hold links.
  return content.folder.links.length > 0 ? [packed("file", content)] : eachFile("tree", content);
}

function previousParts(content: Content): Part[] {
  return content.folder ? [packed("previous", content)] : eachFile("previous", content);
}

function eachFile(field: string, { files, folder }: Content): Part[] {
  return [
    ...files.map((file) => ({ field, name: file.name, body: [textOf(file)] })),
    ...(folder?.binaries ?? []).map(({ name, bytes }) => ({ field, name, body: [bytes] })),
  ];
}

function packed(field: string, { files, folder }: Content): Part {
  const texts = files.map((file) => ({ name: file.name, bytes: new TextEncoder().encode(textOf(file)) }));
  return { field, name: `${field}.tar`, body: writeTar([...texts, ...(folder?.binaries ?? [])], folder?.links ?? []) };
}

// FormData would hide the bytes from the curl command, and percent-encode quotes in names.
function multipart(parts: readonly Part[]): Omit<Wire, "url"> {
  const boundary = `next-file-${crypto.getRandomValues(new Uint32Array(3)).join("")}`;
  const body = parts.flatMap(({ field, name, body }) => {
    const quoted = name.replace(/["\\]/g, "\\$&");
    return [
      `--${boundary}\r\nContent-Disposition: form-data; name="${field}"; filename="${quoted}"\r\n\r\n`,
      ...body,
      "\r\n",
    ];
  });
  return { contentType: `multipart/form-data; boundary=${boundary}`, body: [...body, `--${boundary}--\r\n`] };
}

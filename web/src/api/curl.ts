import { type Bytes, type Folder, isEdited } from "../files/file";
import { type Call, encode, urlOf } from "./call";

const quote = (text: string) => `'${text.replaceAll("'", `'\\''`)}'`;

const octal = (bytes: Bytes) => Array.from(bytes, (byte) => `\\0${byte.toString(8).padStart(3, "0")}`).join("");

// A terminal acts on control characters even inside quotes, so they travel as printf's escapes.
function escapeForPrintf(piece: string | Bytes): string {
  if (typeof piece !== "string") return octal(piece);
  return piece.replace(/\\|(?!\n)\p{Cc}/gu, (character) =>
    character === "\r" ? "\\r" : octal(new TextEncoder().encode(character)),
  );
}

/** The folder or archive that holds just what the page would send, if there is one. */
export function asOnDisk({ current, previous }: Call): Folder["disk"] {
  return previous || current.files.some(isEdited) ? undefined : current.folder?.disk;
}

/** A POSIX shell command that asks what the page asks. It names a variable, never the token. */
export function curlCommand(call: Call, withToken: boolean): string {
  const { source, url, contentType } = input(call);
  // Only the page has a use for these objects.
  url.searchParams.delete("rendered");
  const words = [
    "curl -sS --fail-with-body --data-binary @-",
    `-H ${quote(`Content-Type: ${contentType}`)}`,
    ...(withToken ? ['-H "Authorization: Bearer $KUBEVET_TOKEN"'] : []),
    quote(url.href),
  ];
  return `${source} | ${words.join(" \\\n  ")}`;
}

/** The command that writes the body, and where that goes. */
function input(call: Call): { source: string; url: URL; contentType: string } {
  const disk = asOnDisk(call);
  if (!disk) {
    const { body, ...wire } = encode(call);
    return { ...wire, source: `printf %b ${quote(body.map(escapeForPrintf).join(""))}` };
  }
  const names = disk.names.map((name) => quote(`./${name}`)).join(" ");
  const tar = "tar -czf - --exclude .git --exclude node_modules";
  const sources = { archive: `cat ${names}`, folders: `${tar} ${names}`, contents: `${tar} -C ${names} .` };
  return { source: sources[disk.kind], url: urlOf(call), contentType: "application/octet-stream" };
}

import { type Bytes, bytesOf, type Entry, type Link } from "./file";
import { damaged, inflate, mostUnpacked, tooLarge } from "./inflate";
import { printable, resolve } from "./path";
import { isTar, readTar } from "./tar";
import { isZip, readZip } from "./zip";

const isGzip = (start: Bytes) => start[0] === 0x1f && start[1] === 0x8b;

/** Goes by a file's first bytes, as the server does. */
export async function isArchive(file: Blob): Promise<boolean> {
  const start = await bytesOf(file.slice(0, 512));
  return isGzip(start) || isZip(start) || isTar(start);
}

/** Lists a tar, tar.gz or zip archive. The message of what it throws is the cause, for the user. */
export async function unpack(file: Blob): Promise<{ entries: Entry[]; links: Link[] }> {
  if (file.size > mostUnpacked) throw tooLarge();
  const bytes = await bytesOf(file);
  const { entries, links } = isZip(bytes) ? await readZip(bytes) : readTar(isGzip(bytes) ? await gunzip(bytes) : bytes);
  return { entries: entries.map(withCleanName), links: links.map(withCleanName) };
}

async function gunzip(bytes: Bytes): Promise<Bytes> {
  // The tar of macOS pads its output with zeros, which browsers refuse. The gzip's own last field,
  // the size, may end in up to three zeros as well, so each of those ends is tried.
  const lastData = bytes.findLastIndex((byte) => byte !== 0) + 1;
  for (let end = Math.min(lastData + 3, bytes.length); end >= lastData; end--) {
    const content = await inflate(new Blob([bytes.subarray(0, end)]), "gzip");
    if (!content) continue;
    const tar = await bytesOf(content);
    if (!isTar(tar)) throw new Error("it is a gzip file, but holds no tar archive");
    return tar;
  }
  throw damaged();
}

function withCleanName<T extends { name: string }>(entry: T): T {
  const name = printable(entry.name).replaceAll("\\", "/");
  if (/^(\w:)?\/|(^|\/)\.\.(\/|$)/.test(name)) throw new Error(`the path ${name} leaves it`);
  return { ...entry, name: resolve("", name) };
}

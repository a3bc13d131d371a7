import { type Bytes, bytesOf, type Entry, type Link } from "./file";
import { inflate, mostUnpacked, tooLarge } from "./inflate";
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
  const unpackUpTo = async (end: number) => bytesOf(await inflate(new Blob([bytes.subarray(0, end)]), "gzip"));
  // The tar of macOS pads its output with zeros, which browsers refuse. The gzip's own last field,
  // the size, may end in up to two zeros as well.
  const lastData = bytes.findLastIndex((byte) => byte !== 0) + 1;
  const tar = await (bytes.length - lastData <= 2
    ? unpackUpTo(bytes.length)
    : unpackUpTo(lastData + 2)
        .catch(() => unpackUpTo(lastData + 1))
        .catch(() => unpackUpTo(lastData)));
  if (!isTar(tar)) throw new Error("it is a gzip file, but holds no tar archive");
  return tar;
}

function withCleanName<T extends { name: string }>(entry: T): T {
  const name = printable(entry.name).replaceAll("\\", "/");
  if (/^(\w:)?\/|(^|\/)\.\.(\/|$)/.test(name)) throw new Error(`the path ${name} leaves it`);
  return { ...entry, name: resolve("", name) };
}

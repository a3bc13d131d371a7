import { type Bytes, bytesOf, type Entry, type Link } from "./file";
import { damaged, inflate } from "./inflate";

// The offsets are those of PKWARE's APPNOTE.TXT, sections 4.3.7 to 4.3.16 and 4.5.3.
const signatures = { listed: 0x02014b50, end: 0x06054b50, wideEndLocator: 0x07064b50 };
const methods = { stored: 0, deflated: 8 };
/** Stands in for a number that is written in 64 bits elsewhere. */
const seeWide = 0xffffffff;

export const isZip = (start: Bytes) => ["80,75,3,4", "80,75,5,6"].includes(start.subarray(0, 4).join());

export async function readZip(zip: Bytes): Promise<{ entries: Entry[]; links: Link[] }> {
  const entries: Entry[] = [];
  const links: Link[] = [];
  for (const { isLink, ...entry } of directory(zip)) {
    if (isLink) links.push({ name: entry.name, target: await (await entry.open()).text() });
    else if (!/[/\\]$/.test(entry.name)) entries.push(entry);
  }
  return { entries, links };
}

function numbersIn(zip: Bytes) {
  return (at: number, length: 2 | 4 | 8) => {
    if (at < 0 || at + length > zip.length) throw damaged();
    return zip.subarray(at, at + length).reduceRight((value, byte) => value * 256 + byte, 0);
  };
}

function* directory(zip: Bytes): Generator<Entry & { isLink: boolean }> {
  const number = numbersIn(zip);
  let end = zip.length - 22;
  while (number(end, 4) !== signatures.end) end--;
  const wideEnd = end >= 20 && number(end - 20, 4) === signatures.wideEndLocator ? number(end - 12, 8) : undefined;
  let at = wideEnd === undefined ? number(end + 16, 4) : number(wideEnd + 48, 8);

  while (at < (wideEnd ?? end)) {
    if (number(at, 4) !== signatures.listed) throw damaged();
    const listed = at;
    const extra = listed + 46 + number(listed + 28, 2);
    const name = new TextDecoder().decode(zip.subarray(listed + 46, extra));
    const isLink = number(listed + 40, 2) >> 12 === 0o12;
    yield { name, isLink, open: () => contentOf(zip, listed, extra) };
    at = extra + number(listed + 30, 2) + number(listed + 32, 2);
  }
}

async function contentOf(zip: Bytes, listed: number, extra: number): Promise<Blob> {
  const number = numbersIn(zip);
  const method = number(listed + 10, 2);
  if (number(listed + 8, 2) & 1) throw new Error("it is encrypted");
  if (!Object.values(methods).includes(method)) throw new Error("it is compressed by another method than deflate");

  // The field with the tag 1 holds, in this order, those of the three numbers that need 64 bits.
  let wide = extra;
  const sizes = [number(listed + 24, 4), number(listed + 20, 4), number(listed + 42, 4)];
  while (sizes.includes(seeWide) && number(wide, 2) !== 1) wide += 4 + number(wide + 2, 2);
  let taken = 0;
  const [, packedSize = 0, local = 0] = sizes.map((size) =>
    size === seeWide ? number(wide + 4 + 8 * taken++, 8) : size,
  );

  const start = local + 30 + number(local + 26, 2) + number(local + 28, 2);
  const packed = new Blob([zip.subarray(start, start + packedSize)]);
  const content = method === methods.stored ? packed : await inflate(packed, "deflate-raw");
  if (!content || crc32(await bytesOf(content)) !== number(listed + 16, 4)) throw damaged();
  return content;
}

const crcTable = Uint32Array.from({ length: 256 }, (_, byte) => {
  let value = byte;
  for (let bit = 0; bit < 8; bit++) value = value & 1 ? 0xedb88320 ^ (value >>> 1) : value >>> 1;
  return value;
});

function crc32(bytes: Bytes): number {
  let crc = ~0;
  for (const byte of bytes) crc = (crcTable[(crc ^ byte) & 0xff] ?? 0) ^ (crc >>> 8);
  return ~crc >>> 0;
}

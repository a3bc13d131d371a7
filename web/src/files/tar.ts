import type { BinaryFile, Bytes, Entry, Link } from "./file";
import { damaged } from "./inflate";

const block = 512;

/** Where each field of a header starts, and its length. */
const fields = {
  name: [0, 100],
  mode: [100, 8],
  size: [124, 12],
  checksum: [148, 8],
  type: [156, 1],
  target: [157, 100],
  magic: [257, 8],
  prefix: [345, 155],
} as const;

type Field = keyof typeof fields;

const types = { file: "0", hardLink: "1", link: "2", longName: "L", longTarget: "K", pax: "x" };

const decoder = new TextDecoder();
const encoder = new TextEncoder();
const padding = (size: number) => (block - (size % block)) % block;
const untilZero = (bytes: Bytes) => decoder.decode(bytes).replace(/\0.*/s, "");

function read(header: Bytes, field: Field): string {
  const [start, length] = fields[field];
  return untilZero(header.subarray(start, start + length));
}

/** The checksum counts its own field as spaces. */
function checksum(header: Bytes): number {
  const [start, length] = fields.checksum;
  return header.reduce((sum, byte, at) => sum + (at >= start && at < start + length ? 0x20 : byte), 0);
}

export const isTar = (start: Bytes) => read(start, "magic").startsWith("ustar");

export function readTar(tar: Bytes): { entries: Entry[]; links: Link[] } {
  const entries = new Map<string, Entry>();
  const links: Link[] = [];
  // A name that is too long for its header comes in a record before it.
  let long: { name?: string; target?: string } = {};
  for (const { header, data } of records(tar)) {
    const type = read(header, "type") || types.file;
    if (type === types.longName) long.name = untilZero(data);
    else if (type === types.longTarget) long.target = untilZero(data);
    else if (type === types.pax) long = { name: paxValue(data, "path"), target: paxValue(data, "linkpath") };
    else {
      const name = long.name ?? nameIn(header);
      const target = long.target ?? read(header, "target");
      const original = entries.get(target);
      long = {};
      if (type === types.file) entries.set(name, { name, open: async () => new Blob([data]) });
      if (type === types.hardLink && original) entries.set(name, { ...original, name });
      if (type === types.link) links.push({ name, target });
    }
  }
  return { entries: [...entries.values()], links };
}

function* records(tar: Bytes): Generator<{ header: Bytes; data: Bytes }> {
  for (let at = 0; at + block <= tar.length; ) {
    const header = tar.subarray(at, at + block);
    if (header.every((byte) => byte === 0)) return;
    const size = Number.parseInt(read(header, "size"), 8);
    if (!(size >= 0) || Number.parseInt(read(header, "checksum"), 8) !== checksum(header)) break;
    yield { header, data: tar.subarray(at + block, at + block + size) };
    at += block + size + padding(size);
  }
  throw damaged();
}

function nameIn(header: Bytes): string {
  // GNU tar, whose magic ends in spaces, keeps other things where the prefix would be.
  const prefix = read(header, "magic") === "ustar" ? read(header, "prefix") : "";
  return (prefix && `${prefix}/`) + read(header, "name");
}

function paxValue(data: Bytes, key: string): string | undefined {
  return decoder.decode(data).match(new RegExp(`^\\d+ ${key}=(.*)$`, "m"))?.[1];
}

/** Packs files in GNU tar's format. */
export function writeTar(files: readonly BinaryFile[], links: readonly Link[]): Bytes[] {
  const long = (type: string, text: string) => {
    const bytes = encoder.encode(text);
    return bytes.length > fields.name[1] ? record({ type, name: "@LongLink" }, bytes) : [];
  };
  return [
    ...files.flatMap(({ name, bytes }) => [
      ...long(types.longName, name),
      ...record({ type: types.file, name }, bytes),
    ]),
    ...links.flatMap(({ name, target }) => [
      ...long(types.longName, name),
      ...long(types.longTarget, target),
      ...record({ type: types.link, name, target }, new Uint8Array()),
    ]),
    new Uint8Array(2 * block),
  ];
}

function record(values: Partial<Record<Field, string>>, data: Bytes): Bytes[] {
  const header = new Uint8Array(block);
  const write = (field: Field, text: string) => {
    const [start, length] = fields[field];
    encoder.encodeInto(text, header.subarray(start, start + length));
  };
  const all = { ...values, mode: "644", size: data.length.toString(8), magic: "ustar  " };
  for (const [field, text] of Object.entries(all)) write(field as Field, text);
  write("checksum", checksum(header).toString(8));
  return [header, data, new Uint8Array(padding(data.length))];
}

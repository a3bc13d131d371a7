/** A unit to write amounts in. Its size is in cores or bytes. */
export interface Unit {
  suffix: string;
  size: number;
}

const plain: Unit = { suffix: "", size: 1 };
const cpuUnits = [{ suffix: "m", size: 1e-3 }, plain];
const byteUnits = [plain, ...["Ki", "Mi", "Gi", "Ti", "Pi"].map((suffix, at) => ({ suffix, size: 1024 ** (at + 1) }))];

/** The largest unit in which a value is at least one. */
export function unitFor(resource: string, value: number): Unit {
  const isBytes = /memory|storage|hugepages/.test(resource);
  const units = resource === "cpu" ? cpuUnits : isBytes ? byteUnits : [plain];
  return units.findLast(({ size }) => value >= size) ?? units[0] ?? plain;
}

export function write(value: number, { suffix, size }: Unit): string {
  const number = value / size;
  const digits = number < 1000 ? { maximumSignificantDigits: 4 } : { maximumFractionDigits: 0 };
  return number.toLocaleString("en", { ...digits, useGrouping: false }) + (number === 0 ? "" : suffix);
}

/** Writes an amount that a program has made, such as 297164212, as people do: 283.4Mi. */
export const readable = (resource: string, value: number) => write(value, unitFor(resource, value));

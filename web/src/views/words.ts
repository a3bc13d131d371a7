import type { Result } from "../api/types";

export function count(n: number, noun: string): string {
  return `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
}

/** Makes a sentence of the server's lower-case phrase. */
export function sentence(phrase: string): string {
  return phrase.charAt(0).toUpperCase() + phrase.slice(1) + (/[.?)]$/.test(phrase) ? "" : ".");
}

export function qualifiedName({ namespace, name }: Result): string {
  return namespace ? `${namespace}/${name}` : name;
}

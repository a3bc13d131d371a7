import type { Result } from "./api/types";

export function count(n: number, noun: string, plural = `${noun}s`): string {
  return `${n.toLocaleString("en")} ${n === 1 ? noun : plural}`;
}

/** "a, b and c", or the first few and how many more. */
export function listed(names: readonly string[], most = 3): string {
  const shown =
    names.length > most ? [...names.slice(0, most), `${(names.length - most).toLocaleString("en")} more`] : names;
  return new Intl.ListFormat("en-GB").format(shown);
}

/** Makes a sentence of the server's lower-case phrase. */
export function sentence(phrase: string): string {
  return phrase.charAt(0).toUpperCase() + phrase.slice(1) + (/[.?)]$/.test(phrase) ? "" : ".");
}

export function qualifiedName({ namespace, name }: Result): string {
  return namespace ? `${namespace}/${name}` : name;
}

import type { Text } from "@codemirror/state";

export interface Span {
  line: number;
  column: number;
  endColumn: number;
}

// Minified JSON is one long line with many findings, so the last line's scan is kept.
let scanned = { text: "", wide: [] as number[] };

/** The offsets of the characters that take two UTF-16 units. */
function wideCharacters(text: string): number[] {
  if (text !== scanned.text) {
    scanned = { text, wide: Array.from(text.matchAll(/[\u{10000}-\u{10ffff}]/gu), (match) => match.index) };
  }
  return scanned.wide;
}

/** The server counts code points from 1, and the editor UTF-16 units from 0. A span past the end is clamped. */
export function rangeOf(doc: Text, span: Span): { from: number; to: number } {
  const { from, text, number } = doc.line(Math.max(1, Math.min(span.line, doc.lines)));
  // The server drops a file's first byte order mark before it counts. One further down is a column like any other.
  const start = number === 1 && text.startsWith("\ufeff") ? 1 : 0;
  const offset = (column: number) => {
    let units = start + Math.max(column - 1, 0);
    for (const at of wideCharacters(text)) {
      if (at >= units) break;
      units++;
    }
    return from + Math.min(units, text.length);
  };
  return { from: offset(span.column), to: offset(Math.max(span.column, span.endColumn)) };
}

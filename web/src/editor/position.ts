import type { Text } from "@codemirror/state";

export interface Span {
  line: number;
  column: number;
  endColumn: number;
}

/** The server counts code points from 1, and the editor UTF-16 units from 0. A span past the end is clamped. */
export function rangeOf(doc: Text, span: Span): { from: number; to: number } {
  const { from, text, number } = doc.line(Math.max(1, Math.min(span.line, doc.lines)));
  // The server drops a byte order mark before it counts.
  const start = number === 1 && text.startsWith("\ufeff") ? 1 : 0;
  const offset = (column: number) => {
    let units = start;
    for (let at = 1; at < column && units < text.length; at++) units += (text.codePointAt(units) ?? 0) > 0xffff ? 2 : 1;
    return from + units;
  };
  return { from: offset(span.column), to: offset(Math.max(span.column, span.endColumn)) };
}

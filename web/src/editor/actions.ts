import { EditorView } from "@codemirror/view";
import type { Placed } from "../state/findings";
import { applyFixes } from "../state/fixes";
import { tell } from "../state/notice";
import { isOpen, type Side, show } from "../state/workspace";
import { editor } from "./editor";
import { rangeOf, type Span } from "./position";

export interface Place extends Partial<Span> {
  source: string;
  line: number;
}

export function goTo({ source, line, column = 1, endColumn = column }: Place, side: Side = "current"): void {
  if (!isOpen(side, source)) {
    tell(`${source} is not among the open files. It may be packed, or come from the server.`);
    return;
  }
  show(side, source);
  const { from, to } = rangeOf(editor.state.doc, { line, column, endColumn });
  editor.dispatch({ selection: { anchor: from, head: to }, effects: EditorView.scrollIntoView(from, { y: "center" }) });
  editor.focus();
}

export function fix(findings: readonly Placed[]): void {
  applyFixes(findings);
  // The button is about to go, and would take the focus with it.
  editor.focus();
}

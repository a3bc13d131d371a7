import { isolateHistory } from "@codemirror/commands";
import { EditorView } from "@codemirror/view";
import { pending } from "../state/answer";
import { active, editor, show } from "../state/files";
import type { Placed } from "../state/findings";
import { tell } from "../state/notice";
import { rangeOf, type Span } from "./position";

export function goTo(source: string, span: Span): void {
  show(source);
  if (active.value !== source) return;
  const { from, to } = rangeOf(editor.state.doc, span);
  editor.dispatch({ selection: { anchor: from, head: to }, effects: EditorView.scrollIntoView(from, { y: "center" }) });
  editor.focus();
}

export function goToLine(source: string, line: number): void {
  goTo(source, { line, column: 1, endColumn: 1 });
}

/** Reports whether the answer on show is for the present text, and tells the user if it is not. */
export function mayApply(): boolean {
  if (pending.value) tell("The text has changed since that answer. Try again in a moment.");
  return !pending.value;
}

/** Makes the fixes of some findings, as one step to undo in each file. */
export function applyFixes(findings: readonly Placed[]): void {
  if (!mayApply()) return;
  for (const source of new Set(findings.map((finding) => finding.source))) {
    show(source);
    const edits = findings.flatMap((finding) => (finding.source === source && finding.fix?.edits) || []);
    // Findings that come from one YAML anchor share their edits.
    const unique = new Map(edits.map((edit) => [`${edit.line}:${edit.column}`, edit]));
    const changes = [...unique.values()].map((edit) => ({ ...rangeOf(editor.state.doc, edit), insert: edit.text }));
    editor.dispatch({
      changes,
      selection: { anchor: Math.min(...changes.map((change) => change.from)) },
      scrollIntoView: true,
      annotations: isolateHistory.of("full"),
    });
  }
  // The button is about to go, and would take the focus with it.
  editor.focus();
}

import { type Diagnostic, setDiagnostics } from "@codemirror/lint";
import { effect, untracked } from "@preact/signals";
import { answer } from "../state/answer";
import { active, editor } from "../state/files";
import { findingsOf, type Placed } from "../state/findings";
import { applyFixes } from "./actions";
import { rangeOf } from "./position";

function diagnostic(finding: Placed): Diagnostic {
  const { severity, message, hint, fix } = finding;
  return {
    ...rangeOf(editor.state.doc, finding),
    severity,
    message: hint ? `${message}\n${hint}` : message,
    actions: fix ? [{ name: fix.description, apply: () => applyFixes([finding]) }] : [],
  };
}

/** Marks each answer's findings in the file on show. Between answers, the editor moves the marks with the text. */
export function keepUnderlining(): void {
  effect(() => {
    const [shown, name] = [answer.value, active.value];
    const judged = shown?.call.files.some((file) => file.doc === editor.state.doc);
    const findings = shown && judged ? findingsOf(shown).filter((finding) => finding.source === name) : [];
    untracked(() => editor.dispatch(setDiagnostics(editor.state, findings.map(diagnostic))));
  });
}

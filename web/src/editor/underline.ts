import { type Diagnostic, setDiagnostics } from "@codemirror/lint";
import { computed, effect, untracked } from "@preact/signals";
import { answer } from "../state/answer";
import { findings, type Placed } from "../state/findings";
import { isFixable } from "../state/fixes";
import { shownFile, side } from "../state/workspace";
import { fix } from "./actions";
import { editor } from "./editor";
import { rangeOf } from "./position";

function diagnostic(finding: Placed): Diagnostic {
  const { severity, message, explanation, hint } = finding;
  return {
    ...rangeOf(editor.state.doc, finding),
    severity,
    message: [explanation ?? message, hint].filter(Boolean).join("\n"),
    actions: finding.fix && isFixable(finding) ? [{ name: finding.fix.description, apply: () => fix([finding]) }] : [],
  };
}

/** Marks each answer's findings in the file on show. Between answers, the editor moves the marks with the text. */
export function keepUnderlining(): void {
  const shownName = computed(() => shownFile.value.name);
  effect(() => {
    const [all, asked, name, on] = [findings.value, answer.value?.call, shownName.value, side.value];
    untracked(() => {
      const wasJudged = asked?.[on]?.files.includes(shownFile.value);
      const here = wasJudged ? all.filter((finding) => finding.source === name && finding.side === on) : [];
      editor.dispatch(setDiagnostics(editor.state, here.map(diagnostic)));
    });
  });
}

import { applyFixes } from "../editor/actions";
import { Icon } from "../shell/Icon";
import { type Answer, answer, retry } from "../state/answer";
import { findingsOf } from "../state/findings";
import { type Summary, summarize } from "./summary";

const waiting: Summary = { tone: "neutral", title: "Checking…", detail: "Waiting for the server." };

export function Verdict() {
  const { tone, title, detail } = answer.value ? summarize(answer.value) : waiting;
  return (
    <div class={`verdict ${tone}`}>
      <Icon name={tone} />
      <div role="status">
        <h2>{title}</h2>
        <p>{detail}</p>
      </div>
      {answer.value && <NextStep shown={answer.value} />}
    </div>
  );
}

function NextStep({ shown }: { shown: Answer }) {
  if (["busy", "unreachable", "refused"].includes(shown.outcome.kind)) {
    return (
      <button type="button" onClick={retry}>
        Try again
      </button>
    );
  }
  const fixable = findingsOf(shown).filter((finding) => finding.fix);
  if (fixable.length < 2) return null;
  return (
    <button type="button" onClick={() => applyFixes(fixable)}>
      Apply {fixable.length.toLocaleString("en")} fixes
    </button>
  );
}

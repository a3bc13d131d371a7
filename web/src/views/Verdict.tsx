import { useLayoutEffect, useRef } from "preact/hooks";
import { onFirstClick } from "../browser/click";
import { fix } from "../editor/actions";
import { Icon } from "../shell/Icon";
import { overdue, verdict } from "../state/answer";
import { findings } from "../state/findings";
import { distinctFixes } from "../state/fixes";
import { retry } from "../state/request";
import { noAnswerYet, summarize, waiting } from "./summary";

export function Verdict() {
  const { tone, title, details, mayPass } = verdict.value
    ? summarize(verdict.value)
    : overdue.value
      ? noAnswerYet
      : waiting;
  const fixable = verdict.value ? distinctFixes(findings.value) : [];

  // While it waits, the box keeps its height, or all that is below it would jump twice.
  const box = useRef<HTMLDivElement>(null);
  const height = useRef(0);
  useLayoutEffect(() => {
    if (verdict.value) height.current = box.current?.offsetHeight ?? 0;
  });

  return (
    <div
      class={`verdict ${tone}`}
      ref={box}
      tabIndex={-1}
      style={{ minHeight: verdict.value ? "" : `${height.current}px` }}
    >
      <Icon name={tone} />
      <div role="status">
        <h2>{title}</h2>
        {details.map((detail) => (
          <p>{detail}</p>
        ))}
      </div>
      {mayPass && (
        <button type="button" onClick={retry}>
          Try again
        </button>
      )}
      {fixable.length > 1 && (
        <button type="button" onClick={onFirstClick(() => fix(fixable))}>
          Apply {fixable.length.toLocaleString("en")} fixes
        </button>
      )}
    </div>
  );
}

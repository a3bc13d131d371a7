import type { ComponentChildren } from "preact";
import type { Result } from "../api/types";
import { goToLine } from "../editor/actions";
import { answer } from "../state/answer";
import { placed } from "../state/findings";
import { FindingList } from "./FindingList";
import { count, qualifiedName } from "./words";

const tones = { valid: "ok", invalid: "error", unreadable: "error", skipped: "neutral" };
const classTones = { Guaranteed: "ok", Burstable: "info", BestEffort: "warning" };

export function ObjectCard({ result, children }: { result: Result; children?: ComponentChildren }) {
  const { source, line, kind, status, qosClass, reason, omitted, template } = result;
  const several = (answer.peek()?.call.files.length ?? 0) > 1;
  return (
    <article class="card">
      <h3>
        <button type="button" class="jump" onClick={() => goToLine(source, line)}>
          <span class="kind">{kind || "Document"}</span> <span class="name">{qualifiedName(result)}</span>{" "}
          <span class="position">
            {several ? `${source}:${line}` : `line ${line}`}
            {template && ` · ${template}`}
          </span>
        </button>
        <span class={`badge ${qosClass ? classTones[qosClass] : tones[status]}`}>{qosClass ?? status}</span>
      </h3>
      {reason && <p class="note">{reason}</p>}
      <FindingList findings={placed(source, result)} />
      {omitted ? <p class="note">The server left out {count(omitted, "more finding")}.</p> : null}
      {children}
    </article>
  );
}

import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { Result } from "../api/types";
import { goTo } from "../editor/actions";
import { answer } from "../state/answer";
import { type Listed, sideOf } from "../state/findings";
import { wantsRendered } from "../state/settings";
import { count, listed, qualifiedName, sentence } from "../words";
import { FindingList } from "./FindingList";
import { Paged } from "./Paged";

const tones = { valid: "ok", invalid: "error", unreadable: "error", skipped: "neutral" };
export const classTones = { Guaranteed: "ok", Burstable: "info", BestEffort: "warning" };

interface Props {
  all: readonly Listed[];
  size: number;
  /** What a view adds to an object's card. */
  children?: (result: Result) => ComponentChildren;
}

const hasErrors = ({ findings }: Listed) => Number(findings.some(({ severity }) => severity === "error"));

/** Those with errors come first, or one error would be lost among hundreds of valid objects. */
export function Cards({ all, size, children }: Props) {
  // A card keeps its state while edits move its object to other lines.
  const seen = new Map<string, number>();
  const keyOf = ({ result: { unit, source, kind, name }, isOfUnit }: Listed) => {
    const key = [unit, source, kind, name, isOfUnit].join("\n");
    seen.set(key, (seen.get(key) ?? 0) + 1);
    return `${key}\n${seen.get(key)}`;
  };
  const keyed = all.map((one) => ({ ...one, key: keyOf(one) })).sort((a, b) => hasErrors(b) - hasErrors(a));
  return (
    <Paged items={keyed} size={size}>
      {(shown) => (
        <div class="cards">
          {shown.map(({ key, ...one }) =>
            one.isOfUnit ? (
              <UnitCard key={key} {...one} />
            ) : (
              <ObjectCard key={key} {...one}>
                {children?.(one.result)}
              </ObjectCard>
            ),
          )}
        </div>
      )}
    </Paged>
  );
}

function UnitCard({ result, findings }: Listed) {
  return (
    <article class="card">
      <h3>
        <span>
          <span class="kind">Unit</span> <span class="name">{result.unit}</span>
        </span>
      </h3>
      <FindingList findings={findings} />
    </article>
  );
}

function ObjectCard({ result, findings, children }: Listed & { children?: ComponentChildren }) {
  const { unit, source, line, kind, status, qosClass, reason, hint, omitted, template, update, versions } = result;
  const asked = answer.value?.call;
  const isAlone = asked?.current.files.length === 1 && !asked.current.folder;
  const isJudged = status === "valid" || status === "invalid";
  return (
    <article class="card">
      <h3>
        <button type="button" class="jump" onClick={() => goTo(result, sideOf(result))}>
          <span class="kind">{kind || (unit ? "Unit" : "Document")}</span>{" "}
          <span class="name">{kind || !unit ? qualifiedName(result) : unit}</span>{" "}
          <span class="position">
            {isAlone ? `line ${line}` : `${source}:${line}`}
            {template && ` · ${template}`}
          </span>
          {unit && kind && <span class="unit">in {unit}</span>}
        </button>
        {asked?.previous && isJudged && <span class="badge neutral way">{update ? "update" : "create"}</span>}
        <span class={`badge ${qosClass ? classTones[qosClass] : tones[status]}`}>{qosClass ?? status}</span>
      </h3>
      {versions && <p class="note">Judged on Kubernetes {listed(versions)}.</p>}
      {reason && <p class="note">{[sentence(reason), hint].filter(Boolean).join(" ")}</p>}
      <FindingList findings={findings} source={source} />
      {omitted ? <p class="note">The server left out {count(omitted, "more finding")}.</p> : null}
      {children}
      {unit && kind && result.skip !== "removed" && <Rendered text={result.rendered} />}
    </article>
  );
}

function Rendered({ text }: { text: string | undefined }) {
  const [isOpen, setOpen] = useState(false);
  const toggle = () => {
    setOpen(!isOpen);
    if (!text) wantsRendered.value = true;
  };
  return (
    <div class="rendered">
      <button type="button" aria-expanded={isOpen} onClick={toggle}>
        Rendered object
      </button>
      {isOpen && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
        <pre tabIndex={0}>{text ?? "Rendering…"}</pre>
      )}
    </div>
  );
}

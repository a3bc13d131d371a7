import { batch, signal } from "@preact/signals";
import type { ApplyWay, Step } from "../api/types";
import { editor } from "../editor/editor";
import { removePrevious, startPrevious, takeAsPrevious } from "../state/edits";
import { server } from "../state/server";
import {
  applyWay,
  comparedVersion,
  enforcedLevel,
  kubernetesVersion,
  levels,
  nodeMemory,
  podSecurity,
  steps,
  view,
} from "../state/settings";
import { byAge, judged } from "../state/versions";
import { previous } from "../state/workspace";
import { Segments } from "./Segments";

/** The settings of the view on show. */
export function Options() {
  return (
    <div class="options">
      <Versions />
      {view.value === "/validate" && (
        <>
          <Way />
          <PodSecurity />
          <Previous />
        </>
      )}
      {view.value === "/qos" && <NodeMemory />}
      {view.value === "/sanitize" && <Steps />}
    </div>
  );
}

function Versions() {
  const { versions, isComparison } = judged.value;
  const [main = "", compared = ""] = isComparison ? versions : versions.slice(0, 1);
  const offered = [...new Set([...(server.value?.kubernetesVersions ?? []), ...versions])].sort(byAge).reverse();
  const choose = (version: string, other: string) =>
    batch(() => {
      kubernetesVersion.value = version;
      comparedVersion.value = other === version ? "" : other;
    });
  return (
    <div class="option">
      <label for="version">Kubernetes</label>
      <select id="version" value={main} onChange={(event) => choose(event.currentTarget.value, compared)}>
        {offered.map((version) => (
          <option key={version}>{version}</option>
        ))}
      </select>
      {view.value === "/validate" && offered.length > 1 && (
        <>
          <label for="compare">compare with</label>
          <select id="compare" value={compared} onChange={(event) => choose(main, event.currentTarget.value)}>
            <option value="">none</option>
            {offered.map((version) => version !== main && <option key={version}>{version}</option>)}
          </select>
        </>
      )}
    </div>
  );
}

const ways: Record<ApplyWay, string> = { any: "any", create: "create", client: "client-side", server: "server-side" };

function Way() {
  return (
    <div class="option">
      <label for="way">Way to apply</label>
      <select
        id="way"
        value={applyWay.value ?? "any"}
        onChange={(event) => (applyWay.value = event.currentTarget.value as ApplyWay)}
      >
        {Object.entries(ways).map(([way, words]) => (
          <option key={way} value={way}>
            {words}
          </option>
        ))}
      </select>
    </div>
  );
}

function PodSecurity() {
  const floor = server.value?.podSecurity ?? "privileged";
  return (
    <div class="option whole">
      <span>Pod Security</span>
      <Segments
        name="level"
        label="Pod Security"
        all={levels}
        value={enforcedLevel.value}
        disabled={levels.slice(0, levels.indexOf(floor))}
        onChange={(level) => (podSecurity.value = level)}
      />
      {floor !== "privileged" && <span id="floor">This server enforces {floor}.</span>}
    </div>
  );
}

function givePrevious() {
  startPrevious();
  editor.focus();
}

function Previous() {
  return (
    <div class="option whole">
      <span class="own-line">Previous version</span>
      <button type="button" onClick={takeAsPrevious}>
        Take the current text
      </button>
      <button type="button" onClick={previous.value ? removePrevious : givePrevious}>
        {previous.value ? "Remove" : "Paste or open"}
      </button>
    </div>
  );
}

const typedMemory = signal("");

/** What is half typed is not sent. It takes a unit of at least a million bytes, or that many digits. */
const isMemory = (text: string) => /^(?=.*[1-9])(\d+(\.\d+)?[MGTP]i?|\d{4,}Ki|\d{8,})$/.test(text);

function typeMemory(text: string) {
  typedMemory.value = text;
  nodeMemory.value = isMemory(text.trim()) ? text.trim() : "";
}

function NodeMemory() {
  const isWrong = typedMemory.value.trim() !== nodeMemory.value;
  return (
    <div class="option">
      <label for="node-memory">Node memory, for OOM scores</label>
      <input
        id="node-memory"
        type="text"
        size={9}
        placeholder="e.g. 16Gi"
        autocomplete="off"
        spellcheck={false}
        value={typedMemory.value}
        aria-invalid={isWrong}
        aria-describedby="memory-help"
        onInput={(event) => typeMemory(event.currentTarget.value)}
      />
      <span id="memory-help">{isWrong && "Write it as 16Gi or 512Mi."}</span>
    </div>
  );
}

const stepHelp: Record<Step, string> = {
  export: "Drop what the cluster wrote",
  defaults: "Drop fields at their default",
  affinity: "Move the old annotation to the spec",
  tpu: "Drop cloud-tpus.google.com/*",
  "gke-tpu": "Drop google.com/tpu",
};

function Steps() {
  const tick = (step: Step, on: boolean) => {
    steps.value = on ? [...steps.value, step] : steps.value.filter((other) => other !== step);
  };
  return (
    <fieldset class="steps" aria-label="Steps">
      {(Object.keys(stepHelp) as Step[]).map((step) => (
        <label key={step}>
          <input
            type="checkbox"
            value={step}
            checked={steps.value.includes(step)}
            onChange={(event) => tick(step, event.currentTarget.checked)}
          />
          <b>{step}</b>
          <small>{stepHelp[step]}</small>
        </label>
      ))}
    </fieldset>
  );
}

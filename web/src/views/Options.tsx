import type { PodSecurityLevel, Step } from "../api/types";
import { nodeMemory, podSecurity, steps, view } from "../state/settings";

/** The settings of the view on show. */
export function Options() {
  switch (view.value) {
    case "/validate":
      return <PodSecurity />;
    case "/qos":
      return <NodeMemory />;
    case "/sanitize":
      return <Steps />;
    case "/validate/vpa":
      return null;
  }
}

// No level and "privileged" are the same: neither loosens what the server or a namespace enforces.
const levels: (PodSecurityLevel | undefined)[] = [undefined, "baseline", "restricted"];

function PodSecurity() {
  return (
    <div class="option" role="radiogroup" aria-labelledby="level-label">
      <span id="level-label">Pod Security</span>
      <div class="segments">
        {levels.map((level) => (
          <label key={level}>
            <input
              type="radio"
              name="level"
              value={level ?? "privileged"}
              checked={podSecurity.value === level}
              onChange={() => (podSecurity.value = level)}
            />
            {level ?? "privileged"}
          </label>
        ))}
      </div>
    </div>
  );
}

function NodeMemory() {
  return (
    <label class="option">
      Node memory, for OOM scores
      <input
        id="node-memory"
        type="text"
        size={9}
        placeholder="e.g. 16Gi"
        autocomplete="off"
        spellcheck={false}
        defaultValue={nodeMemory.peek()}
        onChange={(event) => (nodeMemory.value = event.currentTarget.value.trim())}
      />
    </label>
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

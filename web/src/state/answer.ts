import { computed, effect, signal, untracked } from "@preact/signals";
import type { Call } from "../api/call";
import { type Outcome, send } from "../api/send";
import { active, files } from "./files";
import { loadVersion, token, version } from "./server";
import { nodeMemory, podSecurity, steps, view } from "./settings";

export interface Answer {
  call: Call;
  outcome: Outcome;
}

const retries = signal(0);

export function retry(): void {
  retries.value++;
}

/** The request that the text and the settings amount to. A retry makes it anew. */
export const call = computed((): Call => {
  void retries.value;
  const path = view.value;
  switch (path) {
    case "/validate":
      return { path, query: { podSecurity: podSecurity.value }, files: files.value };
    case "/qos":
      return { path, query: { nodeMemory: nodeMemory.value }, files: files.value };
    case "/validate/vpa":
      return { path, query: {}, files: files.value };
    case "/sanitize":
      return {
        path,
        query: { steps: steps.value, diff: true },
        files: files.value.filter((f) => f.name === active.value),
      };
  }
});

const latest = signal<Answer | undefined>(undefined);

/** The last answer for this view. It stays up while the next is on its way, so that typing does not flicker. */
export const answer = computed(() => (latest.value?.call.path === view.value ? latest.value : undefined));

/** The answer is not for the present text, so nothing may be applied from it. */
export const pending = computed(() => latest.value?.call !== call.value);

const automaticRetries = 3;

/** Keeps the answer current. Each change aborts the request before it, so a slow answer cannot arrive late. */
export function keepAnswering(): void {
  effect(() => {
    const [asked, bearer] = [call.value, token.value];
    const controller = new AbortController();
    let timer = setTimeout(() => ask(0), pause(asked));

    async function ask(attempt: number) {
      if (!version.value) void loadVersion();
      const options = { token: bearer, maxBodyBytes: version.value?.maxBodyBytes, signal: controller.signal };
      const outcome = nothingToAsk(asked) ?? (await send(asked, options));
      if (controller.signal.aborted) return;
      latest.value = { call: asked, outcome };
      // What comes back may be another build, with another target.
      if (outcome.kind === "unreachable") version.value = undefined;
      const seconds = outcome.kind === "busy" ? outcome.retryAfter : outcome.kind === "unreachable" ? 2 : 0;
      if (seconds && attempt < automaticRetries)
        timer = setTimeout(() => ask(attempt + 1), 1000 * seconds * 2 ** attempt);
    }

    return () => {
      clearTimeout(timer);
      controller.abort();
    };
  });
}

/** Waits for a gap in typing, and longer for a text that costs the server more. */
function pause(asked: Call): number {
  if (!untracked(() => answer.value)) return 0;
  const characters = asked.files.reduce((sum, file) => sum + file.doc.length, 0);
  return Math.min(100 + characters / 5000, 1000);
}

function nothingToAsk(asked: Call): Outcome | undefined {
  const blankOrComment = /^(#|(---)?$)/;
  const hasContent = asked.files.some(({ doc }) => {
    for (const line of doc.iterLines()) if (!blankOrComment.test(line.trim())) return true;
    return false;
  });
  if (!hasContent) return { kind: "empty" };
  // The server would take no steps to mean its default ones.
  return asked.path === "/sanitize" && asked.query.steps?.length === 0 ? { kind: "no-steps" } : undefined;
}

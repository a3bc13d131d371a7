import { batch, computed, effect, signal } from "@preact/signals";
import type { Call } from "../api/call";
import { type Outcome, send } from "../api/send";
import { isBlank } from "../files/file";
import { keystrokes } from "./history";
import { call, charactersIn } from "./request";
import { doubtServer, learnServer, server, token } from "./server";
import { view } from "./settings";

export interface Answer {
  call: Call;
  outcome: Outcome;
}

const latest = signal<Answer | undefined>(undefined);

/** The server is taking longer than it should. */
export const overdue = signal(false);

/** The last answer for this view. Its findings stay up, dimmed, while the next is on its way. */
export const answer = computed(() => (latest.value?.call.path === view.value ? latest.value : undefined));

/** The answer is not for the present text and settings, so nothing may be applied from it. */
export const pending = computed(() => latest.value?.call !== call.value);

/** A key was pressed a moment ago. The verdict stays up for that moment, or it would flicker with each key. */
const inGrace = signal(false);

/** The answer whose verdict may be shown. */
export const verdict = computed(() => (pending.value && !inGrace.value ? undefined : answer.value));

/** In milliseconds. Rendering a folder takes longer, and a server gives a check 30 seconds unless told otherwise. */
const grace = 300;
const patience = (asked: Call) =>
  asked.current.folder ? { overdue: 20_000, givenUp: 180_000 } : { overdue: 4000, givenUp: 45_000 };
const longestPause = 10_000;

/** Keeps the answer current. Each change aborts the request before it, so a slow answer cannot arrive late. */
export function keepAnswering(): void {
  let keysSeen = 0;
  let isAnswered = false;
  let graceTimer = 0;

  effect(() => {
    const [asked, bearer] = [call.value, token.value];
    const wasTyped = keystrokes.peek() !== keysSeen;
    keysSeen = keystrokes.peek();

    // Further keys do not lengthen the grace: it runs from the first that has no answer.
    if (!wasTyped) {
      inGrace.value = false;
    } else if (isAnswered) {
      inGrace.value = true;
      clearTimeout(graceTimer);
      graceTimer = setTimeout(() => (inGrace.value = false), grace);
    }
    isAnswered = false;
    overdue.value = false;

    return askUntilAnswered(asked, bearer, wasTyped ? typingGap(asked) : 0, (outcome) => {
      isAnswered = true;
      batch(() => {
        latest.value = { call: asked, outcome };
        overdue.value = false;
      });
    });
  });
}

function becomeOverdue(): void {
  batch(() => {
    latest.value = undefined;
    overdue.value = true;
  });
}

/** Asks after a wait, and again after each failure that may pass by itself. It returns a function that stops it. */
function askUntilAnswered(asked: Call, bearer: string, wait: number, onOutcome: (outcome: Outcome) => void) {
  const stop = new AbortController();
  const limits = patience(asked);
  const overdueTimer = setTimeout(becomeOverdue, wait + limits.overdue);
  let timer = setTimeout(() => ask(0), wait);

  async function ask(attempt: number) {
    const started = performance.now();
    void learnServer(stop.signal);
    const options = {
      token: bearer,
      maxBodyBytes: server.value?.maxBodyBytes,
      timeout: limits.givenUp,
      stop: stop.signal,
    };
    const outcome = nothingToAsk(asked) ?? (await send(asked, options));
    if (stop.signal.aborted) return;
    clearTimeout(overdueTimer);
    onOutcome(outcome);

    const pause = firstPause(outcome, performance.now() - started);
    if (pause === undefined) return;
    doubtServer();
    timer = setTimeout(() => ask(attempt + 1), Math.max(pause, Math.min(pause * 2 ** attempt, longestPause)));
  }

  return () => {
    clearTimeout(timer);
    clearTimeout(overdueTimer);
    stop.abort();
  };
}

/** How long to wait before the first retry, if the outcome calls for one. */
function firstPause(outcome: Outcome, took: number): number | undefined {
  switch (outcome.kind) {
    case "unreachable":
    case "silent":
    case "no-report":
      return 1000;
    case "busy":
      // A 503 that comes late is a check that ran out of time. Asking again would only load the server.
      return took < longestPause ? 1000 * outcome.retryAfter : undefined;
    default:
      return undefined;
  }
}

/** The gap in typing to wait for. It is longer for a text that costs the server more. */
function typingGap(asked: Call): number {
  return Math.min(80 + charactersIn(asked.current) / 5000, 1000);
}

function nothingToAsk(asked: Call): Outcome | undefined {
  if (isBlank(asked.current.files)) return { kind: "empty" };
  // The server refuses an empty list of steps.
  return asked.path === "/sanitize" && asked.query.steps?.length === 0 ? { kind: "no-steps" } : undefined;
}

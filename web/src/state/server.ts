import { signal } from "@preact/signals";
import { endpoint } from "../api/call";
import { isVersion } from "../api/shapes";
import type { Version } from "../api/types";

/** What the server says of itself. */
export const server = signal<Version | undefined>(undefined);

/** In memory only: a reload asks again. */
export const token = signal("");

let isKnown = false;

/** What comes back after an outage may be another build, with other versions. */
export function doubtServer(): void {
  isKnown = false;
}

export async function learnServer(abort: AbortSignal): Promise<void> {
  if (isKnown) return;
  try {
    const answer: unknown = await (await fetch(endpoint("/version"), { signal: abort })).json();
    if (!isVersion(answer)) return;
    server.value = answer;
    isKnown = true;
  } catch {
    // The check that fails with it tells the user.
  }
}

import { signal } from "@preact/signals";
import { endpoint } from "../api/call";
import type { Version } from "../api/types";

export const version = signal<Version | undefined>(undefined);

/** In memory only: a reload asks again. */
export const token = signal("");

export async function loadVersion(): Promise<void> {
  try {
    const response = await fetch(endpoint("/version"));
    if (response.ok) version.value = await response.json();
  } catch {
    // The check that fails with it tells the user.
  }
}

import { signal } from "@preact/signals";
import type { Path } from "../api/call";
import type { PodSecurityLevel, Step } from "../api/types";

/** A view is named by the endpoint that it shows. */
export const view = signal<Path>("/validate");
export const podSecurity = signal<PodSecurityLevel | undefined>(undefined);
export const nodeMemory = signal("");
export const steps = signal<Step[]>(["tpu", "affinity", "export"]);

import { computed, signal } from "@preact/signals";
import type { Path } from "../api/call";
import type { ApplyWay, PodSecurityLevel, Step } from "../api/types";
import { server } from "./server";

/** A view is named by the endpoint that it shows. */
export const view = signal<Path>("/validate");

/** Until the user chooses, the server or a folder's own settings do. */
export const kubernetesVersion = signal<string | undefined>(undefined);
export const comparedVersion = signal<string | undefined>(undefined);
export const applyWay = signal<ApplyWay | undefined>(undefined);
export const podSecurity = signal<PodSecurityLevel | undefined>(undefined);
export const nodeMemory = signal("");
export const steps = signal<Step[]>(["tpu", "affinity", "export"]);

/** The user has asked for a rendered object. */
export const wantsRendered = signal(false);

/** From the loosest to the strictest. */
export const levels: PodSecurityLevel[] = ["privileged", "baseline", "restricted"];

/** No choice loosens what the server enforces. */
export const enforcedLevel = computed(
  () => levels.findLast((level) => level === podSecurity.value || level === server.value?.podSecurity) ?? "privileged",
);

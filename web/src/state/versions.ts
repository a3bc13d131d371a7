import { computed } from "@preact/signals";
import { answer } from "./answer";
import { server } from "./server";
import { comparedVersion, kubernetesVersion, view } from "./settings";

export const byAge = (a: string, b: string) => a.localeCompare(b, "en", { numeric: true });

/**
 * The versions that the verdict is for: the main one, and then the one that it is compared with.
 * Unless the user has chosen, the report has the last word, since a folder may name its own.
 */
export const judgedVersions = computed((): string[] => {
  const chosen = kubernetesVersion.value;
  const compared = view.value === "/validate" ? comparedVersion.value : undefined;
  if (chosen) return compared ? [chosen, compared] : [chosen];
  const outcome = answer.value?.outcome;
  if (outcome?.kind === "report") return outcome.report.kubernetesVersion.split(",").reverse();
  return server.value ? [server.value.kubernetesVersion] : [];
});

import { computed } from "@preact/signals";
import type { Report } from "../api/types";
import { answer } from "./answer";
import { server } from "./server";
import { comparedVersion, kubernetesVersion, view } from "./settings";

export const byAge = (a: string, b: string) => a.localeCompare(b, "en", { numeric: true });

/** The versions that some of a report's results were judged by, the oldest first. A subfolder may have its own. */
export function versionsOf(report: Report, results = report.results): string[] {
  const asked = report.kubernetesVersion.split(",");
  const used = new Set(results.flatMap(({ versions }) => versions ?? asked));
  return used.size > 0 ? [...used].sort(byAge) : asked;
}

interface Judged {
  /** If two are compared, the main one is first. */
  versions: string[];
  isComparison: boolean;
}

/** The versions that the verdict is for. Unless the user has chosen, the report has the last word. */
export const judged = computed((): Judged => {
  const chosen = kubernetesVersion.value;
  const compared = view.value === "/validate" ? comparedVersion.value : undefined;
  if (chosen) return { versions: compared ? [chosen, compared] : [chosen], isComparison: Boolean(compared) };
  const outcome = answer.value?.outcome;
  if (outcome?.kind === "report") {
    return { versions: versionsOf(outcome.report).reverse(), isComparison: outcome.report.versions !== undefined };
  }
  return { versions: server.value ? [server.value.kubernetesVersion] : [], isComparison: false };
});

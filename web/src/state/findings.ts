import { computed } from "@preact/signals";
import type { Finding, Result, Severity } from "../api/types";
import { answer } from "./answer";
import type { Side } from "./workspace";

export interface Placed extends Finding {
  severity: Severity;
  side: Side;
  /** The units that have the finding. */
  units: string[];
}

/** A result, with those of its findings that are to be listed under it. */
export interface Listed {
  result: Result;
  findings: Placed[];
  /** The findings are about what the result's unit is rendered from, and not about the object. */
  isOfUnit: boolean;
}

const rulesOfUnits = ["render", "unread-value", "unmatched-patch", "missing-source", "undefined-variable"];

/** What a change removes is written only in the previous version. */
export const sideOf = ({ skip }: Pick<Result, "skip">): Side => (skip === "removed" ? "previous" : "current");

/** Errors and warnings as one list, in the order of the text. */
export function placed(found: Pick<Result, "errors" | "warnings" | "unit" | "skip">): Placed[] {
  const as = (severity: Severity) => (finding: Finding) => ({
    ...finding,
    severity,
    side: sideOf(found),
    units: found.unit ? [found.unit] : [],
  });
  return [...found.errors.map(as("error")), ...found.warnings.map(as("warning"))].sort(
    (a, b) => a.source.localeCompare(b.source) || a.line - b.line || a.column - b.column,
  );
}

/** Lists a finding that several units share only under the first, as the text report does. */
export function fold(results: readonly Result[]): Listed[] {
  const seen = new Map<string, Placed[]>();
  const isFirst = (finding: Placed, { unit, source, line }: Result) => {
    if (!unit) return true;
    // The object's name is left out, since overlays change it.
    const { rule, field, message, severity, versions } = finding;
    const object = rulesOfUnits.includes(rule) ? [] : [source, line];
    const key = JSON.stringify([
      object,
      finding.source,
      finding.line,
      finding.column,
      rule,
      field,
      message,
      severity,
      versions,
    ]);
    const same = seen.get(key) ?? [];
    // A template may make many objects of one unit at one line. Those stay apart.
    const first = same.find(({ units }) => units.at(-1) !== unit);
    if (first) first.units.push(unit);
    else seen.set(key, [...same, finding]);
    return !first;
  };

  return results.flatMap((result) => {
    const all = placed(result);
    const kept = all.filter((finding) => isFirst(finding, result));
    const ofUnit = kept.filter(({ rule }) => rulesOfUnits.includes(rule));
    const ofObject = kept.filter(({ rule }) => !rulesOfUnits.includes(rule));
    // With its findings listed elsewhere, a result has nothing to add if it is invalid, or is no object.
    const isSaid = ofObject.length === 0 && (result.errors.length > 0 || (all.length > 0 && !result.kind));
    const lists: Listed[] = [];
    if (ofUnit.length > 0) lists.push({ result, findings: ofUnit, isOfUnit: true });
    if (!isSaid) lists.push({ result, findings: ofObject, isOfUnit: false });
    return lists;
  });
}

/** Every finding of the answer on show, each once. */
export const findings = computed((): Placed[] => {
  const outcome = answer.value?.outcome;
  if (outcome?.kind === "report") return fold(outcome.report.results).flatMap((listed) => listed.findings);
  return outcome?.kind === "sanitized" ? placed(outcome.sanitized) : [];
});

/** The worst severity in each file of the current side that has findings. */
export const severities = computed(() => {
  const worst = new Map<string, Severity>();
  for (const { source, severity, side } of findings.value) {
    if (side === "current" && worst.get(source) !== "error") worst.set(source, severity);
  }
  return worst;
});

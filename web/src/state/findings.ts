import type { Finding, Severity } from "../api/types";
import type { Answer } from "./answer";

export interface Placed extends Finding {
  severity: Severity;
  source: string;
}

/** Errors and warnings as one list, in the order of the text. */
export function placed(source: string, found: { errors: Finding[]; warnings: Finding[] }): Placed[] {
  const as = (severity: Severity) => (finding: Finding) => ({ ...finding, severity, source });
  return [...found.errors.map(as("error")), ...found.warnings.map(as("warning"))].sort(
    (a, b) => a.line - b.line || a.column - b.column,
  );
}

export function findingsOf({ call, outcome }: Answer): Placed[] {
  if (outcome.kind === "report") return outcome.report.results.flatMap((result) => placed(result.source, result));
  return outcome.kind === "sanitized" ? call.files.flatMap(({ name }) => placed(name, outcome.sanitized)) : [];
}

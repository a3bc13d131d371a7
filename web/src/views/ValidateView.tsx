import { useState } from "preact/hooks";
import type { Report } from "../api/types";
import { fold, type Listed } from "../state/findings";
import { Cards } from "./ObjectCard";
import { Units, unitsOf } from "./Units";

/** Findings come before what was skipped, and that before what is valid. */
function urgency({ findings, result }: Listed): number {
  if (findings.length > 0) return 2;
  return result.status === "skipped" ? 1 : 0;
}

export function ValidateView({ report: { results } }: { report: Report }) {
  const [wanted, choose] = useState<string>();
  const units = unitsOf(results);
  const chosen = units.find(({ name }) => name === wanted);
  return (
    <>
      {units.some(({ name }) => name !== "") && <Units units={units} chosen={chosen?.name} onChoose={choose} />}
      <Cards all={fold(chosen?.results ?? results).sort((a, b) => urgency(b) - urgency(a))} size={30} />
    </>
  );
}

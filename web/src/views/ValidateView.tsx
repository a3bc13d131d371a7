import type { Result } from "../api/types";
import { ObjectCard } from "./ObjectCard";
import { Paged } from "./Paged";

function urgency({ errors, warnings, status }: Result): number {
  return errors.length > 0 ? 3 : warnings.length > 0 ? 2 : status === "skipped" ? 1 : 0;
}

/** What needs attention comes first, or one error would be lost among hundreds of valid objects. */
export function ValidateView({ results }: { results: Result[] }) {
  return (
    <Paged items={results.toSorted((a, b) => urgency(b) - urgency(a))} size={30}>
      {(shown) => shown.map((result) => <ObjectCard result={result} />)}
    </Paged>
  );
}

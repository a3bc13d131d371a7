import type { Result } from "../api/types";
import { Icon } from "../shell/Icon";
import { count } from "../words";
import { Paged } from "./Paged";

/** What one apply sends. The manifests that nothing renders have the name "". */
export interface Unit {
  name: string;
  results: Result[];
  errors: number;
  warnings: number;
  skipped: number;
}

/** Those with errors come first. */
export function unitsOf(results: readonly Result[]): Unit[] {
  const units = new Map<string, Unit>();
  for (const result of results) {
    const name = result.unit ?? "";
    const unit = units.get(name) ?? { name, results: [], errors: 0, warnings: 0, skipped: 0 };
    unit.results.push(result);
    unit.errors += result.errors.length;
    unit.warnings += result.warnings.length;
    if (result.status === "skipped" && !result.ignored) unit.skipped++;
    units.set(name, unit);
  }
  return [...units.values()].sort((a, b) => tones.indexOf(toneOf(a)) - tones.indexOf(toneOf(b)));
}

const tones = ["error", "warning", "neutral", "ok"] as const;

function toneOf({ errors, warnings, skipped }: Unit): (typeof tones)[number] {
  if (errors > 0) return "error";
  if (warnings > 0) return "warning";
  return skipped > 0 ? "neutral" : "ok";
}

function tally({ results, errors, warnings, skipped }: Unit): string {
  const objects = results.filter(({ kind }) => kind).length;
  const parts = [
    objects && count(objects, "object"),
    errors && count(errors, "error"),
    warnings && count(warnings, "warning"),
    skipped && `${skipped.toLocaleString("en")} skipped`,
  ];
  return parts.filter(Boolean).join(" · ");
}

interface Props {
  units: readonly Unit[];
  chosen: string | undefined;
  onChoose(name: string | undefined): void;
}

export function Units({ units, chosen, onChoose }: Props) {
  return (
    <section class="card units">
      <h3>
        <span>
          Units <span class="position">Each is one apply. Pick one to see only its objects.</span>
        </span>
        {chosen !== undefined && (
          <button type="button" class="link" onClick={() => onChoose(undefined)}>
            Show all
          </button>
        )}
      </h3>
      <Paged items={units} size={50}>
        {(shown) => (
          <ul>
            {shown.map((unit) => (
              <li key={unit.name} class={toneOf(unit)}>
                <button
                  type="button"
                  aria-pressed={unit.name === chosen}
                  onClick={() => onChoose(unit.name === chosen ? undefined : unit.name)}
                >
                  <Icon name={toneOf(unit)} />
                  <span class="unit-name">{unit.name || "Plain manifests"}</span>
                  <span class="position">{tally(unit)}</span>
                </button>
              </li>
            ))}
          </ul>
        )}
      </Paged>
    </section>
  );
}

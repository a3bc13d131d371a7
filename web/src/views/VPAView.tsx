import type { Result, VPARange } from "../api/types";
import { ObjectCard } from "./ObjectCard";
import { Paged } from "./Paged";
import { percent } from "./scale";

export function VPAView({ results }: { results: Result[] }) {
  return (
    <Paged items={results.filter((result) => result.status !== "skipped")} size={10}>
      {(shown) =>
        shown.map((result) => (
          <ObjectCard result={result}>
            {result.vpa?.map((range) => (
              <Range range={range} />
            ))}
            {result.status === "valid" && !result.vpa?.length && (
              <p class="note">It has no bounds and no recommendation.</p>
            )}
          </ObjectCard>
        ))
      }
    </Paged>
  );
}

function Range({ range: { container, resource, amounts } }: { range: VPARange }) {
  const { minAllowed, maxAllowed, lowerBound, upperBound, target, uncappedTarget } = amounts;
  const capped = uncappedTarget && uncappedTarget.value !== target?.value ? uncappedTarget : undefined;
  // A young VPA's upper bound can be thousands of times its target, and would squash all else.
  const others = Math.max(...[minAllowed, maxAllowed, lowerBound, target, capped].map((amount) => amount?.value ?? 0));
  const top = 1.08 * Math.max(others, Math.min(upperBound?.value ?? 0, others * 4 || Infinity));
  const band = (from = 0, to = top) => ({ left: percent(from, top), width: percent(Math.min(to, top) - from, top) });
  return (
    <div class="part range">
      <h4>
        {container === "*" ? "All containers" : container} <span class="muted">{resource}</span>
      </h4>
      <div class="scale" aria-hidden="true">
        {(minAllowed || maxAllowed) && <i class="allowed" style={band(minAllowed?.value, maxAllowed?.value)} />}
        {(lowerBound || upperBound) && <i class="recommended" style={band(lowerBound?.value, upperBound?.value)} />}
        {capped && <i class="uncapped" style={{ left: percent(capped.value, top) }} />}
        {target && (
          <i class="aim" style={{ left: percent(target.value, top) }}>
            <span>{target.quantity}</span>
          </i>
        )}
      </div>
      <dl class="legend">
        {(minAllowed || maxAllowed) && (
          <Entry
            name="allowed"
            label="Allowed"
            value={`${minAllowed?.quantity ?? 0} to ${maxAllowed?.quantity ?? "any"}`}
          />
        )}
        {(lowerBound || upperBound) && (
          <Entry
            name="recommended"
            label="Recommended"
            value={`${lowerBound?.quantity ?? 0} to ${upperBound?.quantity ?? "any"}`}
          />
        )}
        {target && <Entry name="aim" label="Target" value={target.quantity} />}
        {capped && <Entry name="uncapped" label="Uncapped" value={capped.quantity} />}
      </dl>
    </div>
  );
}

function Entry({ name, label, value }: { name: string; label: string; value: string }) {
  return (
    <div>
      <dt class={`key ${name}`}>{label}</dt>
      <dd>{value}</dd>
    </div>
  );
}

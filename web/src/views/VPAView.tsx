import type { Amount, Report, VPARange } from "../api/types";
import { fold } from "../state/findings";
import { type Unit, unitFor, write } from "./amounts";
import { Cards } from "./ObjectCard";
import { percent, ticksUpTo } from "./scale";
import { isRelevant } from "./summary";

export function VPAView({ report }: { report: Report }) {
  return (
    <Cards all={fold(report.results.filter(isRelevant))} size={10}>
      {({ vpa, status }) =>
        vpa?.length
          ? vpa.map((range) => <Range range={range} />)
          : status === "valid" && <p class="note">It has no bounds and no recommendation.</p>
      }
    </Cards>
  );
}

/** All amounts of one picture are written in its unit. */
interface Scale {
  unit: Unit;
  ticks: number[];
  top: number;
}

function scaleOf({ resource, amounts }: VPARange): Scale {
  const { minAllowed, maxAllowed, lowerBound, upperBound, target, uncappedTarget } = amounts;
  const largest = (...some: (Amount | undefined)[]) => Math.max(...some.map((amount) => amount?.value ?? 0));
  const core = largest(minAllowed, lowerBound, target, uncappedTarget);
  // A young VPA's upper bound can be thousands of times its target, and would squash all else.
  const cutOff = largest(lowerBound, target) > 0 ? 5 * core : Number.POSITIVE_INFINITY;
  const bounded = Math.max(core, Math.min(largest(maxAllowed, upperBound), cutOff));
  // A range with no end needs room in which to run on.
  const isEndless = (minAllowed && !maxAllowed) || (lowerBound && !upperBound);
  const needed = isEndless ? 1.25 * Math.max(bounded, 3 * core) : bounded;
  // A tenth of the scale sets the unit, so that a small amount on it is no long fraction.
  const unit = unitFor(resource, needed / 10);
  const ticks = ticksUpTo(needed / unit.size).map((tick) => tick * unit.size);
  return { unit, ticks, top: ticks.at(-1) ?? 0 };
}

function Range({ range }: { range: VPARange }) {
  const { minAllowed, maxAllowed, lowerBound, upperBound, target, uncappedTarget } = range.amounts;
  const uncapped = uncappedTarget && uncappedTarget.value !== target?.value ? uncappedTarget : undefined;
  const scale = scaleOf(range);
  const allowed = { name: "allowed", label: "Allowed", from: minAllowed, to: maxAllowed, scale };
  const recommended = { name: "recommended", label: "Recommended", from: lowerBound, to: upperBound, scale };
  const bands = [allowed, recommended].filter(({ from, to }) => from || to);
  return (
    <div class="part range">
      <h4>
        {range.container === "*" ? "All containers" : range.container} <span class="muted">{range.resource}</span>
      </h4>
      <div aria-hidden="true">
        <div class="labels">{target && <Label value={target.value} scale={scale} />}</div>
        <div class="scale">
          {bands.map((band) => (
            <Band {...band} />
          ))}
          {uncapped && <i class="uncapped" style={{ left: percent(uncapped.value, scale.top) }} />}
          {target && <i class="aim" style={{ left: percent(target.value, scale.top) }} />}
        </div>
        <div class="labels ticks">
          {scale.ticks.map((tick) => (
            <Label value={tick} scale={scale} />
          ))}
        </div>
      </div>
      <dl class="legend">
        {bands.map((band) => (
          <BandEntry {...band} />
        ))}
        {target && <Entry name="aim" label="Target" value={write(target.value, scale.unit)} exact={target.quantity} />}
        {uncapped && (
          <Entry name="uncapped" label="Uncapped" value={write(uncapped.value, scale.unit)} exact={uncapped.quantity} />
        )}
      </dl>
    </div>
  );
}

/** A number at its place. The styles keep it from leaving the scale. */
function Label({ value, scale: { unit, top } }: { value: number; scale: Scale }) {
  return <span style={{ "--place": percent(value, top) }}>{write(value, unit)}</span>;
}

interface BandProps {
  name: string;
  label: string;
  from: Amount | undefined;
  to: Amount | undefined;
  scale: Scale;
}

const isCutOff = ({ to, scale }: BandProps) => to !== undefined && to.value > scale.top * 1.001;

function Band(band: BandProps) {
  const { top } = band.scale;
  const [from, to] = [band.from?.value ?? 0, Math.min(band.to?.value ?? top, top)];
  const runsOn = !band.to || isCutOff(band);
  return (
    <i
      class={runsOn ? `${band.name} runs-on` : band.name}
      style={{ left: percent(from, top), width: percent(to - from, top) }}
    />
  );
}

function BandEntry(band: BandProps) {
  const { name, label, from, to, scale } = band;
  const start = write(from?.value ?? 0, scale.unit);
  const value = to ? `${start} to ${write(to.value, scale.unit)}` : `${start} or more`;
  const exact = `${from?.quantity ?? 0} to ${to?.quantity ?? "any"}`;
  return <Entry name={name} label={label} value={isCutOff(band) ? `${value}, past the scale` : value} exact={exact} />;
}

function Entry({ name, label, value, exact }: { name: string; label: string; value: string; exact: string }) {
  return (
    <div>
      <dt class={`key ${name}`}>{label}</dt>
      <dd title={exact}>{value}</dd>
    </div>
  );
}

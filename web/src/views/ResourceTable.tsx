import type { Amount, ContainerQoS, QoS, Resources } from "../api/types";
import { readable } from "./amounts";
import { percent } from "./scale";

/** The only resources that decide the class. */
export const counted = ["cpu", "memory"] as const;

/** Each container's requests and limits, on one scale for each resource. */
export function ResourceTable({ qos: { containers, effective, podLevel } }: { qos: QoS }) {
  const all = [effective, ...containers.map((container) => container.resources)];
  const top = (name: string) => {
    const amounts = [
      ...all.flatMap(({ requests, limits }) => [requests[name], limits[name]]),
      ...containers.map(({ target }) => target?.[name]),
    ];
    // Only "no limit" reaches the end, so that it never looks like a limit that equals the request.
    const headroom = all.every(({ limits }) => limits[name]?.value) ? 1 : 1.4;
    return headroom * Math.max(...amounts.map((amount) => amount?.value ?? 0));
  };
  const cells = (resources: Resources, target?: ContainerQoS["target"]) =>
    counted.map((name) => <Bar resources={resources} name={name} target={target?.[name]} top={top(name)} />);
  return (
    <table class="resources">
      <caption class="legend">
        <span class="key request">request</span> <span class="key limit">limit</span>{" "}
        <span class="key unlimited">no limit</span>{" "}
        {containers.some(({ target }) => target) && <span class="key aim">VPA target</span>}
      </caption>
      <thead>
        <tr>
          <th scope="col">Container</th>
          <th scope="col">CPU</th>
          <th scope="col">Memory</th>
        </tr>
      </thead>
      <tbody>
        {containers.map(({ name, role, resources, target, oomScoreAdj }) => (
          <tr>
            <th scope="row">
              {name}
              {role !== "container" && <small>{role}</small>}
              {oomScoreAdj !== undefined && <small class="oom">OOM score {oomScoreAdj}</small>}
            </th>
            {cells(resources, target)}
          </tr>
        ))}
      </tbody>
      {(podLevel || containers.length > 1) && (
        <tfoot>
          <tr>
            <th scope="row">Whole pod</th>
            {cells(effective)}
          </tr>
        </tfoot>
      )}
    </table>
  );
}

interface BarProps {
  resources: Resources;
  name: string;
  target: Amount | undefined;
  top: number;
}

function Bar({ resources, name, target, top }: BarProps) {
  const [request, limit] = [resources.requests[name], resources.limits[name]];
  return (
    <td>
      <div class={limit?.value ? "track" : "track endless"}>
        {limit?.value ? <i class="limit" style={{ width: percent(limit.value, top) }} /> : <i class="unlimited" />}
        {request?.value ? <i class="request" style={{ width: percent(request.value, top) }} /> : null}
        {target && <i class="aim" style={{ left: percent(target.value, top) }} />}
      </div>
      <span class="amounts">
        {request?.quantity ?? "no request"} / {limit?.value ? limit.quantity : "no limit"}
      </span>
      {target && <small class="target-amount">VPA target {readable(name, target.value)}</small>}
    </td>
  );
}

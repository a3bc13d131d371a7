import type { QoS, Resources } from "../api/types";
import { percent } from "./scale";

/** The only resources that decide the class. */
const counted = ["cpu", "memory"] as const;

/** Each container's requests and limits, on one scale for each resource. */
export function ResourceTable({ qos: { containers, effective, podLevel } }: { qos: QoS }) {
  const all = [effective, ...containers.map((container) => container.resources)];
  const top = (name: string) =>
    Math.max(...all.flatMap(({ requests, limits }) => [requests[name]?.value ?? 0, limits[name]?.value ?? 0]));
  const cells = (resources: Resources) =>
    counted.map((name) => <Bar resources={resources} name={name} top={top(name)} />);
  return (
    <table class="resources">
      <caption class="legend">
        <span class="key request">request</span> <span class="key limit">limit</span>{" "}
        <span class="key unlimited">no limit</span>
      </caption>
      <thead>
        <tr>
          <th scope="col">Container</th>
          <th scope="col">CPU</th>
          <th scope="col">Memory</th>
        </tr>
      </thead>
      <tbody>
        {containers.map(({ name, role, resources, oomScoreAdj }) => (
          <tr>
            <th scope="row">
              {name}
              {role !== "container" && <small>{role}</small>}
              {oomScoreAdj !== undefined && <small class="oom">OOM score {oomScoreAdj}</small>}
            </th>
            {cells(resources)}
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

function Bar({ resources, name, top }: { resources: Resources; name: string; top: number }) {
  const [request, limit] = [resources.requests[name], resources.limits[name]];
  return (
    <td>
      <div class="track">
        {limit?.value ? <i class="limit" style={{ width: percent(limit.value, top) }} /> : <i class="unlimited" />}
        {request?.value ? <i class="request" style={{ width: percent(request.value, top) }} /> : null}
      </div>
      <span class="amounts">
        {request?.quantity ?? "no request"} / {limit?.value ? limit.quantity : "no limit"}
      </span>
    </td>
  );
}

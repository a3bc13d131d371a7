import type { Amount, QoS, QoSClass, QoSTotal, Report } from "../api/types";
import { goTo } from "../editor/actions";
import { fold } from "../state/findings";
import { sentence } from "../words";
import { readable } from "./amounts";
import { Cards, classTones } from "./ObjectCard";
import { counted, ResourceTable } from "./ResourceTable";
import { isRelevant } from "./summary";

const meaning: Record<QoSClass, string> = {
  Guaranteed: "Among the last to be evicted when a node runs short.",
  Burstable: "May be evicted when a node runs short and the pod uses more than it requests.",
  BestEffort: "Among the first to be evicted when a node runs short.",
};

export function QoSView({ report: { results, qosTotals = [] } }: { report: Report }) {
  return (
    <>
      {qosTotals.reduce((sum, { pods }) => sum + pods, 0) > 1 && <Totals totals={qosTotals} />}
      <Cards all={fold(results.filter(isRelevant))} size={10}>
        {({ qos, qosClass, reasons = [] }) =>
          qos && qosClass && <Explanation qos={qos} qosClass={qosClass} reasons={reasons} />
        }
      </Cards>
    </>
  );
}

function Totals({ totals }: { totals: QoSTotal[] }) {
  const write = (resource: string, amount: Amount | undefined, none: string) =>
    amount?.value ? readable(resource, amount.value) : none;
  return (
    <section class="card">
      <h3>
        <span>
          In all <span class="position">Requests / limits. A DaemonSet counts as one pod.</span>
        </span>
      </h3>
      <div class="part">
        <table class="totals">
          <thead>
            <tr>
              <th scope="col">Class</th>
              <th scope="col">Pods</th>
              <th scope="col">CPU</th>
              <th scope="col">Memory</th>
            </tr>
          </thead>
          <tbody>
            {totals.map(({ qosClass, pods, resources: { requests, limits } }) => (
              <tr>
                <th scope="row" class={classTones[qosClass]}>
                  {qosClass}
                </th>
                <td>{pods.toLocaleString("en")}</td>
                {counted.map((name) => (
                  <td>
                    {write(name, requests[name], "no request")} / {write(name, limits[name], "no limit")}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </section>
  );
}

function Explanation({ qos, qosClass, reasons }: { qos: QoS; qosClass: QoSClass; reasons: string[] }) {
  const { recommendation } = qos;
  return (
    <>
      <div class="part">
        <h4>Why {qosClass}</h4>
        <ul class="reasons">
          {reasons.map((reason) => (
            <li>{reason}</li>
          ))}
        </ul>
        <p class="muted">{meaning[qosClass]}</p>
      </div>
      <div class="part">
        <ResourceTable qos={qos} />
        {recommendation && (
          <p class="recommendation">
            With the targets of VerticalPodAutoscaler{" "}
            <button type="button" class="link" onClick={() => goTo(recommendation)}>
              {recommendation.name}
            </button>
            , it would be {recommendation.qosClass}.
          </p>
        )}
      </div>
      {qos.toGuaranteed.length > 0 && (
        <div class="part">
          <h4>To make it Guaranteed</h4>
          <ol class="remedies">
            {qos.toGuaranteed.map(({ description, field }) => (
              <li>
                <p>{sentence(description)}</p>
                <code>{field}</code>
              </li>
            ))}
          </ol>
        </div>
      )}
    </>
  );
}

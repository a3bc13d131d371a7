import type { QoS, QoSClass, Result } from "../api/types";
import { ObjectCard } from "./ObjectCard";
import { Paged } from "./Paged";
import { ResourceTable } from "./ResourceTable";
import { sentence } from "./words";

const meaning: Record<QoSClass, string> = {
  Guaranteed: "Among the last to be evicted when a node runs short.",
  Burstable: "May be evicted when a node runs short and the pod uses more than it requests.",
  BestEffort: "Among the first to be evicted when a node runs short.",
};

export function QoSView({ results }: { results: Result[] }) {
  return (
    <Paged items={results.filter((result) => result.status !== "skipped")} size={10}>
      {(shown) =>
        shown.map((result) => (
          <ObjectCard result={result}>
            {result.qos && result.qosClass && (
              <Explanation qos={result.qos} qosClass={result.qosClass} reasons={result.reasons ?? []} />
            )}
          </ObjectCard>
        ))
      }
    </Paged>
  );
}

function Explanation({ qos, qosClass, reasons }: { qos: QoS; qosClass: QoSClass; reasons: string[] }) {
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

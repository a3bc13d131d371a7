import type { Role } from "../api/types";
import { onFirstClick } from "../browser/click";
import { fix, goTo } from "../editor/actions";
import { Icon } from "../shell/Icon";
import type { Placed } from "../state/findings";
import { isFixable } from "../state/fixes";
import { listed } from "../words";
import { Paged } from "./Paged";

const roles: Record<Role, string> = {
  template: "Template",
  helper: "Helper",
  values: "Value",
  base: "Base",
  overlay: "Overlay",
  variable: "Variable",
  "other-field": "Other field",
  "other-object": "Other object",
};

interface Props {
  findings: Placed[];
  /** The file that the reader has just been told of. A place in it needs no name. */
  source?: string;
}

export function FindingList({ findings, source }: Props) {
  if (findings.length === 0) return null;
  return (
    <Paged items={findings} size={20}>
      {(shown) => (
        <ul class="findings">
          {shown.map((finding) => (
            <FindingItem finding={finding} isElsewhere={finding.source !== source} />
          ))}
        </ul>
      )}
    </Paged>
  );
}

function FindingItem({ finding, isElsewhere }: { finding: Placed; isElsewhere: boolean }) {
  const { severity, source, line, column, field, message, explanation, hint, rule, units, versions, side } = finding;
  return (
    <li class={`finding ${severity}`}>
      <Icon name={severity} />
      <button type="button" class="jump" onClick={() => goTo(finding, side)}>
        <span class="unseen">{severity}: </span>
        <span class="message" title={explanation && message}>
          {explanation ?? message}
        </span>
        <span class={isElsewhere ? "position elsewhere" : "position"}>
          {isElsewhere && `${source}:`}
          {line}:{column}
        </span>
        <span class="field">
          {field && <code>{field}</code>}
          <span class="rule">{rule}</span>
        </span>
      </button>
      {versions && <p class="only">Only on Kubernetes {listed(versions)}</p>}
      {units.length > 1 && <p class="shared">In {listed(units, 8)}</p>}
      <RelatedPlaces finding={finding} />
      {(hint || isFixable(finding)) && (
        <div class="advice">
          {hint && <p class="hint">{hint}</p>}
          {isFixable(finding) && (
            <button type="button" class="fix" onClick={onFirstClick(() => fix([finding]))}>
              <Icon name="fix" />
              {finding.fix?.description}
            </button>
          )}
        </div>
      )}
    </li>
  );
}

function RelatedPlaces({ finding: { related, side } }: { finding: Placed }) {
  if (!related?.length) return null;
  return (
    <ul class="related">
      {related.map((place) => (
        <li>
          {roles[place.role] ?? "See"}{" "}
          <button type="button" class="link" onClick={() => goTo(place, side)}>
            {place.source}:{place.line}
          </button>
        </li>
      ))}
    </ul>
  );
}

import { applyFixes, goTo } from "../editor/actions";
import { Icon } from "../shell/Icon";
import type { Placed } from "../state/findings";
import { Paged } from "./Paged";

export function FindingList({ findings }: { findings: Placed[] }) {
  if (findings.length === 0) return null;
  return (
    <Paged items={findings} size={20}>
      {(shown) => (
        <ul class="findings">
          {shown.map((finding) => (
            <FindingItem finding={finding} />
          ))}
        </ul>
      )}
    </Paged>
  );
}

function FindingItem({ finding }: { finding: Placed }) {
  const { severity, source, line, column, field, message, hint, rule, fix } = finding;
  return (
    <li class={`finding ${severity}`}>
      <Icon name={severity} />
      <button type="button" class="jump" onClick={() => goTo(source, finding)}>
        <span class="unseen">{severity}: </span>
        <span class="message">{message}</span>
        <span class="position">
          {line}:{column}
        </span>
        <span class="field">
          {field && <code>{field}</code>}
          <span class="rule">{rule}</span>
        </span>
      </button>
      {(hint || fix) && (
        <div class="advice">
          {hint && <p class="hint">{hint}</p>}
          {fix && (
            <button type="button" class="fix" onClick={() => applyFixes([finding])}>
              <Icon name="fix" />
              {fix.description}
            </button>
          )}
        </div>
      )}
    </li>
  );
}

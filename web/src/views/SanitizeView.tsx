import type { Change, Sanitized } from "../api/types";
import { copy } from "../browser/clipboard";
import { download } from "../browser/download";
import { goToLine, mayApply } from "../editor/actions";
import { Icon } from "../shell/Icon";
import { editor, replaceText } from "../state/files";
import { placed } from "../state/findings";
import { tell } from "../state/notice";
import { Diff } from "./Diff";
import { FindingList } from "./FindingList";
import { Paged } from "./Paged";

export function SanitizeView({ source, result }: { source: string; result: Sanitized }) {
  const { manifest, changes, diff } = result;
  const findings = placed(source, result);
  const apply = () => {
    if (!mayApply()) return;
    replaceText(manifest);
    editor.focus();
    tell("Applied. Undo in the editor takes it back.");
  };
  return (
    <>
      <div class="actions">
        <button type="button" id="apply" class="primary" disabled={changes.length === 0} onClick={apply}>
          <Icon name="fix" />
          Apply to editor
        </button>
        <button type="button" id="copy" onClick={() => mayApply() && copy(manifest, "the cleaned manifests")}>
          <Icon name="copy" />
          Copy
        </button>
        <button type="button" id="download" onClick={() => mayApply() && download(source, manifest)}>
          <Icon name="download" />
          Download
        </button>
      </div>
      {findings.length > 0 && (
        <section class="card">
          <h3>Left as it was</h3>
          <FindingList findings={findings} />
        </section>
      )}
      {diff && <Diff text={diff} />}
      {changes.length > 0 && <Changes source={source} changes={changes} />}
    </>
  );
}

function Changes({ source, changes }: { source: string; changes: Change[] }) {
  return (
    <section class="card">
      <h3>Changes</h3>
      <Paged items={changes.toSorted((a, b) => a.line - b.line)} size={50}>
        {(shown) => (
          <ul class="changes">
            {shown.map(({ action, field, line, kind, name, reason, step }) => (
              <li>
                <button type="button" class="jump" onClick={() => goToLine(source, line)}>
                  <span class="message">
                    <b class={action === "add" ? "ok" : "error"}>{action}</b> <code>{field}</code>
                  </span>
                  <span class="position">line {line}</span>
                  <span class="field">
                    {kind} {name}: {reason}
                    <span class="rule">{step}</span>
                  </span>
                </button>
              </li>
            ))}
          </ul>
        )}
      </Paged>
    </section>
  );
}

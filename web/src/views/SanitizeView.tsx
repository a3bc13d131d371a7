import type { Change, Sanitized, Skipped } from "../api/types";
import { copy } from "../browser/clipboard";
import { download } from "../browser/download";
import { goTo } from "../editor/actions";
import { editor } from "../editor/editor";
import { baseName } from "../files/path";
import { Icon } from "../shell/Icon";
import { applyCleaned } from "../state/edits";
import { placed } from "../state/findings";
import { mayApply } from "../state/fixes";
import { sentence } from "../words";
import { Diff } from "./Diff";
import { FindingList } from "./FindingList";
import { Paged } from "./Paged";

export function SanitizeView({ source, result }: { source: string; result: Sanitized }) {
  const { manifest, objects, changes, errors, warnings, skipped, diff } = result;
  return (
    <>
      {objects > 0 && <Actions source={source} manifest={manifest} hasChanges={changes.length > 0} />}
      {errors.length > 0 && (
        <section class="card">
          <h3>Left as it was</h3>
          <FindingList findings={placed({ errors, warnings: [] })} source={source} />
        </section>
      )}
      {warnings.length > 0 && (
        <section class="card">
          <h3>Check before you use the result</h3>
          <FindingList findings={placed({ errors: [], warnings })} source={source} />
        </section>
      )}
      {skipped.length > 0 && <NotLookedAt source={source} skipped={skipped} />}
      {diff && <Diff text={diff} />}
      {changes.length > 0 && <Changes source={source} changes={changes} />}
    </>
  );
}

function Actions({ source, manifest, hasChanges }: { source: string; manifest: string; hasChanges: boolean }) {
  const apply = () => {
    if (!mayApply()) return;
    applyCleaned(source, manifest);
    editor.focus();
  };
  return (
    <div class="actions">
      <button type="button" id="apply" class="primary" disabled={!hasChanges} onClick={apply}>
        <Icon name="fix" />
        Apply to editor
      </button>
      <button type="button" id="copy" onClick={() => mayApply() && copy(manifest, "the cleaned manifests")}>
        <Icon name="copy" />
        Copy
      </button>
      <button type="button" id="download" onClick={() => mayApply() && download(baseName(source), manifest)}>
        <Icon name="download" />
        Download
      </button>
    </div>
  );
}

function NotLookedAt({ source, skipped }: { source: string; skipped: Skipped[] }) {
  return (
    <section class="card">
      <h3>Not looked at</h3>
      <Paged items={skipped} size={20}>
        {(shown) => (
          <ul class="changes skipped">
            {shown.map(({ line, reason }) => (
              <li>
                <button type="button" class="jump" onClick={() => goTo({ source, line })}>
                  <span class="message">{sentence(reason)}</span>
                  <span class="position">line {line}</span>
                </button>
              </li>
            ))}
          </ul>
        )}
      </Paged>
    </section>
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
                <button type="button" class="jump" onClick={() => goTo({ source, line })}>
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

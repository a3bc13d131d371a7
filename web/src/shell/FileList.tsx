import { answer } from "../state/answer";
import { active, close, editor, files, show } from "../state/files";
import { findingsOf } from "../state/findings";
import { Icon } from "./Icon";

function closeFile(name: string) {
  close(name);
  editor.focus();
}

export function FileList() {
  const several = files.value.length > 1;
  const findings = several && answer.value ? findingsOf(answer.value) : [];
  const failing = new Set(findings.filter((finding) => finding.severity === "error").map((finding) => finding.source));
  return (
    <ul class="files" aria-label="Open files">
      {files.value.map(({ name }) => (
        <li key={name}>
          <button type="button" class="tab" aria-current={name === active.value} onClick={() => show(name)}>
            {name}
            {failing.has(name) && <span class="dot" role="img" aria-label="has errors" />}
          </button>
          {several && (
            <button type="button" class="quiet" aria-label={`Close ${name}`} onClick={() => closeFile(name)}>
              <Icon name="close" />
            </button>
          )}
        </li>
      ))}
    </ul>
  );
}

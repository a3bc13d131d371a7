import { useRef } from "preact/hooks";
import { downloadFile } from "../browser/leave";
import { editor } from "../editor/editor";
import { printable } from "../files/path";
import { clear } from "../state/edits";
import { redo, redoLabel, undo, undoLabel } from "../state/history";
import { openFiles, openFolders } from "../state/open";
import { shownFile } from "../state/workspace";
import { Icon } from "./Icon";

function clearAndFocus() {
  clear();
  editor.focus();
}

function openPickedFolder(files: File[]) {
  const entries = files.map((file) => ({ name: printable(file.webkitRelativePath), open: async () => file }));
  const top = entries[0]?.name.split("/", 1);
  if (top) void openFolders(top, async () => entries);
}

export function Toolbar() {
  return (
    <div class="bar tools">
      <Picker kind="file" label="files" onPick={openFiles} />
      <Picker kind="folder" label="folder" onPick={openPickedFolder} />
      <HistoryButton name="undo" verb="Undo" step={undoLabel.value} onClick={undo} />
      <HistoryButton name="redo" verb="Redo" step={redoLabel.value} onClick={redo} />
      <button
        type="button"
        class="quiet"
        id="download-file"
        aria-label="Download this file"
        title="Download this file"
        onClick={() => downloadFile(shownFile.value)}
      >
        <Icon name="download" />
      </button>
      <button type="button" class="quiet" id="clear" onClick={clearAndFocus}>
        Clear
      </button>
    </div>
  );
}

function Picker({ kind, label, onPick }: { kind: "file" | "folder"; label: string; onPick(files: File[]): void }) {
  const input = useRef<HTMLInputElement>(null);
  const pick = ({ currentTarget }: { currentTarget: HTMLInputElement }) => {
    onPick([...(currentTarget.files ?? [])]);
    // Or choosing the same file again would be no change.
    currentTarget.value = "";
  };
  const folders = kind === "folder" ? { webkitdirectory: true } : {};
  return (
    <>
      <button type="button" aria-label={`Open ${label}`} onClick={() => input.current?.click()}>
        <Icon name={kind} />
        <span class="short">
          <span class="wide">Open </span>
          {label}
        </span>
      </button>
      <input ref={input} id={`pick-${kind}`} type="file" multiple hidden onChange={pick} {...folders} />
    </>
  );
}

interface HistoryProps {
  name: "undo" | "redo";
  verb: string;
  step: string | undefined;
  onClick(): void;
}

// It is never disabled outright, which would drop the focus at the last step.
function HistoryButton({ name, verb, step, onClick }: HistoryProps) {
  const label = step ? `${verb} ${step}` : verb;
  return (
    <button
      type="button"
      class="quiet"
      id={name}
      aria-label={label}
      title={label}
      aria-disabled={!step}
      onClick={onClick}
    >
      <Icon name={name} />
      {name === "undo" && verb}
    </button>
  );
}

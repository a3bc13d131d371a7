import { useComputed } from "@preact/signals";
import { editor } from "../editor/editor";
import { examples, loadExample } from "../state/examples";
import { shownFile, shownSet, side } from "../state/workspace";
import { FileBar } from "./FileBar";
import { FileTree, treeIsOpen } from "./FileTree";
import { Toolbar } from "./Toolbar";

function mount(host: HTMLElement | null) {
  host?.append(editor.dom);
}

export function EditorPane() {
  const isFolder = useComputed(() => shownSet.value.folder !== undefined).value;
  return (
    <section class="pane source" aria-label="Editor" data-side={side} data-tree-is-open={treeIsOpen}>
      <Toolbar />
      <Examples />
      <FileBar />
      <FileNotes />
      <div class="work">
        {isFolder && <FileTree />}
        <div class="editor" ref={mount} />
      </div>
      <div class="foot">
        <span id="editor-keys">
          <kbd>F8</kbd> next finding · <kbd>Esc</kbd> then <kbd>Tab</kbd> leaves the editor
        </span>
        <span>Sent to this server only, never stored</span>
      </div>
    </section>
  );
}

function Examples() {
  return (
    <div class="examples">
      <span id="examples-label">Examples</span>
      <ul aria-labelledby="examples-label">
        {examples.map((example) => (
          <li key={example.title}>
            <button type="button" onClick={() => loadExample(example)}>
              {example.title}
            </button>
          </li>
        ))}
      </ul>
    </div>
  );
}

function FileNotes() {
  return (
    <>
      {side.value === "previous" && (
        <p class="file-note info">This is the previous version: what the cluster has now. Paste or open it here.</p>
      )}
      {shownFile.value.wasLatin1 && (
        <p class="file-note warning">
          This file is not UTF-8, so it was read as Latin-1. kubectl would replace each letter such as é with a
          placeholder. Download gives it as UTF-8.
        </p>
      )}
    </>
  );
}

import { useRef } from "preact/hooks";
import { openFiles } from "../browser/upload";
import { examples, loadExample } from "../state/examples";
import { editor, replaceText } from "../state/files";
import { FileList } from "./FileList";
import { Icon } from "./Icon";

function mount(host: HTMLElement | null) {
  host?.append(editor.dom);
}

function clear() {
  replaceText("");
  editor.focus();
}

export function EditorPane() {
  const picker = useRef<HTMLInputElement>(null);
  const openChosen = ({ currentTarget: input }: { currentTarget: HTMLInputElement }) => {
    void openFiles([...(input.files ?? [])]);
    // Or choosing the same file again would be no change.
    input.value = "";
  };
  return (
    <section class="pane source" aria-label="Editor">
      <div class="bar">
        <FileList />
        <button type="button" class="quiet" id="clear" onClick={clear}>
          Clear
        </button>
        <button type="button" onClick={() => picker.current?.click()}>
          <Icon name="open" />
          Open files
        </button>
        <input ref={picker} type="file" multiple hidden onChange={openChosen} />
      </div>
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
      <div class="editor" ref={mount} />
      <div class="foot">
        <span id="editor-keys">
          <kbd>F8</kbd> next finding · <kbd>Esc</kbd> then <kbd>Tab</kbd> leaves the editor
        </span>
        <span>Sent to this server only, never stored</span>
      </div>
    </section>
  );
}

import { isolateHistory } from "@codemirror/commands";
import type { EditorState } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { batch, signal } from "@preact/signals";
import type { Source } from "../api/call";
import { createState } from "../editor/setup";

/** The file for pasted text and examples. */
const scratch = "manifest.yaml";

interface OpenFile extends Source {
  /** It holds nothing of the user's, so opening a file may close it. */
  disposable: boolean;
}

const trackEdits = EditorView.updateListener.of(({ docChanged, state }) => {
  if (!docChanged) return;
  files.value = files.value.map((file) =>
    file.name === active.value ? { name: file.name, doc: state.doc, disposable: state.doc.length === 0 } : file,
  );
});

export const editor = new EditorView({ state: createState("", trackEdits) });
export const files = signal<readonly OpenFile[]>([{ name: scratch, doc: editor.state.doc, disposable: true }]);
export const active = signal(scratch);

/** The cursor and undo history of each file that is not on show. */
const parked = new Map<string, EditorState>();

export function show(name: string): void {
  const state = parked.get(name);
  if (!state) return;
  parked.delete(name);
  parked.set(active.value, editor.state);
  editor.setState(state);
  active.value = name;
}

function add(wanted: string, text: string): string {
  let name = wanted;
  for (let n = 2; files.value.some((file) => file.name === name); n++) name = wanted.replace(/(\.[^.]*)?$/, `-${n}$&`);
  const state = createState(text, trackEdits);
  parked.set(name, state);
  files.value = [...files.value, { name, doc: state.doc, disposable: text === "" }];
  return name;
}

export function open(opened: readonly { name: string; text: string }[]): void {
  if (opened.length === 0) return;
  batch(() => {
    const unwanted = files.value.find((file) => file.name === scratch && file.disposable);
    const [first] = opened.map(({ name, text }) => add(name, text));
    if (first) show(first);
    if (unwanted) close(unwanted.name);
  });
}

export function close(name: string): void {
  batch(() => {
    if (name === active.value) show(files.value.find((file) => file.name !== name)?.name ?? add(scratch, ""));
    parked.delete(name);
    files.value = files.value.filter((file) => file.name !== name);
  });
}

/** Replaces the text on show, as one step that can be undone. */
export function replaceText(text: string): void {
  editor.dispatch({
    changes: { from: 0, to: editor.state.doc.length, insert: text },
    selection: { anchor: 0 },
    scrollIntoView: true,
    annotations: isolateHistory.of("full"),
  });
}

/** Puts an example in the scratch file, and reports whether the user's own text was there. */
export function showExample(text: string): boolean {
  return batch(() => {
    const before = files.value.find((file) => file.name === scratch);
    show(before?.name ?? add(scratch, ""));
    replaceText(text);
    files.value = files.value.map((file) => (file.name === scratch ? { ...file, disposable: true } : file));
    return before?.disposable === false;
  });
}

// The editor shows the workspace's active file, and writes each edit back. It keeps no history of its own.
import { Annotation, type EditorState, type StateEffect, type Text } from "@codemirror/state";
import { EditorView, type ViewUpdate } from "@codemirror/view";
import { effect, untracked } from "@preact/signals";
import { act, endTyping, type } from "../state/history";
import { put, shownFile, shownSet, side, withDocs } from "../state/workspace";
import { createState } from "./setup";
import { undoKeys } from "./undo";

const fromWorkspace = Annotation.define<true>();
const shownKey = () => `${side.value}/${shownFile.value.name}`;

function record({ docChanged, selectionSet, state, transactions }: ViewUpdate): void {
  if (selectionSet && !docChanged) endTyping();
  if (!docChanged || transactions.some((transaction) => transaction.annotation(fromWorkspace))) return;
  const change = () => put(side.value, withDocs(shownSet.value, new Map([[shownFile.value.name, state.doc]])));
  const was = (event: string) => transactions.some((transaction) => transaction.isUserEvent(event));
  if (was("input.paste") || was("input.drop")) act("the paste", change);
  else if (was("delete.cut")) act("the cut", change);
  // Typing and deleting are separate runs, or no Undo could bring back what was typed and deleted in one go.
  else type(`${was("delete") ? "deleting" : "typing"} in ${shownKey()}`, change);
}

const extensions = [EditorView.updateListener.of(record), undoKeys];

export const editor = new EditorView({ state: createState(shownFile.peek().doc, extensions) });

export function keepEditorCurrent(): void {
  /** The cursor and scroll position of each file that has been on show. */
  const parked = new Map<string, { state: EditorState; scroll: StateEffect<unknown> }>();
  let inEditor = "";

  function switchTo(key: string, doc: Text) {
    parked.set(inEditor, { state: editor.state, scroll: editor.scrollSnapshot() });
    inEditor = key;
    const before = parked.get(key);
    const isSame = before?.state.doc.eq(doc);
    editor.setState(before && isSame ? before.state : createState(doc, extensions));
    if (before && isSame) editor.dispatch({ effects: before.scroll });
    else editor.scrollDOM.scrollTo(0, 0);
  }

  effect(() => {
    const [key, { doc }] = [shownKey(), shownFile.value];
    untracked(() => {
      if (key !== inEditor) switchTo(key, doc);
      else if (!editor.state.doc.eq(doc)) changeTo(doc);
    });
  });
}

/** Replaces only the stretch that differs, and puts the cursor there. */
function changeTo(doc: Text): void {
  const [old, text] = [editor.state.doc.toString(), doc.toString()];
  const shorter = Math.min(old.length, text.length);
  let from = 0;
  while (from < shorter && old[from] === text[from]) from++;
  let tail = 0;
  while (tail < shorter - from && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
  const insert = doc.slice(from, text.length - tail);
  editor.dispatch({
    changes: { from, to: old.length - tail, insert },
    selection: { anchor: insert.lines > 2 ? from : from + insert.length },
    scrollIntoView: true,
    annotations: fromWorkspace.of(true),
  });
}

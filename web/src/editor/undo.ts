import type { Extension } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";
import { redo, undo } from "../state/history";

/** The keys of this scope also work while the focus is outside the editor. */
export const pageScope = "page";

function handle(travel: () => void): boolean {
  travel();
  return true;
}

const scope = `editor ${pageScope}`;

export const undoKeys: Extension = [
  keymap.of([
    { key: "Mod-z", scope, run: () => handle(undo), shift: () => handle(redo) },
    { win: "Ctrl-y", linux: "Ctrl-y", scope, run: () => handle(redo) },
  ]),
  // The browser's own Undo, as in its menu or on a phone's keyboard.
  EditorView.domEventHandlers({
    beforeinput: ({ inputType }) =>
      (inputType === "historyUndo" && handle(undo)) || (inputType === "historyRedo" && handle(redo)),
  }),
];

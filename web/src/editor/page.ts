// Paste and Undo work wherever the focus is, apart from the text fields, which have their own.
import { runScopeHandlers } from "@codemirror/view";
import { replaceExample } from "../state/edits";
import { shownSet } from "../state/workspace";
import { editor } from "./editor";
import { pageScope } from "./undo";

const isInField = ({ target }: Event) =>
  target instanceof HTMLInputElement && !["radio", "checkbox"].includes(target.type);

const isInEditor = ({ target }: Event) => target instanceof Node && editor.contentDOM.contains(target);

export function acceptKeysAnywhere(): void {
  addEventListener("keydown", (event) => {
    if (isInField(event) || isInEditor(event)) return;
    if (runScopeHandlers(editor, event, pageScope)) event.preventDefault();
  });
  addEventListener("paste", paste, { capture: true });
}

function paste(event: ClipboardEvent): void {
  const text = event.clipboardData?.getData("text/plain");
  if (!text || isInField(event)) return;
  if (shownSet.value.example && !(isInEditor(event) && isEditOfExample(text))) {
    replaceExample(text);
    editor.dispatch({ selection: { anchor: editor.state.doc.length } });
  } else if (!isInEditor(event)) {
    editor.dispatch(editor.state.replaceSelection(text), { userEvent: "input.paste", scrollIntoView: true });
  } else {
    return;
  }
  event.preventDefault();
  editor.focus();
}

/** A word over a selection, a chart's values and a part of the example itself are no manifests of the user's. */
function isEditOfExample(text: string): boolean {
  const { doc, selection } = editor.state;
  const isWordOverWord = !selection.main.empty && !text.includes("\n");
  const isForChart = shownSet.value.folder !== undefined && !/\bkind\b/.test(text);
  return isWordOverWord || isForChart || doc.toString().includes(text);
}

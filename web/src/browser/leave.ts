import type { Text } from "@codemirror/state";
import { isEdited, type TextFile, textOf } from "../files/file";
import { baseName } from "../files/path";
import { current, previous } from "../state/workspace";
import { download } from "./download";

const downloaded = new WeakSet<Text>();

export function downloadFile(file: TextFile): void {
  download(baseName(file.name), textOf(file));
  downloaded.add(file.doc);
}

/** Has the browser ask before the page is left with text that exists nowhere else. The page stores none. */
export function warnBeforeLeaving(): void {
  addEventListener("beforeunload", (event) => {
    const sets = [current.value, current.value.example?.replaced, previous.value];
    const files = sets.flatMap((set) => set?.files ?? []);
    if (files.some((file) => isEdited(file) && !downloaded.has(file.doc))) event.preventDefault();
  });
}

// What the user can do to the open files, beside typing. Each is one step to undo.
import { docOf } from "../files/file";
import { baseName } from "../files/path";
import { count } from "../words";
import { act } from "./history";
import {
  chosenSide,
  current,
  type FileSet,
  isUsers,
  pasted,
  previous,
  put,
  shownSet,
  side,
  withDocs,
} from "./workspace";

/** Names a set in a sentence. */
export function describe({ files }: FileSet): string {
  const [first, second] = files;
  if (second) return `your ${count(files.length, "file")}`;
  return first?.opened ? baseName(first.name) : "your text";
}

export function close(name: string): void {
  const set = shownSet.value;
  const at = set.files.findIndex((file) => file.name === name);
  const files = set.files.toSpliced(at, 1);
  const neighbour = files[Math.min(at, files.length - 1)];
  const rest = neighbour ? { files, active: name === set.active ? neighbour.name : set.active } : pasted();
  act(`the closing of ${name}`, () => put(side.value, rest), `Closed ${name}.`);
}

export function clear(): void {
  const set = shownSet.value;
  if (!isUsers(set) && !set.example) return;
  act("the clearing", () => put(side.value, pasted()), set.example ? "" : `Cleared ${describe(set)}.`);
}

export function replaceExample(text: string): void {
  act("the paste", () => put("current", pasted(docOf(text))));
}

export function applyCleaned(name: string, text: string): void {
  const cleaned = withDocs(current.value, new Map([[name, docOf(text)]]));
  act("the cleaning", () => put("current", cleaned), `Cleaned ${name}.`);
}

export function takeAsPrevious(): void {
  const take = () => {
    previous.value = { ...current.value, example: undefined };
    chosenSide.value = "current";
  };
  act(
    "the choice of a previous version",
    take,
    "This is now the previous version. Your edits are judged as an update.",
  );
}

export function startPrevious(): void {
  act("the adding of a previous version", () => put("previous", pasted()));
}

export function removePrevious(): void {
  act("the removal of the previous version", () => (previous.value = undefined), "Removed the previous version.");
}

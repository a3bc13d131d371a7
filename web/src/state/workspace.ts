import { Text } from "@codemirror/state";
import { batch, computed, signal } from "@preact/signals";
import type { Content, TextFile } from "../files/file";
import { view } from "./settings";

/** What is open. It is never changed in place, so that a step to undo need only keep the one before. */
export interface FileSet extends Content {
  /** The name of the file on show. */
  active: string;
  /** Set while the files are an example as it was loaded, with the user's own that it took the place of. */
  example?: { replaced?: FileSet };
}

/** The files to check, or their previous version. */
export type Side = "current" | "previous";

/** The name for pasted text. */
export const scratch = "manifest.yaml";

export function pasted(doc: Text = Text.empty): FileSet {
  return { files: [{ name: scratch, doc }], active: scratch };
}

export const current = signal(pasted());
export const previous = signal<FileSet | undefined>(undefined);
export const chosenSide = signal<Side>("current");

/** The side on show. Only Validate has a use for the previous one. */
export const side = computed(() => (previous.value && view.value === "/validate" ? chosenSide.value : "current"));

export const setOf = (wanted: Side): FileSet => (wanted === "previous" ? (previous.value ?? pasted()) : current.value);

export const shownSet = computed(() => setOf(side.value));
export const shownFile = computed(() => activeFile(shownSet.value));

export function activeFile({ files, active }: FileSet): TextFile {
  return files.find(({ name }) => name === active) ?? { name: active, doc: Text.empty };
}

/** Puts a set on a side, and shows that side. */
export function put(to: Side, set: FileSet): void {
  batch(() => {
    (to === "previous" ? previous : current).value = set;
    chosenSide.value = to;
  });
}

export const isOpen = (on: Side, name: string) => setOf(on).files.some((file) => file.name === name);

export function show(on: Side, name: string): void {
  if (isOpen(on, name)) put(on, { ...setOf(on), active: name });
}

/** Gives some files new text, by their names. An example that has been edited is the user's own. */
export function withDocs(set: FileSet, docs: ReadonlyMap<string, Text>): FileSet {
  const files = set.files.map((file) => {
    const doc = docs.get(file.name);
    return doc ? { ...file, doc } : file;
  });
  return { ...set, files, example: undefined };
}

/** Reports whether a set has anything of the user's. */
export function isUsers({ files, example }: FileSet): boolean {
  return !example && files.some(({ doc, opened }) => opened || doc.length > 0);
}

import { ChangeSet, type Text } from "@codemirror/state";
import { rangeOf } from "../editor/position";
import { count, listed } from "../words";
import { pending } from "./answer";
import type { Placed } from "./findings";
import { act } from "./history";
import { tell } from "./notice";
import { current, isOpen, put, withDocs } from "./workspace";

/** Reports whether the answer on show is for the present text, and tells the user if it is not. */
export function mayApply(): boolean {
  if (pending.value) tell("The text has changed since that answer. Try again in a moment.");
  return !pending.value;
}

/** A packed subchart has findings too, but no file to edit. */
export const isFixable = ({ fix, side, source }: Placed) => fix && side === "current" && isOpen(side, source);

/** The findings whose fixes can be made together. Those from one YAML anchor or one value share their edits. */
export function distinctFixes(findings: readonly Placed[]): Placed[] {
  const taken = new Map<string, { column: number; endColumn: number }[]>();
  return findings.filter(isFixable).filter(({ source, fix }) => {
    const edits = fix?.edits ?? [];
    const onLine = (line: number) => taken.get(`${line} ${source}`) ?? [];
    const clashes = edits.some((edit) =>
      onLine(edit.line).some((other) => edit.column <= other.endColumn && other.column <= edit.endColumn),
    );
    if (!clashes) for (const edit of edits) taken.set(`${edit.line} ${source}`, [...onLine(edit.line), edit]);
    return !clashes;
  });
}

/** Makes fixes that do not clash, as one step to undo, and shows one of the files. */
export function applyFixes(findings: readonly Placed[]): void {
  if (!mayApply()) return;
  const set = current.value;
  const docs = new Map<string, Text>();
  for (const { name, doc } of set.files) {
    const edits = findings.flatMap(({ source, fix }) => (source === name && fix?.edits) || []);
    const changes = edits.map((edit) => ({ ...rangeOf(doc, edit), insert: edit.text }));
    if (changes.length > 0) docs.set(name, ChangeSet.of(changes, doc.length).apply(doc));
  }
  const names = [...docs.keys()];
  const active = docs.has(set.active) ? set.active : (names[0] ?? set.active);
  const what = count(findings.length, "fix", "fixes");
  act(what, () => put("current", { ...withDocs(set, docs), active }), `Applied ${what} in ${listed(names)}.`);
}

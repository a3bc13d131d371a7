// One history for the whole page, so that an action is one step to undo, however many files it changes.
import { batch, computed, type Signal, signal } from "@preact/signals";
import { dismiss, tell } from "./notice";
import { podSecurity, view } from "./settings";
import { chosenSide, current, previous } from "./workspace";

interface Step {
  /** Follows "Undo", as in "Undo the paste". */
  label: string;
  /** What the step changed, with the values to go back to. */
  values: ReadonlyMap<Signal<unknown>, unknown>;
}

const undoable: Signal<unknown>[] = [current, previous, chosenSide, view, podSecurity];
const mostSteps = 1000;

const done = signal<readonly Step[]>([]);
const undone = signal<readonly Step[]>([]);

export const undoLabel = computed(() => done.value.at(-1)?.label);
export const redoLabel = computed(() => undone.value.at(-1)?.label);

/** Counts the changes that came from single keys. */
export const keystrokes = signal(0);

/** The run of keys that the last step holds, and the time of its last key. */
let typing: { run: string; at: number } | undefined;

/** Makes the next key start a step of its own. */
export function endTyping(): void {
  typing = undefined;
}

/** Makes a change as one step to undo. A notice, if given, says what it did. */
export function act(label: string, change: () => void, notice = ""): void {
  const before = undoable.map((state) => [state, state.peek()] as const);
  batch(() => {
    change();
    // The side is always kept, so that an undo shows where it happens.
    const values = new Map(before.filter(([state, value]) => state.peek() !== value || state === chosenSide));
    done.value = [...done.value.slice(1 - mostSteps), { label, values }];
    undone.value = [];
    if (notice) tell(notice, { offersUndo: true });
    else dismiss();
  });
  endTyping();
}

/** Is act for a key. Keys of one run, with no pause between them, are one step. */
export function type(run: string, change: () => void): void {
  const pause = 750;
  const at = performance.now();
  batch(() => {
    if (typing?.run === run && at - typing.at < pause) change();
    else act("your typing", change);
    keystrokes.value++;
  });
  typing = { run, at };
}

export const undo = () => travel(done, undone, "Undid");
export const redo = () => travel(undone, done, "Redid");

function travel(from: Signal<readonly Step[]>, to: Signal<readonly Step[]>, verb: string): void {
  const step = from.value.at(-1);
  if (!step) return;
  const values = new Map([...step.values.keys()].map((state) => [state, state.peek()]));
  batch(() => {
    for (const [state, value] of step.values) state.value = value;
    from.value = from.value.slice(0, -1);
    to.value = [...to.value, { label: step.label, values }];
    tell(`${verb} ${step.label}.`);
  });
  endTyping();
}

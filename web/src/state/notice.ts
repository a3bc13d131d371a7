import { signal } from "@preact/signals";

/** A passing word on what an action did. */
export const notice = signal<{ text: string; offersUndo: boolean } | undefined>(undefined);

let timer = 0;

export function tell(text: string, { offersUndo = false, stays = false } = {}): void {
  notice.value = { text, offersUndo };
  clearTimeout(timer);
  if (!stays) timer = setTimeout(dismiss, (offersUndo ? 5000 : 2000) + 50 * text.length);
}

export function dismiss(): void {
  notice.value = undefined;
}

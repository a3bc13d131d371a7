import { signal } from "@preact/signals";

/** A passing word on what an action did. */
export const notice = signal("");

let timer = 0;

export function tell(text: string): void {
  notice.value = text;
  clearTimeout(timer);
  timer = setTimeout(() => (notice.value = ""), 2000 + 50 * text.length);
}

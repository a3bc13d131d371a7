import { signal } from "@preact/signals";
import { open } from "../state/files";
import { tell } from "../state/notice";
import { version } from "../state/server";

async function read(file: File): Promise<string> {
  if (file.size > (version.value?.maxBodyBytes ?? Infinity)) throw new Error("is too large for this server");
  try {
    const bytes = new Uint8Array(await file.arrayBuffer());
    // Windows PowerShell redirects kubectl's output to UTF-16.
    const encoding = { "255,254": "utf-16le", "254,255": "utf-16be" }[bytes.subarray(0, 2).join()] ?? "utf-8";
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    throw new Error("is not a text file");
  }
}

export async function openFiles(chosen: readonly File[]): Promise<void> {
  const opened = [];
  const refused = [];
  for (const file of chosen) {
    try {
      opened.push({ name: file.name.replace(/\p{Cc}/gu, " "), text: await read(file) });
    } catch (error) {
      refused.push(`${file.name} ${(error as Error).message}.`);
    }
  }
  open(opened);
  if (refused.length > 0) tell(refused.slice(0, 3).join(" ") + (refused.length > 3 ? " More were left out." : ""));
}

/** Files are being held over the page. */
export const dragging = signal(false);

export function acceptDrops(): void {
  const hasFiles = (event: DragEvent) => event.dataTransfer?.types.includes("Files") ?? false;
  // Entering a child comes before leaving its parent, so only a count tells when the pointer has left the page.
  let depth = 0;
  const move = (to: number) => {
    depth = Math.max(to, 0);
    dragging.value = depth > 0;
  };
  addEventListener("dragenter", (event) => hasFiles(event) && move(depth + 1));
  addEventListener("dragleave", (event) => hasFiles(event) && move(depth - 1));
  addEventListener("dragover", (event) => hasFiles(event) && event.preventDefault());
  addEventListener("drop", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    move(0);
    void openFiles([...(event.dataTransfer?.files ?? [])]);
  });
}

import { signal } from "@preact/signals";
import type { Entry } from "../files/file";
import { printable } from "../files/path";
import { isClutter } from "../files/useful";
import { openFiles, openFolders } from "../state/open";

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
    if (!event.dataTransfer || !hasFiles(event)) return;
    event.preventDefault();
    move(0);
    openDropped(event.dataTransfer);
  });
}

function openDropped({ items, files }: DataTransfer): void {
  const dropped = [...items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (dropped.some((entry) => entry.isDirectory)) {
    const names = dropped.map(({ name }) => name);
    void openFolders(names, () => listAll(dropped));
  } else {
    void openFiles([...files]);
  }
}

async function listAll(found: readonly FileSystemEntry[]): Promise<Entry[]> {
  return (await Promise.all(found.map(list))).flat();
}

async function list(entry: FileSystemEntry): Promise<Entry[]> {
  const name = printable(entry.fullPath.slice(1));
  if (isClutter(name)) return [];
  if (entry.isFile) {
    return [{ name, open: () => new Promise((done, fail) => (entry as FileSystemFileEntry).file(done, fail)) }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: FileSystemEntry[] = [];
  for (;;) {
    // A browser gives a folder's entries in batches.
    const batch = await new Promise<FileSystemEntry[]>((done, fail) => reader.readEntries(done, fail));
    if (batch.length === 0) return listAll(found);
    found.push(...batch);
  }
}

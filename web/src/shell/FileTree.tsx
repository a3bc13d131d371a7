import { computed, signal } from "@preact/signals";
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { isEdited } from "../files/file";
import { baseName, foldersAbove } from "../files/path";
import { severities } from "../state/findings";
import { show, shownSet, side } from "../state/workspace";
import { count } from "../words";

/** On a narrow screen, the tree takes the editor's place while it is open. */
export const treeIsOpen = signal(false);

const edited = computed(() => new Set(shownSet.value.files.filter(isEdited).map(({ name }) => name)));

/** What each folder holds, folders first. A folder's path ends in a slash, and the top is "". */
type Listing = ReadonlyMap<string, readonly string[]>;

const isFolder = (path: string) => path.endsWith("/");

function listingOf(paths: readonly string[]): Listing {
  const inside = new Map<string, Set<string>>();
  for (const path of paths) {
    const folders = foldersAbove(path);
    for (const [depth, folder] of folders.entries()) {
      inside.set(folder, (inside.get(folder) ?? new Set<string>()).add(folders[depth + 1] ?? path));
    }
  }
  const order = (a: string, b: string) => Number(isFolder(b)) - Number(isFolder(a)) || a.localeCompare(b);
  return new Map([...inside].map(([folder, names]) => [folder, [...names].sort(order)]));
}

export function FileTree() {
  const { files, folder } = shownSet.value;
  // An edit makes a new list of files, but adds none.
  const listing = useMemo(() => listingOf(files.map(({ name }) => name)), [folder, files.length]);
  const leftOut = folder?.spare.length ?? 0;
  return (
    <nav class="tree" aria-label="Files">
      <Level listing={listing} folder="" />
      {leftOut > 0 && <p class="muted">Left out: {count(leftOut, "file")} that no check reads.</p>}
    </nav>
  );
}

function Level({ listing, folder }: { listing: Listing; folder: string }) {
  return (
    <ul>
      {listing.get(folder)?.map((path) => (
        <li key={path}>{isFolder(path) ? <FolderItem listing={listing} path={path} /> : <FileItem path={path} />}</li>
      ))}
    </ul>
  );
}

function FolderItem({ listing, path }: { listing: Listing; path: string }) {
  const { active, files } = shownSet.value;
  const holdsActive = active.startsWith(path);
  const fewFiles = 25;
  const [isOpen, setOpen] = useState(holdsActive || files.length <= fewFiles);
  useLayoutEffect(() => {
    if (holdsActive) setOpen(true);
  }, [active]);
  return (
    <>
      <button type="button" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        <span class="file-name">{baseName(path.slice(0, -1))}</span>
        {!isOpen && <SeverityDot path={path} />}
      </button>
      {isOpen && <Level listing={listing} folder={path} />}
    </>
  );
}

function FileItem({ path }: { path: string }) {
  const isActive = path === shownSet.value.active;
  const button = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    if (isActive) button.current?.scrollIntoView({ block: "nearest" });
  }, [isActive]);
  const open = () => {
    show(side.value, path);
    treeIsOpen.value = false;
  };
  return (
    <button type="button" ref={button} title={path} aria-current={isActive} onClick={open}>
      <span class="file-name">{baseName(path)}</span>
      <SeverityDot path={path} />
      {edited.value.has(path) && <small class="edited">edited</small>}
    </button>
  );
}

/** Marks a file that has findings, or a folder that holds one. */
export function SeverityDot({ path }: { path: string }) {
  if (side.value === "previous") return null;
  const all = severities.value;
  const found = isFolder(path)
    ? [...all].flatMap(([name, worst]) => (name.startsWith(path) ? worst : []))
    : [all.get(path)];
  const severity = found.includes("error") ? "error" : found[0];
  return severity ? <span class={`dot ${severity}`} role="img" aria-label={`has ${severity}s`} /> : null;
}

import { effect } from "@preact/signals";
import { isArchive, unpack } from "../files/archive";
import { type Entry, isEdited, isText, type TextFile } from "../files/file";
import { type Listing, reader, readFolder, withFiles } from "../files/folder";
import { baseName, commonFolder, printable } from "../files/path";
import { isNamedIn } from "../files/useful";
import { listed } from "../words";
import { describe } from "./edits";
import { act } from "./history";
import { tell } from "./notice";
import { server } from "./server";
import { activeFile, current, type FileSet, isUsers, put, type Side, setOf, side } from "./workspace";

const mostBytes = () => server.value?.maxBodyBytes ?? 32 << 20;

const cannotOpen = (name: string, error: unknown) =>
  `Cannot open ${name}: ${(error as Error).message.replace(/\.$/, "")}.`;

/** Opens files on the side on show. An archive among them is opened as a folder, and the others are added to it. */
export async function openFiles(chosen: readonly File[]): Promise<void> {
  const to = side.value;
  const archives: File[] = [];
  const opened: TextFile[] = [];
  const refusals: string[] = [];
  for (const file of chosen) {
    try {
      if (await isArchive(file)) archives.push(file);
      else opened.push(await readText(file));
    } catch (error) {
      refusals.push(cannotOpen(file.name, error));
    }
  }
  const [archive, ...otherArchives] = archives;
  refusals.push(...otherArchives.map(({ name }) => `Cannot open ${name}: one archive is checked at a time.`));
  const refused = refusals.slice(0, 3).join(" ") + (refusals.length > 3 ? " More were left out." : "");

  if (archive) {
    const disk = { kind: "archive" as const, names: [archive.name] };
    if (!(await openListing(to, archive.name, async () => ({ disk, ...(await unpack(archive)) })))) return;
  }
  if (opened.length > 0) addFiles(to, opened, refused);
  else if (refused) tell(refused);
}

async function readText(file: File): Promise<TextFile> {
  const [read] = await reader(mostBytes())([{ name: printable(file.name), open: async () => file }]);
  if (!read || !isText(read)) throw new Error("it is binary, or UTF-16 with no byte order mark");
  return read;
}

/** Opens what was dropped or picked as a folder, in place of all that the side on show has. */
export async function openFolders(names: string[], list: () => Promise<Entry[]>): Promise<void> {
  await openListing(side.value, listed(names), async () => {
    const entries = await list();
    const top = `${names[0]}/`;
    // Some settings hold only at the top, so a folder that has its own is checked as from within.
    if (names.length === 1 && entries.some(({ name }) => name === `${top}.kubevet.yaml`)) {
      const within = entries.map((entry) => ({ ...entry, name: entry.name.slice(top.length) }));
      return { disk: { kind: "contents", names }, entries: within, links: [] };
    }
    return { disk: { kind: "folders", names }, entries, links: [] };
  });
}

async function openListing(to: Side, name: string, list: () => Promise<Listing>): Promise<boolean> {
  tell(`Reading ${name}…`, { stays: true });
  try {
    const content = await readFolder(await list(), mostBytes());
    const before = usersOwn(to);
    const notice = before ? `Opened ${name} in place of ${describe(before)}.` : "";
    act(`the opening of ${name}`, () => put(to, { ...content, active: firstToShow(content.files) }), notice);
    return true;
  } catch (error) {
    tell(cannotOpen(name, error));
    return false;
  }
}

/** The user's files on a side, also if an example is on show in their place. */
function usersOwn(on: Side): FileSet | undefined {
  const set = setOf(on);
  return isUsers(set) ? set : set.example?.replaced;
}

/** The values file or kustomization that is nearest to the top, or else any YAML file there. */
function firstToShow(files: readonly TextFile[]): string {
  const rank = (name: string) => {
    if (/(^|\/)\./.test(name) || !/\.ya?ml$/.test(name)) return 2;
    return /^(values|kustomization)\./.test(baseName(name)) ? 0 : 1;
  };
  const depth = (name: string) => name.split("/").length;
  const names = files.map(({ name }) => name);
  return names.toSorted((a, b) => rank(a) - rank(b) || depth(a) - depth(b) || a.localeCompare(b))[0] ?? "";
}

/** A file that is open already is replaced, or its stale copy would still be judged. */
function addFiles(to: Side, opened: readonly TextFile[], refused: string): void {
  const before = usersOwn(to) ?? { files: [], active: "" };
  const files = new Map(before.files.map((file) => [file.name, file]));
  const added: string[] = [];
  const notes: string[] = [];
  for (const file of opened) {
    const wanted = before.folder ? placeInFolder(before, file.name) : file.name;
    // Pasted text is no copy of any file, and neither are two files that are opened together.
    const isTaken = (name: string) => added.includes(name) || (files.has(name) && !files.get(name)?.opened);
    let name = wanted;
    for (let n = 2; isTaken(name); n++) name = wanted.replace(/(\.[^./]*)?$/, `-${n}$&`);
    const old = files.get(name);
    if (old) notes.push(`Replaced ${name}${isEdited(old) ? " and your edits to it" : ""}.`);
    else if (before.folder) notes.push(`Added ${name}.`);
    files.set(name, { ...file, name });
    added.push(name);
  }
  const folder = before.folder && {
    ...before.folder,
    disk: undefined,
    spare: before.folder.spare.filter(({ name }) => !files.has(name)),
  };
  const set = { files: [...files.values()], folder, active: added[0] ?? "" };
  const notice = [notes.length > 3 ? `Opened ${listed(added)}.` : notes.join(" "), refused].join(" ").trim();
  act(`the opening of ${listed(added)}`, () => put(to, set), notice);
}

/** A browser does not tell where a file lies. It is taken for the one on show or the only one of its name. */
function placeInFolder({ files, active }: FileSet, name: string): string {
  const paths = files.map((file) => file.name);
  const [first, second] = paths.filter((path) => baseName(path) === name);
  if (baseName(active) === name) return active;
  return first && !second ? first : commonFolder(paths) + name;
}

/** Adds a file that was left out of the folder, once an edit makes a kustomization name it. */
export function keepNamedFiles(): void {
  effect(() => {
    const set = current.value;
    const { folder } = set;
    if (!folder?.spare.length) return undefined;
    const timer = setTimeout(async () => {
      const isNamed = isNamedIn([activeFile(set)]);
      const named = folder.spare.filter(({ name }) => isNamed(name));
      try {
        const added = await reader(mostBytes())(named);
        if (added.length > 0 && current.value === set)
          current.value = { ...set, ...withFiles({ ...set, folder }, added) };
      } catch (error) {
        tell(cannotOpen(listed(named.map(({ name }) => name)), error));
      }
    }, 50);
    return () => clearTimeout(timer);
  });
}

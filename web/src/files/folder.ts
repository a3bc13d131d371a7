import {
  type BinaryFile,
  bytesOf,
  type Content,
  decode,
  type Entry,
  type Folder,
  isText,
  type Link,
  type TextFile,
} from "./file";
import { foldersAbove } from "./path";
import { isClutter, isNamedIn, isReadByName, isReadByPlace } from "./useful";

export interface Listing {
  disk: Folder["disk"];
  entries: Entry[];
  links: Link[];
}

export type FolderContent = Required<Content>;

/** Reads the files of a folder that a check has a use for. The message of what it throws is the cause, for the user. */
export async function readFolder({ disk, entries, links }: Listing, mostBytes: number): Promise<FolderContent> {
  const read = reader(mostBytes);
  const spare = [...new Map(entries.map((entry) => [entry.name, entry])).values()].filter(
    ({ name }) => !isClutter(name),
  );
  let content: FolderContent = {
    files: [],
    folder: { disk, binaries: [], links: links.filter(({ name }) => !isClutter(name)), spare },
  };
  const take = async (isWanted: (entry: Entry) => boolean) => {
    const taken = await read(content.folder.spare.filter(isWanted));
    content = withFiles(content, taken);
    return taken.filter(isText);
  };

  await take(isReadByName);
  if (content.files.length === 0) throw new Error("it holds no YAML or JSON file");
  await take(isReadByPlace(content.files, content.folder.links));
  const isNamed = isNamedIn(content.files);
  // A file that is named may name others.
  for (let naming = content.files; naming.length > 0; ) {
    const isNamedThere = naming === content.files ? isNamed : isNamedIn(naming);
    naming = await take(({ name }) => isNamedThere(name));
  }
  return withFiles(content, placeholders(content, isNamed));
}

/** Returns a function that reads entries, and refuses once all that it has read passes the limit. */
export function reader(mostBytes: number): (entries: readonly Entry[]) => Promise<(TextFile | BinaryFile)[]> {
  const atOnce = 16;
  let total = 0;
  const readOne = async ({ name, open }: Entry) => {
    const blob = await open();
    total += blob.size;
    if (total > mostBytes)
      throw new Error(`it has more than this server’s limit of ${mostBytes.toLocaleString("en")} bytes`);
    return decode(name, await bytesOf(blob));
  };
  return async (entries) => {
    const files = [];
    for (let at = 0; at < entries.length; at += atOnce) {
      files.push(...(await Promise.all(entries.slice(at, at + atOnce).map(readOne))));
    }
    return files;
  };
}

/** Adds files that were spare. */
export function withFiles({ files, folder }: FolderContent, added: readonly (TextFile | BinaryFile)[]): FolderContent {
  const names = new Set(added.map(({ name }) => name));
  return {
    files: [...files, ...added.filter(isText)],
    folder: {
      ...folder,
      binaries: [...folder.binaries, ...added.flatMap((file) => (isText(file) ? [] : file))],
      spare: folder.spare.filter(({ name }) => !names.has(name)),
    },
  };
}

/** A folder that something deploys must exist, even if none of its files is sent. An empty file keeps it. */
function placeholders({ files, folder }: FolderContent, isNamed: (name: string) => boolean): BinaryFile[] {
  const sent = new Set([...files, ...folder.binaries].flatMap(({ name }) => foldersAbove(name)));
  const others = new Set(folder.spare.flatMap(({ name }) => foldersAbove(name)));
  return [...others]
    .filter((path) => !sent.has(path) && isNamed(path.slice(0, -1)))
    .map((path) => ({ name: `${path}.keep`, bytes: new Uint8Array() }));
}

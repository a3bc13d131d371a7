export const baseName = (path: string) => path.slice(path.lastIndexOf("/") + 1);

/** The folder of a path with its final slash, or "" at the top. */
export const folderOf = (path: string) => path.slice(0, path.lastIndexOf("/") + 1);

/** Each folder that holds a path, as folderOf writes it, from the top down. */
export function foldersAbove(path: string): string[] {
  return ["", ...Array.from(path.matchAll(/\//g), (slash) => path.slice(0, slash.index + 1))];
}

/** The deepest folder that holds all the paths. */
export function commonFolder(paths: readonly string[]): string {
  return foldersAbove(paths[0] ?? "").findLast((folder) => paths.every((path) => path.startsWith(folder))) ?? "";
}

/** Where a relative path leads from a folder. */
export function resolve(folder: string, path: string): string {
  const names: string[] = [];
  for (const name of `${folder}${path}`.split("/")) {
    if (name === "..") names.pop();
    else if (name !== "" && name !== ".") names.push(name);
  }
  return names.join("/");
}

/** A name goes into a part's header, where a control character has no place. */
export const printable = (name: string) => name.replace(/\p{Cc}/gu, " ");

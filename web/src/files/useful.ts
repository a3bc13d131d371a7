// Which files of a folder a check may read. The server makes the exact choice, so these rules err towards sending.
import type { Text } from "@codemirror/state";
import type { Entry, Link, TextFile } from "./file";
import { baseName, folderOf, foldersAbove, resolve } from "./path";

/** What tools keep for themselves, which is not even listed. */
export const isClutter = (path: string) => /(^|\/)((\.git|node_modules|__MACOSX)(\/|$)|\._|\.DS_Store$)/.test(path);

const lockFile = /^(package-lock\.json|pnpm-lock\.yaml)$/;
const readByName = /\.(ya?ml|json|jsonnet)$|^(Kustomization|\.(git|helm|source)ignore)$/i;

export const isReadByName = ({ name }: Entry) => readByName.test(baseName(name)) && !lockFile.test(baseName(name));

/** Picks what a chart loads, which is all that lies in its folder, and what a link leads to. */
export function isReadByPlace(files: readonly TextFile[], links: readonly Link[]): (entry: Entry) => boolean {
  const docs = new Map(files.map((file) => [file.name, file.doc]));
  const targets = new Set(links.map(({ name, target }) => `${resolve(folderOf(name), target)}/`));
  return ({ name }) =>
    foldersAbove(`${name}/`).some((folder) => {
      const isChart = docs.has(`${folder}Chart.yaml`);
      return (
        targets.has(folder) || (isChart && !isIgnored(name.slice(folder.length), docs.get(`${folder}.helmignore`)))
      );
    });
}

/** Knows only the plainest lines of a .helmignore: `name`, `folder/` and `*.extension`. */
function isIgnored(path: string, helmignore: Text | undefined): boolean {
  const lines = helmignore?.toJSON().map((line) => line.trim()) ?? [];
  if (lines.some((line) => line.startsWith("!"))) return false;
  const names = path.split("/");
  const folders = names.slice(0, -1).map((name) => `${name}/`);
  return [...names, ...folders, baseName(path).replace(/^.*\./, "*.")].some((pattern) => lines.includes(pattern));
}

const wordsOf = (text: string) => text.split(/[\s"',=:[\]{}/]+/);

/** Reports whether a kustomization, a Flux or Argo CD object or a settings file among some files has a name in it. */
export function isNamedIn(files: readonly TextFile[]): (name: string) => boolean {
  const words = new Set(files.filter(canNameFiles).flatMap(({ doc }) => wordsOf(doc.toString())));
  return (name) => words.size > 0 && wordsOf(baseName(name)).every((word) => words.has(word));
}

function canNameFiles({ name, doc }: TextFile): boolean {
  const deployer = /apiVersion"?: *["']?(builtin|\S*(fluxcd\.io|argoproj\.io|kustomize\.config))/;
  return /^(kustomization|\.kubevet)(\.ya?ml)?$/i.test(baseName(name)) || deployer.test(doc.toString());
}

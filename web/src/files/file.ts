import { Text } from "@codemirror/state";

export type Bytes = Uint8Array<ArrayBuffer>;

export interface TextFile {
  name: string;
  doc: Text;
  /** What was opened. Typed and pasted text has none. */
  opened?: { doc: Text; text: string };
  /** Its bytes were not UTF-8, so they were read as Latin-1. */
  wasLatin1?: boolean;
}

export interface BinaryFile {
  name: string;
  bytes: Bytes;
}

export interface Link {
  name: string;
  target: string;
}

/** A file on disk or in an archive, which has not been read yet. */
export interface Entry {
  name: string;
  open(): Promise<Blob>;
}

/** What a folder or an archive has beside its text files. */
export interface Folder {
  /** What the user gave: an archive, folders, or one folder whose contents are the top. An example has none. */
  disk?: { kind: "archive" | "folders" | "contents"; names: string[] };
  binaries: readonly BinaryFile[];
  links: readonly Link[];
  /** The files that no check reads. They are neither shown nor sent. */
  spare: readonly Entry[];
}

/** Some loose files, or a folder. */
export interface Content {
  files: readonly TextFile[];
  folder?: Folder;
}

export const docOf = (text: string) => Text.of(text.split(/\r\n?|\n/));

export function fileOf(name: string, text: string): TextFile {
  const doc = docOf(text);
  return { name, doc, opened: { doc, text } };
}

/** The file's text with its own line ends, which the editor does not keep. */
export function textOf({ doc, opened }: TextFile): string {
  if (opened?.doc.eq(doc)) return opened.text;
  return doc.sliceString(0, doc.length, opened?.text.includes("\r\n") ? "\r\n" : "\n");
}

export function isEdited({ doc, opened }: TextFile): boolean {
  return opened ? !opened.doc.eq(doc) : doc.length > 0;
}

/** Reports whether files have nothing but comments and separators. */
export function isBlank(files: readonly TextFile[]): boolean {
  const blankLine = /^(---|\.\.\.)?\s*(#|$)/;
  for (const { doc } of files) {
    for (const line of doc.iterLines()) if (!blankLine.test(line.trim())) return false;
  }
  return true;
}

export function decode(name: string, bytes: Bytes): TextFile | BinaryFile {
  // Windows PowerShell redirects kubectl's output to UTF-16.
  const utf16 = { "255,254": "utf-16le", "254,255": "utf-16be" }[bytes.subarray(0, 2).join()];
  if (!utf16 && bytes.includes(0)) return { name, bytes };
  try {
    return fileOf(name, new TextDecoder(utf16 ?? "utf-8", { fatal: true }).decode(bytes));
  } catch {
    const text = new TextDecoder("latin1").decode(bytes);
    const hasControls = /(?![\t\n\r])\p{Cc}/u.test(text);
    return utf16 || hasControls ? { name, bytes } : { ...fileOf(name, text), wasLatin1: true };
  }
}

export const isText = (file: TextFile | BinaryFile): file is TextFile => "doc" in file;

export const bytesOf = async (blob: Blob): Promise<Bytes> => new Uint8Array(await blob.arrayBuffer());

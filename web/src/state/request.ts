import { computed, type ReadonlySignal, signal } from "@preact/signals";
import type { Call } from "../api/call";
import { type Content, isBlank } from "../files/file";
import {
  applyWay,
  comparedVersion,
  kubernetesVersion,
  nodeMemory,
  podSecurity,
  steps,
  view,
  wantsRendered,
} from "./settings";
import { current, type FileSet, previous, shownFile } from "./workspace";

const retries = signal(0);

export function retry(): void {
  retries.value++;
}

/** Stays the same when only another file is shown, so that this asks for no new answer. */
function contentOf(set: ReadonlySignal<FileSet | undefined>): ReadonlySignal<Content> {
  const files = computed(() => set.value?.files);
  const folder = computed(() => set.value?.folder);
  return computed(() => ({ files: files.value ?? [], folder: folder.value }));
}

const currentContent = contentOf(current);
const previousContent = contentOf(previous);

export const charactersIn = ({ files }: Content) => files.reduce((sum, file) => sum + file.doc.length, 0);

/** The rendered objects of a large folder can be many times its size, so those come only once they are asked for. */
const withRendered = computed(() => {
  const content = currentContent.value;
  return content.folder !== undefined && (charactersIn(content) < 1_000_000 || wantsRendered.value);
});

/** The request that the text and the settings amount to. A retry makes it anew. */
export const call = computed((): Call => {
  void retries.value;
  const path = view.value;
  const version = { kubernetesVersion: kubernetesVersion.value };
  if (path === "/sanitize") {
    return { path, query: { ...version, steps: steps.value, diff: true }, current: { files: [shownFile.value] } };
  }
  const shared = { ...version, rendered: withRendered.value };
  switch (path) {
    case "/validate":
      return {
        path,
        query: {
          ...shared,
          kubernetesVersion: [kubernetesVersion.value, comparedVersion.value].filter(Boolean).join(),
          apply: applyWay.value,
          podSecurity: podSecurity.value,
        },
        current: currentContent.value,
        previous: isBlank(previousContent.value.files) ? undefined : previousContent.value,
      };
    case "/qos":
      return { path, query: { ...shared, nodeMemory: nodeMemory.value }, current: currentContent.value };
    case "/validate/vpa":
      return { path, query: shared, current: currentContent.value };
  }
});

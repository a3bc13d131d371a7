import { batch } from "@preact/signals";
import type { Path } from "../api/call";
import type { PodSecurityLevel } from "../api/types";
import exported from "../examples/export.yaml";
import mistakes from "../examples/mistakes.yaml";
import privileged from "../examples/pod-security.yaml";
import qos from "../examples/qos.yaml";
import vpa from "../examples/vpa.yaml";
import { showExample } from "./files";
import { tell } from "./notice";
import { podSecurity, view } from "./settings";

interface Example {
  title: string;
  text: string;
  path: Path;
  level?: PodSecurityLevel;
}

export const examples: [Example, ...Example[]] = [
  { title: "Mistakes", text: mistakes, path: "/validate" },
  { title: "Pod Security", text: privileged, path: "/validate", level: "baseline" },
  { title: "Burstable pod", text: qos, path: "/qos" },
  { title: "Capped VPA", text: vpa, path: "/validate/vpa" },
  { title: "Cluster export", text: exported, path: "/sanitize" },
];

export function loadExample({ text, path, level }: Example): void {
  batch(() => {
    view.value = path;
    if (path === "/validate") podSecurity.value = level;
    if (showExample(text)) tell("The example replaced your text. Undo in the editor brings it back.");
  });
}

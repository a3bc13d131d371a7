import type { Path } from "../api/call";
import type { PodSecurityLevel } from "../api/types";
import chart from "../examples/chart/Chart.yaml";
import deployment from "../examples/chart/templates/deployment.yaml";
import service from "../examples/chart/templates/service.yaml";
import values from "../examples/chart/values.yaml";
import prodValues from "../examples/chart/values-prod.yaml";
import exported from "../examples/export.yaml";
import mistakes from "../examples/mistakes.yaml";
import privileged from "../examples/pod-security.yaml";
import qos from "../examples/qos.yaml";
import vpa from "../examples/vpa.yaml";
import { fileOf } from "../files/file";
import { describe } from "./edits";
import { act } from "./history";
import { enforcedLevel, podSecurity, view } from "./settings";
import { current, type FileSet, isUsers, previous, put, scratch } from "./workspace";

interface Example {
  title: string;
  set: FileSet;
  path: Path;
  /** The Pod Security level to choose if none is enforced. */
  level?: PodSecurityLevel;
}

const oneFile = (text: string): FileSet => ({ files: [fileOf(scratch, text)], active: scratch });

const chartFiles: FileSet = {
  files: [
    fileOf("shop/Chart.yaml", chart),
    fileOf("shop/values.yaml", values),
    fileOf("shop/values-prod.yaml", prodValues),
    fileOf("shop/templates/deployment.yaml", deployment),
    fileOf("shop/templates/service.yaml", service),
  ],
  folder: { binaries: [], links: [], spare: [] },
  active: "shop/values-prod.yaml",
};

export const examples: [Example, ...Example[]] = [
  { title: "Mistakes", set: oneFile(mistakes), path: "/validate" },
  { title: "Helm chart", set: chartFiles, path: "/validate" },
  { title: "Pod Security", set: oneFile(privileged), path: "/validate", level: "baseline" },
  { title: "Burstable pod", set: oneFile(qos), path: "/qos" },
  { title: "Capped VPA", set: oneFile(vpa), path: "/validate/vpa" },
  { title: "Cluster export", set: oneFile(exported), path: "/sanitize" },
];

export function showFirstExample(): void {
  current.value = { ...examples[0].set, example: {} };
}

export function loadExample({ set, path, level }: Example): void {
  const before = current.value;
  const replaced = isUsers(before) ? before : before.example?.replaced;
  const raisesLevel = level && enforcedLevel.value === "privileged";
  const notes = [
    isUsers(before) && `The example replaced ${describe(before)}.`,
    previous.value && "The previous version was removed.",
    raisesLevel && `Pod Security is now ${level}.`,
  ];
  const load = () => {
    put("current", { ...set, example: { replaced } });
    previous.value = undefined;
    view.value = path;
    if (raisesLevel) podSecurity.value = level;
  };
  act("the example", load, notes.filter(Boolean).join(" "));
}

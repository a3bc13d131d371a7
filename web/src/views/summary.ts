import type { Path } from "../api/call";
import type { Report, Sanitized } from "../api/types";
import type { Answer } from "../state/answer";
import { count, sentence } from "./words";

export interface Summary {
  tone: "ok" | "error" | "warning" | "info" | "neutral";
  title: string;
  detail: string;
}

const say = (tone: Summary["tone"], title: string, detail: string): Summary => ({ tone, title, detail });

/** The headline of an answer, which is also what a screen reader announces. */
export function summarize({ call, outcome }: Answer): Summary {
  switch (outcome.kind) {
    case "report":
      return summarizeReport(call.path, outcome.report);
    case "sanitized":
      return summarizeSanitized(outcome.sanitized);
    case "empty":
      return say("neutral", "Nothing to check yet", "Paste YAML or JSON, drop files, or pick an example.");
    case "no-steps":
      return say("neutral", "No step is ticked", "Tick one to see what it would change.");
    case "unauthorized":
      return outcome.hadToken
        ? say("error", "The server refused that token", "Check it and try again.")
        : say("warning", "This server needs a token", "It is kept in memory until you close or reload this page.");
    case "busy":
      return say("warning", "The server is busy", sentence(outcome.detail));
    case "too-large":
      return say("error", "Too large for this server", sentence(outcome.detail));
    case "unreachable":
      return say("error", "Cannot reach the server", "Your text is still here. Is kubevet serve running?");
    case "refused":
      return say("error", "The server refused the request", sentence(outcome.detail));
  }
}

function summarizeReport(path: Path, { summary, results, kubernetesVersion }: Report): Summary {
  const { objects, valid, invalid, unreadable, skipped, errors, warnings } = summary;
  const tally = [
    errors && count(errors, "error"),
    warnings && count(warnings, "warning"),
    skipped && `${skipped.toLocaleString("en")} skipped`,
  ];
  const detail = (lead: string) => [lead, ...tally].filter(Boolean).join(" · ");
  if (invalid + unreadable > 0) {
    const title =
      path === "/qos" ? "Mend the errors to see the class" : `Kubernetes ${kubernetesVersion} would refuse this`;
    return say(
      "error",
      title,
      detail(`${(invalid + unreadable).toLocaleString("en")} of ${count(objects, "object")} not valid`),
    );
  }
  if (valid === 0) {
    const title =
      path === "/qos"
        ? "No Pod or workload here"
        : path === "/validate/vpa"
          ? "No VerticalPodAutoscaler here"
          : "Nothing was checked";
    return say("neutral", title, `${count(skipped, "object")} skipped`);
  }
  if (path === "/qos") {
    const classes = new Set(results.flatMap((result) => result.qosClass ?? []));
    return say("info", `QoS class: ${[...classes].join(", ")}`, detail(count(valid, "workload")));
  }
  const what = path === "/validate/vpa" ? "The VPA webhook" : `Kubernetes ${kubernetesVersion}`;
  const title = `${what} would accept ${skipped ? "what was checked" : "this"}`;
  return say(warnings ? "warning" : "ok", title, detail(`${count(valid, "object")} valid`));
}

function summarizeSanitized({ changes, errors }: Sanitized): Summary {
  if (errors.length > 0) {
    return say(
      "error",
      "Not everything could be cleaned",
      `${count(errors.length, "error")} · ${count(changes.length, "change")}`,
    );
  }
  return changes.length > 0
    ? say("ok", count(changes.length, "change"), "Comments, key order and quoting are kept.")
    : say("ok", "Already clean", "The ticked steps change nothing.");
}

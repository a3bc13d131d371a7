import type { Call } from "../api/call";
import type { Report, Result, Sanitized } from "../api/types";
import type { Answer } from "../state/answer";
import { versionsOf } from "../state/versions";
import { count, listed, sentence } from "../words";

export interface Summary {
  tone: "ok" | "error" | "warning" | "info" | "neutral";
  title: string;
  details: string[];
  /** The failure may not last, so another try is worth offering. */
  mayPass?: boolean;
}

const say = (tone: Summary["tone"], title: string, ...details: string[]): Summary => ({
  tone,
  title,
  details: details.filter(Boolean),
});

const outage = (tone: Summary["tone"], title: string, detail: string) => ({
  ...say(tone, title, detail),
  mayPass: true,
});

const tally = (...parts: (string | number | undefined)[]) => parts.filter(Boolean).join(" · ");

export const waiting = say("neutral", "Checking…", "This text has no verdict yet.");
export const noAnswerYet = outage("warning", "The server has not answered yet", "This text has not been checked.");

const noObjects = "There are only comments, separators, null or an empty List.";

/** The headline of an answer, which is also what a screen reader announces. */
export function summarize({ call, outcome }: Answer): Summary {
  switch (outcome.kind) {
    case "report":
      return summarizeReport(call, outcome.report);
    case "sanitized":
      return summarizeSanitized(outcome.sanitized);
    case "empty":
      return call.current.files.some(({ doc }) => doc.length > 0)
        ? say("neutral", "No objects to check", noObjects)
        : say("neutral", "Nothing to check yet", "Paste YAML or JSON, drop files or a folder, or pick an example.");
    case "no-steps":
      return say("neutral", "No step is ticked", "Tick one to see what it would change.");
    case "unauthorized":
      return outcome.hadToken
        ? say("error", "The server refused that token", "Check it and try again.")
        : say("warning", "This server needs a token", "It is kept in memory until you close or reload this page.");
    case "busy":
      return outage("warning", "The server is busy", sentence(outcome.detail));
    case "too-large":
      return say("error", "Too large for this server", sentence(outcome.detail));
    case "unreachable":
      return outage("error", "Cannot reach the server", "Your text is still here, and the page keeps trying.");
    case "silent":
      return outage("error", "The server does not answer", "This text has not been checked. The page keeps trying.");
    case "no-report":
      return outage(
        "error",
        "The answer is not a report",
        `It was HTTP ${outcome.status}. A proxy or a login page may be in the way.`,
      );
    case "refused":
      return outage("error", "This could not be checked", sentence(outcome.detail));
  }
}

/** QoS and VPA skip the other kinds as a matter of course. Any other skip may hide what they look for. */
export const isRelevant = ({ skip }: Result) => skip !== "other-kind";

function summarizeReport(call: Call, report: Report): Summary {
  const { objects, valid, invalid, unreadable, errors, warnings, units } = report.summary;
  const relevant = report.results.filter(isRelevant);
  const skipped = relevant.filter(({ status }) => status === "skipped").length;
  const counts = (lead: string) =>
    tally(
      units && count(units, "unit"),
      lead,
      errors && count(errors, "error"),
      warnings && count(warnings, "warning"),
      skipped && `${skipped.toLocaleString("en")} skipped`,
    );
  const context = call.path === "/validate" ? [howJudged(call, report), upgrade(report)].join(" ").trim() : "";

  if (objects === 0) {
    return say(
      "neutral",
      "No objects to check",
      call.current.folder ? "No file here is a Kubernetes manifest." : noObjects,
    );
  }
  if (invalid + unreadable > 0) {
    const failing = `${(invalid + unreadable).toLocaleString("en")} of ${count(relevant.length, "object")} not valid`;
    return say("error", refusal(call, report), counts(failing), context);
  }
  if (valid === 0) {
    const titles = { "/qos": "No Pod or workload here", "/validate/vpa": "No VerticalPodAutoscaler here" };
    const title = call.path === "/qos" || call.path === "/validate/vpa" ? titles[call.path] : "Nothing was checked";
    return say("neutral", title, `${count(objects, "object")} skipped`);
  }
  if (call.path === "/qos") {
    const classes = new Set(report.results.flatMap((result) => result.qosClass ?? []));
    return say("info", `QoS class: ${[...classes].join(", ")}`, counts(count(valid, "workload")));
  }
  const detail = counts(`${count(valid, "object")} valid`);
  if (!report.passed) return say("error", "This does not pass the folder’s settings", detail, report.failure ?? "");
  const judge = call.path === "/validate/vpa" ? "The VPA webhook" : kubernetes(versionsOf(report));
  const title = `${judge} would accept ${skipped ? "what was checked" : subject(report)}`;
  return say(warnings || skipped ? "warning" : "ok", title, detail, context);
}

const kubernetes = (versions: readonly string[]) => `Kubernetes ${listed(versions)}`;

const subject = ({ results }: Report) => (results.some(({ update }) => update) ? "this update" : "this");

function refusal({ path }: Call, report: Report): string {
  if (path === "/qos") return "Mend the errors to see the class";
  const failing = report.results.filter(({ errors }) => errors.length > 0);
  if (failing.length > 0 && failing.every(({ unit, status }) => unit && status === "unreadable"))
    return "This does not render";
  const refusing = report.versions?.filter(({ summary }) => summary.invalid + summary.unreadable > 0);
  const versions = refusing?.map(({ kubernetesVersion }) => kubernetesVersion) ?? versionsOf(report, failing);
  return `${kubernetes(versions)} would refuse ${subject(report)}`;
}

function howJudged({ previous }: Call, { results }: Report): string {
  const judged = results.filter(({ status }) => status === "valid" || status === "invalid");
  const updates = judged.filter(({ update }) => update).length;
  const creates = judged.length - updates;
  if (judged.length === 0) return "";
  if (creates === 0) return "Judged as an update.";
  if (updates > 0) return `Judged as ${count(updates, "update")} and ${count(creates, "create")}.`;
  return previous
    ? "Judged as a create: the previous version has no valid object of that kind and name."
    : "Judged as a create.";
}

function upgrade({ versions = [] }: Report): string {
  const [oldest, ...newer] = versions;
  const sentences = newer.map(({ kubernetesVersion, breaks }) => {
    const broken = breaks > 0 ? count(breaks, "object") : "nothing";
    return `An upgrade from ${oldest?.kubernetesVersion} to ${kubernetesVersion} breaks ${broken}.`;
  });
  return sentences.join(" ");
}

function summarizeSanitized({ objects, changes, errors, warnings, skipped }: Sanitized): Summary {
  const changed = count(changes.length, "change");
  const notLookedAt = skipped.length && `${count(skipped.length, "document")} not looked at`;
  const toCheck = warnings.length && count(warnings.length, "warning");
  if (errors.length > 0) {
    return say(
      "error",
      "Not everything could be cleaned",
      tally(count(errors.length, "error"), changed, toCheck, notLookedAt),
    );
  }
  if (objects === 0) return say("warning", "Nothing was looked at", "No document here could be taken as a manifest.");
  if (toCheck || notLookedAt) {
    const title = changes.length > 0 ? `${changed}, with more to check` : "No changes, but more to check";
    return say("warning", title, tally(`${count(objects, "object")} looked at`, toCheck, notLookedAt));
  }
  return changes.length > 0
    ? say("ok", changed, "Comments, key order and quoting are kept.")
    : say("ok", "Already clean", `The ticked steps change nothing in ${count(objects, "object")}.`);
}

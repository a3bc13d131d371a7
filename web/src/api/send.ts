import { type Call, encode } from "./call";
import { isProblem, isReport, isSanitized } from "./shapes";
import type { Report, Sanitized } from "./types";

export type Outcome =
  | { kind: "report"; report: Report }
  | { kind: "sanitized"; sanitized: Sanitized }
  | { kind: "empty" | "no-steps" | "unreachable" | "silent" }
  | { kind: "no-report"; status: number }
  | { kind: "unauthorized"; hadToken: boolean }
  | { kind: "busy"; detail: string; retryAfter: number }
  | { kind: "too-large" | "refused"; detail: string };

interface Options {
  token: string;
  maxBodyBytes: number | undefined;
  /** In milliseconds. */
  timeout: number;
  stop: AbortSignal;
}

/** Never rejects: each way to fail is an outcome. */
export async function send(call: Call, { token, maxBodyBytes, timeout, stop }: Options): Promise<Outcome> {
  const { url, contentType, body: pieces } = encode(call);
  const body = new Blob(pieces);
  // A server that refuses an upload midway looks to a browser like one that is down.
  if (maxBodyBytes && body.size > maxBodyBytes) {
    const detail = `it is ${body.size.toLocaleString("en")} bytes, and the limit is ${maxBodyBytes.toLocaleString("en")}`;
    return { kind: "too-large", detail };
  }
  url.searchParams.set("wording", "page");
  const headers = { "Content-Type": contentType, ...(token && { Authorization: `Bearer ${token}` }) };

  const request = new AbortController();
  const abort = () => request.abort();
  const timer = setTimeout(abort, timeout);
  stop.addEventListener("abort", abort);
  try {
    const response = await fetch(url, { method: "POST", headers, body, signal: request.signal });
    return outcomeOf(call, response, parse(await response.text()), token !== "");
  } catch {
    return { kind: request.signal.aborted ? "silent" : "unreachable" };
  } finally {
    clearTimeout(timer);
    stop.removeEventListener("abort", abort);
  }
}

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function outcomeOf({ path }: Call, { status, headers }: Response, answer: unknown, hadToken: boolean): Outcome {
  // A proxy's own errors are not JSON.
  const detail = isProblem(answer) ? answer.detail : `the answer was HTTP ${status}`;
  switch (status) {
    case 200:
    case 422:
      if (path === "/sanitize" && isSanitized(answer)) return { kind: "sanitized", sanitized: answer };
      if (path !== "/sanitize" && isReport(answer)) return { kind: "report", report: answer };
      return { kind: "no-report", status };
    case 401:
      return { kind: "unauthorized", hadToken };
    case 413:
      return { kind: "too-large", detail };
    case 429:
    case 503:
      return { kind: "busy", detail, retryAfter: Math.max(Number(headers.get("Retry-After")) || 1, 1) };
    case 502:
    case 504:
      return { kind: "unreachable" };
    default:
      return isProblem(answer) ? { kind: "refused", detail } : { kind: "no-report", status };
  }
}

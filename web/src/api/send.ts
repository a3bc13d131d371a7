import { type Call, encode } from "./call";
import type { Problem, Report, Sanitized } from "./types";

export type Outcome =
  | { kind: "report"; report: Report }
  | { kind: "sanitized"; sanitized: Sanitized }
  | { kind: "empty" | "no-steps" | "unreachable" }
  | { kind: "unauthorized"; hadToken: boolean }
  | { kind: "busy"; detail: string; retryAfter: number }
  | { kind: "too-large" | "refused"; detail: string };

interface Options {
  token: string;
  maxBodyBytes: number | undefined;
  signal: AbortSignal;
}

/** Never rejects: each way to fail is an outcome. */
export async function send(call: Call, { token, maxBodyBytes, signal }: Options): Promise<Outcome> {
  const wire = encode(call);
  const body = new TextEncoder().encode(wire.body);
  // A server that refuses an upload midway looks to a browser like one that is down.
  if (maxBodyBytes && body.length > maxBodyBytes) {
    const detail = `it is ${body.length.toLocaleString("en")} bytes, and the limit is ${maxBodyBytes.toLocaleString("en")}`;
    return { kind: "too-large", detail };
  }
  const headers = { "Content-Type": wire.contentType, ...(token && { Authorization: `Bearer ${token}` }) };
  try {
    const response = await fetch(wire.url, { method: "POST", headers, body, signal });
    if (!response.ok && response.status !== 422) return await failure(response, token !== "");
    const answer = await response.json();
    return call.path === "/sanitize" ? { kind: "sanitized", sanitized: answer } : { kind: "report", report: answer };
  } catch {
    return { kind: "unreachable" };
  }
}

async function failure(response: Response, hadToken: boolean): Promise<Outcome> {
  // A proxy's own errors are not JSON.
  const problem: Partial<Problem> = await response.json().catch(() => ({}));
  const detail = problem.detail ?? `the answer was HTTP ${response.status}`;
  switch (response.status) {
    case 401:
      return { kind: "unauthorized", hadToken };
    case 413:
      return { kind: "too-large", detail };
    case 429:
    case 503:
      return { kind: "busy", detail, retryAfter: Number(response.headers.get("Retry-After")) || 1 };
    case 502:
    case 504:
      return { kind: "unreachable" };
    default:
      return { kind: "refused", detail };
  }
}

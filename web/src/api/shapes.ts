// A proxy or a login page can answer 200 too, so an answer is looked at before it is believed.
import type { Report, Sanitized, Version } from "./types";

type Check = (value: unknown) => boolean;

const text: Check = (value) => typeof value === "string";
const number: Check = (value) => typeof value === "number";
const listOf = (check: Check) => (value: unknown) => Array.isArray(value) && value.every(check);

function shape<T>(checks: { [Key in keyof T]?: Check }): (value: unknown) => value is T {
  const all = Object.entries<Check | undefined>(checks);
  return (value): value is T =>
    value instanceof Object && all.every(([key, check]) => check?.(Reflect.get(value, key)));
}

const findings = listOf(shape({ message: text, source: text, line: number, column: number, endColumn: number }));

export const isReport = shape<Report>({
  kubernetesVersion: text,
  summary: shape({ objects: number, valid: number, invalid: number, unreadable: number, skipped: number }),
  results: listOf(shape({ source: text, status: text, errors: findings, warnings: findings })),
});

export const isSanitized = shape<Sanitized>({
  manifest: text,
  objects: number,
  changes: listOf(shape({ line: number })),
  skipped: listOf(shape({ reason: text })),
  errors: findings,
  warnings: findings,
});

export const isVersion = shape<Version>({
  kubernetesVersion: text,
  kubernetesVersions: listOf(text),
  maxBodyBytes: number,
});

export const isProblem = shape<{ detail: string }>({ detail: text });

/** A value's place on a scale from zero to top, as a CSS length. */
export function percent(value: number, top: number): string {
  return `${top > 0 ? Math.min(Math.max(value / top, 0), 1) * 100 : 0}%`;
}

/** Up to five round numbers, evenly spaced from zero. The last is the first that reaches the value. */
export function ticksUpTo(value: number): number[] {
  if (!(value > 0)) return [0, 1];
  const mostSteps = 4;
  const magnitude = 10 ** Math.floor(Math.log10(value / mostSteps));
  const step = magnitude * ([1, 2, 2.5, 5].find((factor) => factor * magnitude * mostSteps >= value) ?? 10);
  return Array.from({ length: Math.ceil(value / step) + 1 }, (_, at) => at * step);
}

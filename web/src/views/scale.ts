/** A value's place on a scale from zero to top, as a CSS length. */
export function percent(value: number, top: number): string {
  return `${top > 0 ? Math.min(Math.max(value / top, 0), 1) * 100 : 0}%`;
}

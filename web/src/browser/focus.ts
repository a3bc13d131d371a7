/**
 * Keeps the keyboard's place when the control that has the focus is removed, as "Try again" is once it has worked.
 * The focus goes to the control's nearest region that remains, or to the element that the region names.
 */
export function keepFocus(): void {
  let focused: Element | undefined;
  let regions: HTMLElement[] = [];
  addEventListener("focusin", () => {
    focused = document.activeElement ?? undefined;
    regions = [...document.querySelectorAll<HTMLElement>("[data-focus-falls-to]")].filter((region) =>
      region.contains(focused ?? null),
    );
  });
  new MutationObserver(() => {
    if (!focused || focused.isConnected || document.activeElement !== document.body) return;
    const region = regions.findLast((candidate) => candidate.isConnected);
    region?.querySelector<HTMLElement>(region.dataset.focusFallsTo ?? "")?.focus({ preventScroll: true });
  }).observe(document.body, { childList: true, subtree: true });
}

import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

interface Props<T> {
  items: readonly T[];
  size: number;
  /** Draws one element, with a child for each item. */
  children: (shown: readonly T[]) => ComponentChildren;
}

/** Draws only the start of a long list, so that a large paste stays smooth. */
export function Paged<T>({ items, size, children }: Props<T>) {
  const [limit, setLimit] = useState(size);
  const host = useRef<HTMLDivElement>(null);
  const growth = 3;
  // The button moves out of sight, or goes, so the focus goes on to the first item that it has added.
  useLayoutEffect(() => {
    const added = limit > size ? host.current?.firstElementChild?.children[limit / growth] : undefined;
    if (!(added instanceof HTMLElement)) return;
    added.tabIndex = -1;
    added.focus();
  }, [limit]);
  return (
    <div class="paged" ref={host}>
      {children(items.slice(0, limit))}
      {items.length > limit && (
        <button type="button" class="more" onClick={() => setLimit(limit * growth)}>
          Show more ({(items.length - limit).toLocaleString("en")} left)
        </button>
      )}
    </div>
  );
}

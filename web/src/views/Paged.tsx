import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";

interface Props<T> {
  items: readonly T[];
  size: number;
  children: (shown: readonly T[]) => ComponentChildren;
}

/** Draws only the start of a long list, so that a large paste stays smooth. */
export function Paged<T>({ items, size, children }: Props<T>) {
  const [limit, setLimit] = useState(size);
  return (
    <>
      {children(items.slice(0, limit))}
      {items.length > limit && (
        <button type="button" class="more" onClick={() => setLimit(limit * 3)}>
          Show more ({(items.length - limit).toLocaleString("en")} left)
        </button>
      )}
    </>
  );
}

/** For a button that gives way to another of its kind, which the second click of a double click would hit. */
export function onFirstClick(action: () => void): (event: MouseEvent) => void {
  return (event) => {
    if (event.detail <= 1) action();
  };
}

import { useLayoutEffect, useRef } from "preact/hooks";
import { onFirstClick } from "../browser/click";
import { editor } from "../editor/editor";
import { close } from "../state/edits";
import { view } from "../state/settings";
import { chosenSide, previous, type Side, show, shownFile, shownSet, side } from "../state/workspace";
import { Segments } from "../views/Segments";
import { SeverityDot, treeIsOpen } from "./FileTree";
import { Icon } from "./Icon";

const sides: Side[] = ["previous", "current"];

/** The tabs of loose files or the path in a folder, and the choice of side. */
export function FileBar() {
  return (
    <div class="bar file-bar">
      {shownSet.value.folder ? <Path /> : <Tabs />}
      {previous.value && view.value === "/validate" && (
        <Segments
          name="side"
          label="Version on show"
          all={sides}
          value={side.value}
          onChange={(to) => (chosenSide.value = to)}
        />
      )}
    </div>
  );
}

function Path() {
  const file = shownFile.value;
  return (
    <>
      <button
        type="button"
        id="toggle-tree"
        aria-expanded={treeIsOpen}
        onClick={() => (treeIsOpen.value = !treeIsOpen.value)}
      >
        Tree
      </button>
      <p class="path" title={file.name}>
        <bdi>{file.name}</bdi>
      </p>
    </>
  );
}

function closeFile(name: string) {
  close(name);
  editor.focus();
}

function Tabs() {
  const { files, active } = shownSet.value;
  const list = useRef<HTMLUListElement>(null);
  // A tab grows when it gets a dot, and the list shrinks when the choice of side appears.
  useLayoutEffect(() => {
    const [strip, tab] = [list.current, list.current?.querySelector("[aria-current=true]")?.closest("li")];
    if (!strip || !tab) return undefined;
    // Not scrollIntoView, which would move the page too.
    const reveal = () => {
      const least = tab.offsetLeft + tab.offsetWidth - strip.clientWidth;
      strip.scrollLeft = Math.min(Math.max(strip.scrollLeft, least), tab.offsetLeft);
    };
    const observer = new ResizeObserver(reveal);
    for (const element of [strip, ...strip.children]) observer.observe(element);
    return () => observer.disconnect();
  }, [active, files.length]);
  return (
    <ul class="files" aria-label="Open files" ref={list}>
      {files.map((file) => (
        <li key={file.name}>
          <button
            type="button"
            class="tab"
            title={file.name}
            aria-current={file.name === active}
            onClick={() => show(side.value, file.name)}
          >
            <span class="file-name">{file.name}</span>
            {files.length > 1 && <SeverityDot path={file.name} />}
          </button>
          {files.length > 1 && (
            <button
              type="button"
              class="quiet"
              aria-label={`Close ${file.name}`}
              onClick={onFirstClick(() => closeFile(file.name))}
            >
              <Icon name="close" />
            </button>
          )}
        </li>
      ))}
    </ul>
  );
}

import type { Path } from "../api/call";
import { view } from "../state/settings";

const tabs: { path: Path; id: string; title: string }[] = [
  { path: "/validate", id: "tab-validate", title: "Validate" },
  { path: "/qos", id: "tab-qos", title: "QoS" },
  { path: "/validate/vpa", id: "tab-vpa", title: "VPA" },
  { path: "/sanitize", id: "tab-sanitize", title: "Sanitize" },
];

export const tabID = (path: Path) => tabs.find((tab) => tab.path === path)?.id;

function moveByKey(event: KeyboardEvent) {
  const at = tabs.findIndex((tab) => tab.path === view.value);
  const to = { ArrowLeft: at - 1, ArrowRight: (at + 1) % tabs.length, Home: 0, End: -1 }[event.key];
  const tab = to === undefined ? undefined : tabs.at(to);
  if (!tab) return;
  event.preventDefault();
  view.value = tab.path;
  document.getElementById(tab.id)?.focus();
}

export function ViewTabs() {
  return (
    <div class="tabs" role="tablist" aria-label="View" onKeyDown={moveByKey}>
      {tabs.map(({ path, id, title }) => (
        <button
          key={id}
          id={id}
          type="button"
          class="tab"
          role="tab"
          aria-controls="view"
          aria-selected={path === view.value}
          tabIndex={path === view.value ? 0 : -1}
          onClick={() => (view.value = path)}
        >
          {title}
        </button>
      ))}
    </div>
  );
}

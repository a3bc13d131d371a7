import { toggleTheme } from "../browser/theme";
import { server } from "../state/server";
import { byAge, judged } from "../state/versions";
import { Icon } from "./Icon";

export function Masthead() {
  const build = server.value;
  const { versions, isComparison } = judged.value;
  return (
    <header class="masthead">
      <h1 class="brand">
        <img src="assets/icon.svg" alt="" />
        kubevet
      </h1>
      {versions.length > 0 && (
        <span
          class="target"
          title={build && `kubevet ${build.version}, with the code of Kubernetes ${build.kubernetesLibrary}`}
        >
          Kubernetes {versions.toSorted(byAge).join(isComparison ? " → " : ", ")}
        </span>
      )}
      <p class="tagline">The API server’s own verdict, with no cluster</p>
      <nav aria-label="Site">
        {/* A new tab, since leaving this one loses the text. */}
        <a href="docs" target="_blank" rel="noopener">
          API
        </a>
        <button type="button" class="quiet" aria-label="Switch between light and dark" onClick={toggleTheme}>
          <Icon name="theme" />
        </button>
      </nav>
    </header>
  );
}

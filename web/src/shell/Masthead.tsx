import { toggleTheme } from "../browser/theme";
import { version } from "../state/server";
import { Icon } from "./Icon";

export function Masthead() {
  const server = version.value;
  return (
    <header class="masthead">
      <h1 class="brand">
        <img src="assets/icon.svg" alt="" />
        kubevet
      </h1>
      {server && (
        <span
          class="target"
          title={`kubevet ${server.version}, with the code of Kubernetes ${server.kubernetesLibrary}`}
        >
          Kubernetes {server.kubernetesVersion}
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

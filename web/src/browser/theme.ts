// The chosen theme is the only thing that the page stores.
const key = "kubevet-theme";
const system = matchMedia("(prefers-color-scheme: dark)");
const systemTheme = () => (system.matches ? "dark" : "light");

function apply(theme: string): void {
  document.documentElement.dataset.theme = theme;
  // Swagger UI's name for it.
  document.documentElement.classList.toggle("dark-mode", theme === "dark");
}

function stored(): string | null {
  try {
    return localStorage.getItem(key);
  } catch {
    return null;
  }
}

export function followTheme(): void {
  const update = () => apply(stored() ?? systemTheme());
  system.addEventListener("change", update);
  addEventListener("storage", update);
  update();
}

export function toggleTheme(): void {
  const theme = document.documentElement.dataset.theme === "dark" ? "light" : "dark";
  apply(theme);
  try {
    if (theme === systemTheme()) localStorage.removeItem(key);
    else localStorage.setItem(key, theme);
  } catch {
    // With storage blocked, the choice lasts for this visit.
  }
}

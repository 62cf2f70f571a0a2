// Light or dark. The system decides until the button is pressed.
"use strict";
{
  const KEY = "tabletop-arena-theme";
  const root = document.documentElement;
  // Some browsers refuse storage to a page that was opened from disk.
  const withStorage = (use) => {
    try {
      return use(localStorage);
    } catch {
      return null;
    }
  };
  const stored = withStorage((storage) => storage.getItem(KEY));
  if (stored) root.dataset.theme = stored;

  document.addEventListener("click", (event) => {
    if (!event.target.closest(".theme")) return;
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    root.dataset.theme = (root.dataset.theme ?? system) === "dark" ? "light" : "dark";
    withStorage((storage) => storage.setItem(KEY, root.dataset.theme));
  });
}

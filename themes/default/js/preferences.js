/* global findAll, remember */
/* exported startThemeButton, startLanguageSwitch */

const THEMES = ["auto", "light", "dark"];

/**
 * base.html applies the stored choice before the first paint; this button changes it.
 * @param {HTMLElement} button
 */
function startThemeButton(button) {
  const root = document.documentElement;
  const current = () => root.dataset.theme ?? "auto";
  const describe = () => (button.title = button.ariaLabel = button.dataset[current()] ?? "");
  button.addEventListener("click", () => {
    root.dataset.theme = THEMES[(THEMES.indexOf(current()) + 1) % THEMES.length];
    remember("theme", current());
    describe();
  });
  describe();
}

/**
 * Keeps the filters and the place on the page, and remembers the language for the front page.
 * @param {HTMLElement} menu
 */
function startLanguageSwitch(menu) {
  for (const link of findAll(menu, "a")) {
    if (!(link instanceof HTMLAnchorElement)) continue;
    link.addEventListener("click", () => {
      link.search = location.search;
      link.hash = location.hash;
      remember("language", link.hreflang);
    });
  }
}

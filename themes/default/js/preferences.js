/* global findAll, recall, remember */
/* exported startThemeButton, startLanguageSwitch */

const THEMES = ["auto", "light", "dark"];
/** A translation's headings have other ids, so this parameter says which of how many is meant. */
const HEADING = "heading";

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
  // Going back may bring a page out of memory as it was left.
  addEventListener("pageshow", () => {
    root.dataset.theme = recall("theme") ?? current();
    describe();
  });
  describe();
}

/**
 * Keeps the filters and the place on the page, and remembers the language for the front page.
 * @param {HTMLElement} menu
 */
function startLanguageSwitch(menu) {
  const headings = findAll(document, ".prose :is(h2, h3, h4, h5, h6)[id]");
  goToHeading(headings);
  for (const link of findAll(menu, "a")) {
    if (!(link instanceof HTMLAnchorElement)) continue;
    const aim = () => {
      const query = new URLSearchParams(location.search);
      const place = headings.findIndex((heading) => `#${encodeURI(heading.id)}` === location.hash);
      if (place >= 0) query.set(HEADING, `${place}-${headings.length}`);
      link.search = String(query);
      link.hash = location.hash;
    };
    // A middle click and the context menu follow the link without a click.
    for (const type of ["pointerdown", "focus", "click"]) link.addEventListener(type, aim);
    for (const type of ["click", "auxclick"])
      link.addEventListener(type, () => remember("language", link.hreflang));
  }
}

/** @param {HTMLElement[]} headings */
function goToHeading(headings) {
  const address = new URL(location.href);
  const [place, count] = address.searchParams.get(HEADING)?.split("-").map(Number) ?? [];
  if (place === undefined) return;
  address.searchParams.delete(HEADING);
  const heading =
    count === headings.length && !document.querySelector(":target") && headings[place];
  if (heading) address.hash = heading.id;
  history.replaceState(history.state, "", address);
  if (heading) heading.scrollIntoView();
}

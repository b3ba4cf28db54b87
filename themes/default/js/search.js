/* global element, findOne, findAll, fold, highlighted, loadIndex, markOnArrival, matchQuality, rankPages,
   rankSections, snippet */
/* exported startSearch */

const PAGES_SHOWN = 20;

/** @param {HTMLElement} dialog */
function startSearch(dialog) {
  if (!(dialog instanceof HTMLDialogElement)) return;
  const input = findOne(dialog, "input", HTMLInputElement);
  const list = findOne(dialog, "[role=listbox]", HTMLElement);
  const status = findOne(dialog, "[role=status]", HTMLElement);
  const { more = "", none = "", found = "", failed = "" } = dialog.dataset;
  const hint = status.textContent;
  const moreButton = element("button", { type: "button", class: "button", hidden: "" }, more);
  let selected = 0;
  /** Its `pages` are those that are not shown yet. @type {Ranking} */
  let ranking = { terms: [], rarities: [], pages: [] };
  let updating = Promise.resolve();
  let latest = 0;

  /**
   * Shows the sections of the next pages of `from` after those that are `kept`.
   * @param {Ranking} from
   * @param {Element[]} kept
   */
  const show = async (from, kept) => {
    const turn = ++latest;
    const results = await rankSections(from.pages.slice(0, PAGES_SHOWN), from);
    if (turn !== latest) return;
    ranking = { ...from, pages: from.pages.slice(PAGES_SHOWN) };
    list.replaceChildren(
      ...kept,
      ...results.map((it, at) => result(it, kept.length + at, from.terms)),
    );
    moreButton.hidden = ranking.pages.length === 0;
    select(kept.length);
    const count = list.children.length + ranking.pages.length;
    if (from.terms.length === 0) status.textContent = hint;
    else
      status.textContent =
        count > 0 ? `${found} ${count.toLocaleString(document.documentElement.lang)}` : none;
  };

  const showMore = () => (updating = updating.then(() => show(ranking, [...list.children])));

  const open = () => {
    if (!dialog.open) dialog.showModal();
    input.select();
    updating = update();
  };

  /** @param {number} number */
  const select = (number) => {
    const options = [...list.children];
    selected = options.length > 0 ? (number + options.length) % options.length : 0;
    options.forEach((option, each) =>
      option.setAttribute("aria-selected", String(each === selected)),
    );
    options[selected]?.scrollIntoView({ block: "nearest" });
    input.setAttribute("aria-activedescendant", options[selected]?.id ?? "");
    input.setAttribute("aria-expanded", String(options.length > 0));
    list.hidden = options.length === 0;
  };

  const update = async () => {
    const query = input.value;
    const index = await loadIndex().catch(() => undefined);
    if (query !== input.value) return;
    await show(index ? rankPages(query, index) : { terms: [], rarities: [], pages: [] }, []);
    if (!index) status.textContent = failed;
  };

  status.before(moreButton);
  moreButton.addEventListener("click", () => {
    void showMore();
    input.focus();
  });
  input.addEventListener("input", () => (updating = update()));
  input.addEventListener("keydown", (event) => {
    if (event.isComposing) return;
    const isAtEnd = selected === list.children.length - 1 && !moreButton.hidden;
    if (event.key === "ArrowDown" && isAtEnd) void showMore();
    else if (event.key === "ArrowDown") select(selected + 1);
    else if (event.key === "ArrowUp") select(selected - 1);
    else if (event.key === "Enter") void updating.then(() => findAll(list, "a")[selected]?.click());
    else return;
    event.preventDefault();
  });
  dialog.addEventListener("click", ({ target }) => target === dialog && dialog.close());
  for (const button of findAll(document, ".search-button")) button.addEventListener("click", open);
  document.addEventListener("keydown", (event) => {
    const isTyping =
      event.target instanceof Element &&
      event.target.matches("input:not([type=checkbox]), select, textarea");
    const withModifier = event.ctrlKey || event.metaKey;
    if (withModifier ? event.key.toLowerCase() !== "k" : event.key !== "/" || isTyping) return;
    event.preventDefault();
    open();
  });
}

/**
 * @param {Result} hit
 * @param {number} number
 * @param {Term[]} terms
 * @returns {HTMLElement}
 */
function result({ entry: [path, title, name, kind], section, marks }, number, terms) {
  const marked = (/** @type {string} */ text) =>
    highlighted(text, (word) => terms.some((term) => matchQuality(fold(word), term) > 0));
  const { heading, id, text } = section;
  const link = element(
    "a",
    {
      class: "result",
      id: `k:result-${number}`,
      role: "option",
      tabindex: "-1",
      href: document.body.dataset.home + path + (heading && `#${encodeURIComponent(id)}`),
    },
    element(
      "strong",
      {},
      heading && element("span", { class: "page" }, ...marked(title), " › "),
      ...marked(heading || title),
    ),
    element("span", { class: "badge" }, kind),
    name === title || heading ? "" : element("span", { class: "name" }, ...marked(name)),
    element("span", { class: "snippet" }, ...marked(snippet(text, terms))),
  );
  markOnArrival(link, marks);
  return link;
}

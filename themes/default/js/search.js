/* global element, findOne, findAll, highlighted, loadData, loadIndex, parseQuery, rank, snippet */
/* exported startSearch */

const RESULTS_SHOWN = 20;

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
  /** @type {{entries: Entry[], terms: Term[]}} */
  let results = { entries: [], terms: [] };
  let updating = Promise.resolve();

  const showMore = () => {
    const { entries, terms } = results;
    const shown = list.children.length;
    list.append(
      ...entries
        .slice(shown, shown + RESULTS_SHOWN)
        .map((entry, at) => result(entry, shown + at, terms)),
    );
    moreButton.hidden = list.children.length === entries.length;
  };

  const open = () => {
    if (!dialog.open) dialog.showModal();
    input.select();
    updating = update();
  };

  /** @param {number} number */
  const select = (number) => {
    if (number === list.children.length) showMore();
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
    const terms = parseQuery(query);
    const entries = rank(query, index ?? [], terms);
    results = { entries, terms };
    list.replaceChildren();
    select(0);
    const count = entries.length.toLocaleString(document.documentElement.lang);
    if (!index) status.textContent = failed;
    else if (terms.length === 0) status.textContent = hint;
    else status.textContent = entries.length > 0 ? `${found} ${count}` : none;
  };

  status.before(moreButton);
  moreButton.addEventListener("click", () => {
    select(list.children.length);
    input.focus();
  });
  input.addEventListener("input", () => (updating = update()));
  input.addEventListener("keydown", (event) => {
    if (event.isComposing) return;
    if (event.key === "ArrowDown") select(selected + 1);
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
 * A result is shown at once; its snippet follows when the text has loaded.
 * @param {Entry} entry
 * @param {number} number
 * @param {Term[]} terms
 * @returns {HTMLElement}
 */
function result([path, title, name, kind, textFile], number, terms) {
  const passage = element("span", { class: "snippet" });
  /** @type {Promise<Record<string, string>>} */ (loadData(`text-${textFile}`)).then(
    (texts) => passage.append(...highlighted(snippet(texts[path] ?? "", terms), terms)),
    () => passage.remove(),
  );
  return element(
    "a",
    {
      class: "result",
      id: `k:result-${number}`,
      role: "option",
      tabindex: "-1",
      href: document.body.dataset.home + path,
    },
    element("strong", {}, ...highlighted(title, terms)),
    element("span", { class: "badge" }, kind),
    name === title ? "" : element("span", { class: "name" }, ...highlighted(name, terms)),
    passage,
  );
}

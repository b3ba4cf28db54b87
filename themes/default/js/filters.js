/* global WORD, element, findOne, findAll, fold, loadData, loadPage, matchQuality, parseQuery, readGrammar, reloadData */
/* exported startFilters */

/**
 * What is known of every card of a list, on whichever page it stands. `facets` holds the
 * `name=value` pairs of the controls that the card matches.
 * @typedef {[text: string, facets: string[], tokens: number, carriers: number]} CardFacts
 * @typedef {{perPage: number, pages: string[], grammar: Record<string, string>, cards: CardFacts[]}} ListFacts
 */

/**
 * The positions of the cards that `wanted` selects, in the order that it asks for.
 * @param {ListFacts} facts
 * @param {string[][]} texts The folded words of each card.
 * @param {URLSearchParams} wanted
 * @returns {number[]}
 */
function selectCards({ cards, grammar }, texts, wanted) {
  const bestMatch = (/** @type {Term} */ term) =>
    [...new Set(texts.flat())].reduce((best, word) => Math.max(best, matchQuality(word, term)), 0);
  const terms = parseQuery(wanted.get("q") ?? "", readGrammar(grammar), bestMatch);
  const facets = [...wanted]
    .filter(([name]) => name !== "q" && name !== "sort")
    .map((pair) => pair.join("="));
  const positions = [...cards.keys()].filter(
    (at) =>
      facets.every((facet) => cards[at][1].includes(facet)) &&
      terms.every((term) => texts[at].some((word) => matchQuality(word, term) > 0)),
  );
  if (wanted.get("sort") === "tokens") positions.sort((a, b) => cards[b][2] - cards[a][2]);
  if (wanted.get("sort") === "carriers") positions.sort((a, b) => cards[b][3] - cards[a][3]);
  return positions;
}

/** @param {HTMLElement} form */
function startFilters(form) {
  if (!(form instanceof HTMLFormElement)) return;
  const grid = findOne(document, ".cards", HTMLElement);
  const more = findOne(document, ".more", HTMLElement);
  const empty = findOne(document, ".no-cards", HTMLElement);
  const count = findOne(form, "output", HTMLElement);
  const reset = findOne(form, "[type=reset]", HTMLElement);
  const unfiltered = { cards: [...grid.children], count: count.textContent };
  const unfold = findOne(form, ".unfold", HTMLElement);
  const { list = "", of = "", failed = "" } = form.dataset;
  const noMatches = empty.textContent;
  /** @type {WeakMap<ListFacts, string[][]>} */
  const texts = new WeakMap();
  /** The parts of the list that are known to belong to the facts at hand. @type {Set<number>} */
  const checked = new Set();
  // Going back and reloading keep the state of the page's entry in the history.
  let pagesShown = Number(history.state?.pagesShown ?? 1);
  let latest = 0;

  const update = () => {
    const turn = ++latest;
    return show(turn).catch(() => {
      if (turn !== latest) return;
      grid.replaceChildren();
      [empty.textContent, empty.hidden, more.hidden, count.textContent] = [failed, false, true, ""];
    });
  };

  /** @type {(turn: number) => Promise<void>} */
  const show = async (turn) => {
    empty.textContent = noMatches;
    const chosen = [...new FormData(form)].map(([name, value]) => [name, String(value)]);
    const wanted = new URLSearchParams(chosen.filter(([, value]) => value !== ""));
    const isFiltered = wanted.size > 0;
    history.replaceState(
      { ...history.state, pagesShown },
      "",
      isFiltered ? `?${wanted}` : location.pathname,
    );
    for (const label of findAll(form, "label"))
      label.classList.toggle(
        "active",
        wanted.has(label.querySelector("[name]")?.getAttribute("name") ?? ""),
      );
    for (const pager of findAll(document, ".pager")) pager.hidden = isFiltered;
    reset.hidden = !isFiltered;
    if (!isFiltered) {
      grid.replaceChildren(...unfiltered.cards);
      count.textContent = unfiltered.count;
      more.hidden = empty.hidden = true;
      return;
    }
    const facts = /** @type {ListFacts} */ (await loadData(list));
    const { cards, perPage } = facts;
    const words = texts.get(facts) ?? cards.map(([text]) => fold(text).match(WORD) ?? []);
    texts.set(facts, words);
    const positions = selectCards(facts, words, wanted);
    const shown = positions.slice(0, pagesShown * perPage);
    const parts = [...new Set(shown.map((at) => Math.floor(at / perPage)))];
    const cardsIn = async (/** @type {number} */ part) =>
      findAll(await loadPage(facts.pages[part]), ".cards > *");
    const loading = Promise.all(
      shown.map(async (at) => (await cardsIn(Math.floor(at / perPage)))[at % perPage]),
    );
    // A part of a later deployment has other cards in the same places, or is gone.
    await Promise.allSettled([loading]);
    if (parts.some((part) => !checked.has(part)) && (await reloadData(list))) {
      checked.clear();
      return show(turn);
    }
    const found = await loading;
    parts.forEach((part) => checked.add(part));
    if (turn !== latest) return;
    grid.replaceChildren(...found.map((card) => document.importNode(card, true)));
    const { lang } = document.documentElement;
    count.textContent = `${positions.length.toLocaleString(lang)} ${of} ${cards.length.toLocaleString(lang)}`;
    more.hidden = found.length === positions.length;
    empty.hidden = positions.length > 0;
  };

  const restart = () => {
    pagesShown = 1;
    void update();
  };
  form.addEventListener("input", restart);
  form.addEventListener("submit", (event) => event.preventDefault());
  // The controls change only after the event.
  form.addEventListener("reset", () => setTimeout(restart));
  more.addEventListener("click", async () => {
    const shown = grid.children.length;
    pagesShown += 1;
    await update();
    grid.children[shown]?.querySelector("a")?.focus();
  });
  unfold.addEventListener(
    "click",
    () => (unfold.ariaExpanded = String(unfold.ariaExpanded !== "true")),
  );
  // The cards come too late for the browser to find the reader's place by itself.
  const place = history.state?.scrolled;
  if (restoreControls(form, new URLSearchParams(location.search)))
    void update().then(() => place && scrollTo({ top: place, behavior: "instant" }));
  const keepPlace = () => history.replaceState({ ...history.state, scrolled: scrollY }, "");
  for (const type of ["scrollend", "click"]) addEventListener(type, keepPlace);
}

/**
 * @param {HTMLFormElement} form
 * @param {URLSearchParams} wanted
 * @returns {boolean} Whether any control was set.
 */
function restoreControls(form, wanted) {
  let isSet = false;
  for (const [name, value] of wanted) {
    const control = form.elements.namedItem(name);
    // A value that no card has is still what was asked for, and selects none.
    if (
      control instanceof HTMLSelectElement &&
      ![...control.options].some((it) => it.value === value)
    )
      control.append(element("option", { value }, value));
    if (control instanceof HTMLInputElement && control.type === "checkbox")
      control.checked = !["", "0", "false", "no", "off"].includes(value);
    else if (control instanceof HTMLInputElement || control instanceof HTMLSelectElement)
      control.value = value;
    else continue;
    isSet = true;
  }
  return isSet;
}

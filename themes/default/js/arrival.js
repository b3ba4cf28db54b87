/* global WORD, findAll, fold, highlighted */
/* exported markOnArrival, markWords */

/** The address of a search result carries the words to mark in this parameter. */
const MARKS = "mark";
const MOST_MARKS = 20;

/**
 * The parameter is added when the link is followed, so that its address stays that of the section.
 * @param {HTMLElement} link
 * @param {string[]} words Folded.
 */
function markOnArrival(link, words) {
  if (!(link instanceof HTMLAnchorElement) || words.length === 0) return;
  const aim = () =>
    (link.search = String(new URLSearchParams({ [MARKS]: words.slice(0, MOST_MARKS).join(" ") })));
  for (const type of ["click", "auxclick"]) link.addEventListener(type, aim);
}

/** Marks the words that led here, and brings the first in the section into view. */
function markWords() {
  const address = new URL(location.href);
  const words = new Set(address.searchParams.get(MARKS)?.match(WORD));
  if (words.size === 0) return;
  address.searchParams.delete(MARKS);
  history.replaceState(history.state, "", address);

  const texts = findAll(document, ".prose, .title").flatMap((part) => {
    const walker = document.createTreeWalker(part, NodeFilter.SHOW_TEXT);
    const nodes = [];
    while (walker.nextNode()) nodes.push(/** @type {Text} */ (walker.currentNode));
    return nodes.filter((node) => !node.parentElement?.closest("button, math, .unseen"));
  });
  const marks = texts.flatMap((text) => {
    const parts = highlighted(text.data, (word) => words.has(fold(word)));
    if (parts.length > 1) text.replaceWith(...parts);
    return parts.filter((part) => part instanceof HTMLElement);
  });
  const heading = document.getElementById(decodeURIComponent(address.hash.slice(1)));
  const first = marks.find(
    (mark) => !heading || heading.compareDocumentPosition(mark) & Node.DOCUMENT_POSITION_FOLLOWING,
  );
  if (first) reveal(first, heading);
}

/**
 * @param {HTMLElement} mark
 * @param {HTMLElement | null} heading
 */
function reveal(mark, heading) {
  for (let outer = mark.parentElement; outer; outer = outer.parentElement) {
    if (outer instanceof HTMLDetailsElement) outer.open = true;
    if (outer.hidden) document.getElementById(outer.getAttribute("aria-labelledby") ?? "")?.click();
  }
  // The browser goes to the heading by itself, and may do so until the page has loaded.
  const scroll = () => {
    heading?.scrollIntoView({ behavior: "instant" });
    if (mark.getBoundingClientRect().bottom > innerHeight)
      mark.scrollIntoView({ block: "center", behavior: "instant" });
  };
  addEventListener("load", () => requestAnimationFrame(scroll));
}

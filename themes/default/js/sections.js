/* global WORD, findAll, fold, loadPage, matchQuality */
/* exported rankSections */

/**
 * The top of a page, or what stands under one of its headings.
 * @typedef {{heading: string, id: string, text: string, headingWords: string[], words: string[]}} Section
 * @typedef {PageHit & {section: Section, marks: string[]}} Result
 */

const SECTIONS_OF_A_PAGE = 3;
/** What a word counts for in the heading and in the page's title. In the text, it counts 1 to 2. */
const HEADING_WEIGHT = 2.5;
const TITLE_WEIGHT = 0.7;
/** The share of a page's own score, which knows of its description and its tags. */
const PAGE_WEIGHT = 0.05;
/** The constants of BM25: how soon repeats stop counting, and how much a section's length does. */
const SATURATION = 1.2;
const LENGTH_WEIGHT = 0.5;
const USUAL_LENGTH = 150;

/** @type {WeakMap<Document, Section[]>} */
const readSections = new WeakMap();

const foldedWords = (/** @type {string} */ text) =>
  /** @type {string[]} */ (fold(text).match(WORD) ?? []);

/**
 * A page whose text cannot be loaded is still a result, with one empty section.
 * @param {Entry} entry
 * @returns {Promise<Section[]>}
 */
async function sectionsOf([path, title]) {
  const page = await loadPage(path).catch(() => document.implementation.createHTMLDocument());
  const read = () =>
    cutAtHeadings(page).map((it) => ({
      ...it,
      headingWords: foldedWords(it.heading || title),
      words: foldedWords(it.text),
    }));
  const sections = readSections.get(page) ?? read();
  readSections.set(page, sections);
  return sections;
}

/**
 * The first part is the page's description, with what stands above its first heading.
 * @param {Document} page
 * @returns {{heading: string, id: string, text: string}[]}
 */
function cutAtHeadings(page) {
  const description = page.querySelector('meta[name="description"]')?.getAttribute("content");
  const parts = [{ heading: "", id: "", text: description ? `${description}\n` : "" }];
  const prose = page.querySelector(".prose") ?? page.createElement("div");
  for (const extra of findAll(prose, ".diagram, .unseen, .visually-hidden")) extra.remove();
  for (const cell of findAll(prose, "td, th, br")) cell.after(" ");
  for (const label of findAll(prose, ".code-info")) label.after("\n");
  const walker = page.createTreeWalker(prose);
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    if (node instanceof HTMLHeadingElement && node.id) {
      parts.push({ heading: node.textContent ?? "", id: node.id, text: "" });
      node.replaceChildren();
    } else if (node instanceof Text) parts[parts.length - 1].text += node.data;
  }
  return parts.map((it) => ({ ...it, text: it.text.replace(/\s*\n\s*/g, "\n").trim() }));
}

/**
 * The best section of each of `pages`, and others that are nearly as good, best first.
 * @param {PageHit[]} pages
 * @param {Ranking} ranking
 * @returns {Promise<Result[]>}
 */
async function rankSections(pages, { terms, rarities }) {
  /** @type {Map<string, number[]>} */
  const known = new Map();
  const qualities = (/** @type {string} */ word) => {
    const own = known.get(word) ?? terms.map((term) => matchQuality(word, term));
    known.set(word, own);
    return own;
  };
  const ofPage = async (/** @type {PageHit} */ page) => {
    const title = foldedWords(page.entry[1]).map(qualities);
    const all = (await sectionsOf(page.entry)).map((section) => {
      const own = scoreSection(
        section.headingWords.map(qualities),
        section.words.map(qualities),
        title,
        rarities,
      );
      const marks = [...new Set([...section.headingWords, ...section.words])].filter((word) =>
        qualities(word).some(Boolean),
      );
      const exact = section.heading ? Math.min(page.exact, 1) : page.exact;
      return { ...page, section, marks, exact, score: own + PAGE_WEIGHT * page.score, own };
    });
    const [best, ...others] = all.sort((a, b) => b.exact - a.exact || b.score - a.score);
    const close = others.filter((it) => it.marks.length > 0 && it.own >= best.own / 2);
    return [best, ...close].slice(0, SECTIONS_OF_A_PAGE);
  };
  const results = (await Promise.all(pages.map(ofPage))).flat();
  return results.sort((a, b) => b.exact - a.exact || b.score - a.score);
}

/**
 * Each text comes as its words, and each word as the quality of its match with each term.
 * @param {number[][]} heading
 * @param {number[][]} text
 * @param {number[][]} title
 * @param {number[]} rarities
 * @returns {number}
 */
function scoreSection(heading, text, title, rarities) {
  const length = 1 - LENGTH_WEIGHT + (LENGTH_WEIGHT * text.length) / USUAL_LENGTH;
  // A heading that says little else is more about the words.
  const focus =
    (1 + heading.filter((word) => word.some(Boolean)).length / (heading.length || 1)) / 2;
  const points = rarities.map((rarity, term) => {
    const best = (/** @type {number[][]} */ words) =>
      words.reduce((most, word) => Math.max(most, word[term]), 0);
    const uses = text.reduce((sum, word) => sum + word[term], 0);
    const inText = (best(text) * uses * (SATURATION + 1)) / (uses + SATURATION * length);
    const isInPhrase = text.some(
      (word, at) => word[term] && (text[at - 1]?.[term - 1] || text[at + 1]?.[term + 1]),
    );
    return (
      rarity *
      (inText +
        Number(isInPhrase) / 2 +
        HEADING_WEIGHT * focus * best(heading) +
        TITLE_WEIGHT * best(title))
    );
  });
  const sum = (/** @type {number[]} */ all) => all.reduce((sum, each) => sum + each, 0);
  return (sum(points) * points.filter(Boolean).length) / points.length;
}

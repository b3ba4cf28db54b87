/* global WORD, element, fold, matchQuality */
/* exported highlighted, snippet */

const SNIPPET_BEFORE = 50;
const SNIPPET_LENGTH = 180;

/**
 * `text` with each word that matches in a `<mark>`.
 * @param {string} text
 * @param {(word: string) => boolean} matches
 * @returns {(Node | string)[]}
 */
function highlighted(text, matches) {
  const parts = [];
  let written = 0;
  for (const { 0: word, index } of text.matchAll(WORD)) {
    if (!matches(word)) continue;
    parts.push(text.slice(written, index), element("mark", {}, word));
    written = index + word.length;
  }
  return [...parts, text.slice(written)];
}

/**
 * The passage of `text` that matches the most terms, or else its start.
 * @param {string} text
 * @param {Term[]} terms
 * @returns {string}
 */
function snippet(text, terms) {
  let best = { line: 0, offset: 0, score: 0 };
  const lines = text.split("\n");
  for (const [line, content] of lines.entries()) {
    const folded = fold(content);
    if (!terms.some((term) => term.stems.some((stem) => folded.includes(stem)))) continue;
    const words = [...content.matchAll(WORD)].map((match) => ({
      word: fold(match[0]),
      offset: match.index,
    }));
    const matches = terms.flatMap(
      (term) => words.find(({ word }) => matchQuality(word, term) > 0) ?? [],
    );
    if (matches.length > best.score) {
      best = {
        line,
        offset: Math.min(...matches.map((match) => match.offset)),
        score: matches.length,
      };
    }
    if (best.score === terms.length) break;
  }
  const passage = lines.slice(best.line, best.line + 4).join(" ");
  const cut =
    best.offset > SNIPPET_BEFORE ? passage.indexOf(" ", best.offset - SNIPPET_BEFORE) + 1 : 0;
  const start = Math.min(cut, best.offset);
  const rest = passage.slice(start);
  const shown =
    rest.length > SNIPPET_LENGTH ? `${rest.slice(0, SNIPPET_LENGTH).replace(/ \S*$/, "")} …` : rest;
  return start > 0 ? `… ${shown}` : shown;
}

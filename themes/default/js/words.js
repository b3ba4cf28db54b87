/* exported fold, parseQuery, matchQuality, WORD */

const WORD = /[\p{L}\p{N}\p{M}]+/gu;
const SHORTEST_STEM = 3;
/** A shorter stem stands at the start or the end of too many other words. */
const SHORTEST_PART = 5;
const SHORTEST_INFIX = 3;

/** Letters that Unicode does not decompose. @type {Record<string, string>} */
const PLAIN_LETTERS = { ł: "l", ß: "ss", ø: "o", đ: "d", ı: "i", æ: "ae", œ: "oe", ς: "σ" };

/**
 * One word of a query.
 * @typedef {object} Term
 * @property {string[]} spellings The folded word, with its umlauts spelled both ways.
 * @property {string[]} stems What the other forms of the word may start with.
 * @property {string[]} endings What may follow a stem.
 */

/**
 * Lower case without accents: "Płatność" becomes "platnosc".
 * @param {string} text
 * @returns {string}
 */
function fold(text) {
  return text
    .toLowerCase()
    .normalize("NFD")
    .replace(/[\u0300-\u036f]/g, "")
    .replace(/[łßøđıæœς]/g, (letter) => PLAIN_LETTERS[letter] ?? letter);
}

/**
 * The page's locale says how its language inflects.
 * @param {string} query
 * @returns {Term[]}
 */
function parseQuery(query) {
  const grammar = document.querySelector(".search");
  const listed = (/** @type {string} */ name) =>
    fold(grammar?.getAttribute(name) ?? "").match(/\S+/g) ?? [];
  const endings = ["", ...listed("data-endings")];
  const pairs = listed("data-alternations").map((pair) => pair.split("/"));
  const alternations = pairs.flatMap(([one, other = ""]) => [
    [one, other],
    [other, one],
  ]);
  return (query.normalize().toLowerCase().match(WORD) ?? []).map((word) => {
    const typed = [word, word.replace(/([aou])e/g, "$1"), word.replace(/[äöü]/g, "$&e")];
    const spellings = [...new Set(typed.map(fold))].filter(Boolean);
    const bare = replaceEnds(
      spellings,
      endings.map((ending) => [ending, ""]),
    );
    const stems = new Set([...spellings, ...bare, ...replaceEnds(bare, alternations)]);
    return { spellings, stems: [...stems], endings };
  });
}

/**
 * Each of `words` with each end replaced that it has, if that leaves a stem.
 * @param {string[]} words
 * @param {string[][]} replacements
 * @returns {string[]}
 */
function replaceEnds(words, replacements) {
  return words
    .flatMap((word) =>
      replacements
        .filter(([end]) => word.endsWith(end))
        .map(([end, other]) => word.slice(0, word.length - end.length) + other),
    )
    .filter((stem) => stem.length >= SHORTEST_STEM);
}

/**
 * How well a folded word matches, from 0 to 1: whole, in another inflection, at its start, or as
 * part of a compound.
 * @param {string} word
 * @param {Term} term
 * @returns {number}
 */
function matchQuality(word, { spellings, stems, endings }) {
  /** Scripts without spaces have short words, and all of them stand inside a longer run. */
  const isInside = (/** @type {string} */ part) =>
    (part.length >= SHORTEST_INFIX || part >= "\u0e00") && word.includes(part);
  const isInflected = (/** @type {string} */ stem) =>
    word.startsWith(stem) && endings.includes(word.slice(stem.length));
  if (spellings.includes(word)) return 1;
  if (stems.some(isInflected)) return 0.8;
  if (spellings.some((spelling) => word.startsWith(spelling))) return 0.7;
  if (spellings.some(isInside)) return 0.4;
  return stems.some((stem) => stem.length >= SHORTEST_PART && word.includes(stem)) ? 0.2 : 0;
}

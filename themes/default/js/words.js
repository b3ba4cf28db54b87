/* exported fold, parseQuery, matchQuality, WORD */

const WORD = /[\p{L}\p{N}\p{M}]+/gu;
const SHORTEST_STEM = 4;
const SHORTEST_INFIX = 3;
/** Letters that Unicode does not decompose. @type {Record<string, string>} */
const PLAIN_LETTERS = { ł: "l", ß: "ss", ø: "o", đ: "d", ı: "i", æ: "ae", œ: "oe", ς: "σ" };

/**
 * One word of a query.
 * @typedef {object} Term
 * @property {string[]} spellings The folded word, with its umlauts spelled both ways.
 * @property {string[]} stems The spellings without an inflectional ending.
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
 * @param {string} query
 * @param {string[]} endings The language's inflectional endings.
 * @returns {Term[]}
 */
function parseQuery(query, endings) {
  return (query.normalize().toLowerCase().match(WORD) ?? []).map((word) => {
    const typed = [word, word.replace(/([aou])e/g, "$1"), word.replace(/[äöü]/g, "$&e")];
    const spellings = [...new Set(typed.map(fold))].filter(Boolean);
    const stems = spellings.map((spelling) =>
      endings
        .map(fold)
        .filter(
          (ending) => spelling.endsWith(ending) && spelling.length - ending.length >= SHORTEST_STEM,
        )
        .map((ending) => spelling.slice(0, spelling.length - ending.length))
        .reduce((shortest, stem) => (stem.length < shortest.length ? stem : shortest), spelling),
    );
    return { spellings, stems };
  });
}

/**
 * How well a folded word matches, from 0 to 1: whole, at its start, in another inflection, or as
 * part of a compound.
 * @param {string} word
 * @param {Term} term
 * @returns {number}
 */
function matchQuality(word, { spellings, stems }) {
  /** Scripts without spaces have short words, and all of them stand inside a longer run. */
  const isInside = (/** @type {string} */ part) =>
    (part.length >= SHORTEST_INFIX || part >= "\u0e00") && word.includes(part);
  if (spellings.includes(word)) return 1;
  if (spellings.some((spelling) => word.startsWith(spelling))) return 0.7;
  if (stems.some((stem) => word.startsWith(stem))) return 0.5;
  if (spellings.some(isInside)) return 0.4;
  return stems.some(isInside) ? 0.2 : 0;
}

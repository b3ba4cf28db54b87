/* exported fold, parseQuery, matchQuality, readGrammar, WORD */

/** The signs at the end of "C++" and "C#" are part of the word. */
const WORD = /[\p{L}\p{N}\p{M}]+(?:(?:\+\+|#)(?!\p{L}))?/gu;
const SHORTEST_STEM = 3;
/** Verbs have so many endings that a shorter stem would match unrelated words, unless its ending is long. */
const SHORTEST_VERB_STEM = 4;
/** A shorter stem stands at the start or the end of too many other words. */
const SHORTEST_PART = 5;
const SHORTEST_INFIX = 3;
/** How good each kind of match is. The word as it was typed has 1. */
const SAME_NOUN = 0.8;
const SAME_START = 0.7;
const SAME_VERB = 0.6;
const WITHIN_WORD = 0.4;
const STEM_WITHIN_WORD = 0.2;

/** Letters that Unicode does not decompose. @type {Record<string, string>} */
const PLAIN_LETTERS = { ł: "l", ß: "ss", ø: "o", đ: "d", ı: "i", æ: "ae", œ: "oe", ς: "σ" };

/**
 * How a language's words change, from the `search-` keys of its locale.
 * @typedef {object} Grammar
 * @property {Set<string>} endings Of nouns and adjectives.
 * @property {Set<string>} verbEndings Of verbs, and of the nouns that are made from them.
 * @property {string[][]} alternations The ends of a stem that replace each other.
 * @property {string[]} particles What may stand before an infix, as "ab" does in "abgeholt".
 * @property {string[]} infixes What a verb takes at its start, or after a particle.
 * @property {string[]} joints What may join the parts of a compound. Without any, none is split.
 * @property {Set<string>} fillers The words of a question that say nothing of its subject.
 */

/**
 * One word of a query.
 * @typedef {object} Term
 * @property {string[]} spellings The folded word, with its umlauts spelled both ways.
 * @property {string[]} nounStems What its other forms start with, if it is a noun.
 * @property {string[]} verbStems The same, if it is a verb or made from one.
 * @property {string[]} stems All of those. A word that matches holds one of them.
 * @property {Grammar} grammar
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
 * @param {Record<string, string>} stored
 * @returns {Grammar}
 */
function readGrammar(stored) {
  /** @type {(key: string) => string[]} */
  const listed = (key) => fold(stored[key] ?? "").match(/\S+/g) ?? [];
  const pairs = listed("alternations").map((pair) => pair.split("/"));
  return {
    endings: new Set(["", ...listed("endings")]),
    verbEndings: new Set(["", ...listed("verb-endings")]),
    alternations: pairs.flatMap(([one, other = ""]) => [
      [one, other],
      [other, one],
    ]),
    particles: ["", ...listed("particles")],
    infixes: listed("infixes"),
    joints: listed("joints"),
    fillers: new Set(listed("fillers")),
  };
}

/**
 * A compound that no text has is looked for by its parts.
 * @param {string} query
 * @param {Grammar} grammar
 * @param {(term: Term) => number} bestMatch The quality of the term's best match in any text.
 * @returns {Term[]}
 */
function parseQuery(query, grammar, bestMatch) {
  const words = [...new Set(query.normalize().toLowerCase().match(WORD))];
  const telling = words.filter((word) => !grammar.fillers.has(fold(word)));
  return (telling.length > 0 ? telling : words).flatMap((word) => {
    const term = termOf(word, grammar);
    const isWhole = grammar.joints.length === 0 || bestMatch(term) >= WITHIN_WORD;
    return (isWhole ? undefined : partsOf(word, grammar, bestMatch)) ?? [term];
  });
}

/**
 * The two parts of a compound, of which texts have as many letters as can be.
 * @param {string} word
 * @param {Grammar} grammar
 * @param {(term: Term) => number} bestMatch
 * @returns {Term[] | undefined}
 */
function partsOf(word, grammar, bestMatch) {
  // One known part must be long, or any word that starts like a short one would be split.
  let best = { known: SHORTEST_PART + 1, parts: /** @type {Term[] | undefined} */ (undefined) };
  for (let at = SHORTEST_STEM; at <= Math.min(word.length, 40) - SHORTEST_STEM; at++) {
    for (const joint of ["", ...grammar.joints].filter((it) => word.startsWith(it, at))) {
      const halves = [word.slice(0, at), word.slice(at + joint.length)];
      if (halves[1].length < SHORTEST_STEM) continue;
      const parts = halves.map((half) => termOf(half, grammar));
      const known = halves.filter((_, side) => bestMatch(parts[side]) >= SAME_NOUN).join("").length;
      if (known > best.known) best = { known, parts };
    }
  }
  return best.parts;
}

/**
 * @param {string} word In lower case.
 * @param {Grammar} grammar
 * @returns {Term}
 */
function termOf(word, grammar) {
  const typed = [word, word.replace(/([aou])e/g, "$1"), word.replace(/[äöü]/g, "$&e")];
  const spellings = [...new Set(typed.map(fold))].filter(Boolean);
  /** @type {(words: string[], endings: Set<string>) => string[]} */
  const stemsOf = (words, endings) => {
    const bare = replaceEnds(
      words,
      [...endings].map((ending) => [ending, ""]),
    );
    return [...new Set([...bare, ...replaceEnds(bare, grammar.alternations)])];
  };
  const nounStems = stemsOf(spellings, grammar.endings);
  const plain = [...spellings, ...spellings.flatMap((it) => replaceInfix(it, grammar, true))];
  const roots = [...stemsOf(plain, grammar.verbEndings), ...nounStems].filter(
    (stem) => stem.length >= SHORTEST_VERB_STEM || word.length - stem.length >= SHORTEST_STEM,
  );
  const verbStems = [
    ...new Set([...roots, ...roots.flatMap((it) => replaceInfix(it, grammar, false))]),
  ];
  const stems = [...new Set([...spellings, ...nounStems, ...verbStems])];
  return { spellings, nounStems, verbStems, stems, grammar };
}

/**
 * "abholt" for "abgeholt" if `isTakenOut`, and else "abgehol" and "abzuhol" for "abhol".
 * @param {string} word
 * @param {Grammar} grammar
 * @param {boolean} isTakenOut
 * @returns {string[]}
 */
function replaceInfix(word, { particles, infixes }, isTakenOut) {
  return particles.flatMap((particle) =>
    infixes.flatMap((infix) => {
      const [from, to] = isTakenOut ? [particle + infix, particle] : [particle, particle + infix];
      return word.startsWith(from) ? [to + word.slice(from.length)] : [];
    }),
  );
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
function matchQuality(word, { spellings, nounStems, verbStems, stems, grammar }) {
  if (!stems.some((stem) => word.includes(stem))) return 0;
  /** Scripts without spaces have short words, and all of them stand inside a longer run. */
  const isInside = (/** @type {string} */ part) =>
    (part.length >= SHORTEST_INFIX || part >= "\u0e00") && word.includes(part);
  /** @type {(own: string[], endings: Set<string>) => boolean} */
  const isInflected = (own, endings) =>
    own.some((stem) => word.startsWith(stem) && endings.has(word.slice(stem.length)));
  if (spellings.includes(word)) return 1;
  if (isInflected(nounStems, grammar.endings)) return SAME_NOUN;
  if (spellings.some((spelling) => word.startsWith(spelling))) return SAME_START;
  if (isInflected(verbStems, grammar.verbEndings) || isInflected(verbStems, grammar.endings))
    return SAME_VERB;
  if (spellings.some(isInside)) return WITHIN_WORD;
  return nounStems.some((stem) => stem.length >= SHORTEST_PART && word.includes(stem))
    ? STEM_WITHIN_WORD
    : 0;
}

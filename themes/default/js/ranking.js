/* global fold, loadData, matchQuality, parseQuery, readGrammar */
/* exported loadIndex, rankPages */

/**
 * The index comes in segments, each with its own entries and words. `src/site/data/search.rs` writes them.
 * @typedef {[path: string, title: string, name: string, kind: string, source: string]} Entry
 * @typedef {{segments: number, grammar: Record<string, string>, entries: Entry[], words: string, postings: string}} StoredSegment
 * @typedef {{grammar: Grammar, entries: Entry[], words: string, starts: number[], postings: string[]}} Segment
 * @typedef {{entry: Entry, exact: number, score: number}} PageHit
 * @typedef {{terms: Term[], rarities: number[], pages: PageHit[]}} Ranking
 */

/** What a word counts for: in the text, often in the text, in the description or a heading, in the title. */
const PLACE_WEIGHTS = [1, 2, 4, 12];
/** A page with fewer of the words is a result if it has this share of the best score. */
const NEAR_MISS = 0.6;
const LAST_DIGIT = 48;
const MORE_DIGITS = 93;

/** @type {Promise<Segment[]> | undefined} */
let loadedIndex;

/** @returns {Promise<Segment[]>} */
function loadIndex() {
  const load = (/** @type {number} */ number) =>
    /** @type {Promise<StoredSegment>} */ (loadData(`search-${number}`));
  loadedIndex ??= load(0)
    .then(({ segments }) =>
      Promise.all(Array.from({ length: segments }, (_, number) => load(number).then(unpack))),
    )
    .catch((error) => {
      loadedIndex = undefined;
      throw error;
    });
  return loadedIndex;
}

/**
 * The words stay one string, in which `indexOf` finds the parts of compounds quickly.
 * @param {StoredSegment} stored
 * @returns {Segment}
 */
function unpack(stored) {
  const words = `${fold(stored.words)} `;
  const starts = [0];
  for (let at = words.indexOf(" "); at >= 0; at = words.indexOf(" ", at + 1)) starts.push(at + 1);
  return {
    grammar: readGrammar(stored.grammar),
    entries: stored.entries,
    words,
    starts,
    postings: stored.postings.split(" "),
  };
}

/**
 * The number of the word that holds the character at `offset`.
 * @param {number[]} starts
 * @param {number} offset
 * @returns {number}
 */
function wordAt(starts, offset) {
  let [low, high] = [0, starts.length - 1];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (starts[middle] <= offset) low = middle;
    else high = middle;
  }
  return low;
}

/**
 * Each word of a segment that matches, by its number, with the quality of the match.
 * @param {Segment} segment
 * @param {Term} term
 * @returns {Map<number, number>}
 */
function matchingWords({ words, starts }, term) {
  const found = new Map();
  for (const stem of term.stems) {
    // One or two letters stand inside most words, and match only at their start.
    const needle = stem.length < 3 && stem < "\u0e00" ? ` ${stem}` : stem;
    for (let at = words.indexOf(needle); at >= 0;) {
      const number = wordAt(starts, at + needle.length - 1);
      const end = starts[number + 1] - 1;
      const quality = found.get(number) ?? matchQuality(words.slice(starts[number], end), term);
      if (quality > 0) found.set(number, quality);
      at = words.indexOf(needle, end);
    }
  }
  return found;
}

/**
 * Each entry's best match of one term.
 * @param {Segment} segment
 * @param {Term} term
 * @returns {Float32Array}
 */
function scoreTerm(segment, term) {
  const scores = new Float32Array(segment.entries.length);
  for (const [number, quality] of matchingWords(segment, term))
    addPostings(scores, segment.postings[number], quality);
  return scores;
}

/**
 * @param {Float32Array} scores
 * @param {string} postings
 * @param {number} quality
 */
function addPostings(scores, postings, quality) {
  let entry = 0;
  let value = 0;
  for (let at = 0; at < postings.length; at++) {
    const code = postings.charCodeAt(at);
    if (code >= MORE_DIGITS) {
      value = value * 32 + code - MORE_DIGITS;
      continue;
    }
    value = value * 32 + code - LAST_DIGIT;
    entry += value >> 2;
    scores[entry] = Math.max(scores[entry], quality * PLACE_WEIGHTS[value & 3]);
    value = 0;
  }
}

/**
 * How closely `typed` names an entry: 2 for its whole title, name, path or file name, and 1 for a
 * part of its title that has signs in it, as "C++" has.
 * @param {Entry} entry
 * @param {string} typed In lower case.
 * @returns {number}
 */
function exactness([, title, name, , source], typed) {
  const names = (/** @type {string} */ path) => `/${path.toLowerCase()}`.endsWith(`/${typed}`);
  const stem = source.replace(/(\.[a-z]+)+$/, "");
  if (title.toLowerCase() === typed || [name, source, stem].some(names)) return 2;
  return /[+#.]/.test(typed) && title.toLowerCase().includes(typed) ? 1 : 0;
}

/**
 * The pages that the query names and those that have the most of its words, best first. One with
 * fewer must be much about them. A rare word counts for more than a common one.
 * @param {string} query
 * @param {Segment[]} index
 * @returns {Ranking}
 */
function rankPages(query, index) {
  const bestMatch = (/** @type {Term} */ term) =>
    index
      .flatMap((segment) => [...matchingWords(segment, term).values()])
      .reduce((a, b) => Math.max(a, b), 0);
  const terms = parseQuery(query, index[0].grammar, bestMatch);
  const typed = query.trim().normalize().toLowerCase();
  const total = index.reduce((sum, segment) => sum + segment.entries.length, 0);
  const scores = terms.map((term) => index.map((segment) => scoreTerm(segment, term)));
  const rarities = scores.map((parts) => {
    const matches = parts.reduce((sum, part) => sum + part.filter(Boolean).length, 0);
    return Math.log(1 + total / (1 + matches));
  });
  const hits = index.flatMap((segment, part) =>
    segment.entries.flatMap((entry, number) => {
      const points = scores.map((parts, at) => parts[part][number] * rarities[at]).filter(Boolean);
      const exact = terms.length > 0 ? exactness(entry, typed) : 0;
      const score = points.reduce((sum, each) => sum + each, 0);
      return exact === 2 || points.length > 0
        ? [{ entry, exact, score, words: points.length }]
        : [];
    }),
  );
  const most = hits.reduce((most, hit) => Math.max(most, hit.words), 0);
  // A question often has a word that its answer puts another way.
  const best = hits.reduce((best, hit) => Math.max(best, hit.words === most ? hit.score : 0), 0);
  const pages = hits.filter(
    (hit) => hit.exact === 2 || hit.words === most || hit.score >= best * NEAR_MISS,
  );
  // Of two titles that hold the words, the shorter is more about them.
  pages.sort(
    (a, b) =>
      b.exact - a.exact ||
      b.words - a.words ||
      b.score - a.score ||
      a.entry[1].length - b.entry[1].length,
  );
  return { terms, rarities, pages };
}

/* global fold, loadData, matchQuality */
/* exported loadIndex, rank */

/**
 * The index comes in segments, each with its own entries and words. `src/site/data/search.rs` writes them.
 * @typedef {[path: string, title: string, name: string, kind: string, textFile: number, source: string]} Entry
 * @typedef {{segments: number, entries: Entry[], words: string, postings: string}} StoredSegment
 * @typedef {{entries: Entry[], words: string, starts: number[], postings: string[]}} Segment
 */

/** What a word counts for: in the text, often in the text, in the description, in the title. */
const PLACE_WEIGHTS = [1, 2, 4, 12];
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
  return { entries: stored.entries, words, starts, postings: stored.postings.split(" ") };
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
 * Each entry's best match of one term.
 * @param {Segment} segment
 * @param {Term} term
 * @returns {Float32Array}
 */
function scoreTerm({ entries, words, starts, postings }, term) {
  const scores = new Float32Array(entries.length);
  for (const stem of term.stems) {
    // One or two letters stand inside most words, and match only at their start.
    const needle = stem.length < 3 && stem < "\u0e00" ? ` ${stem}` : stem;
    for (let at = words.indexOf(needle); at >= 0;) {
      const number = wordAt(starts, at + needle.length - 1);
      const end = starts[number + 1] - 1;
      const quality = matchQuality(words.slice(starts[number], end), term);
      if (quality > 0) addPostings(scores, postings[number], quality);
      at = words.indexOf(needle, end);
    }
  }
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
function exactness([, title, name, , , source], typed) {
  const names = (/** @type {string} */ path) => `/${path.toLowerCase()}`.endsWith(`/${typed}`);
  const stem = source.replace(/(\.[a-z]+)+$/, "");
  if (title.toLowerCase() === typed || [name, source, stem].some(names)) return 2;
  return /[+#.]/.test(typed) && title.toLowerCase().includes(typed) ? 1 : 0;
}

/**
 * The entries that the query names or whose words match every term, best first. A rare term counts
 * for more than a common one.
 * @param {string} query
 * @param {Segment[]} index
 * @param {Term[]} terms
 * @returns {Entry[]}
 */
function rank(query, index, terms) {
  if (terms.length === 0) return [];
  const typed = query.trim().normalize().toLowerCase();
  const total = index.reduce((sum, segment) => sum + segment.entries.length, 0);
  const scored = terms.map((term) => {
    const scores = index.map((segment) => scoreTerm(segment, term));
    const matches = scores.reduce((sum, part) => sum + part.filter(Boolean).length, 0);
    return { scores, rarity: Math.log(1 + total / (1 + matches)) };
  });
  const hits = index.flatMap((segment, part) =>
    segment.entries.flatMap((entry, number) => {
      const points = scored.map(({ scores, rarity }) => scores[part][number] * rarity);
      const exact = exactness(entry, typed);
      return exact === 2 || points.every(Boolean)
        ? [{ entry, exact, score: points.reduce((sum, each) => sum + each) }]
        : [];
    }),
  );
  // Of two titles that hold the words, the shorter is more about them.
  hits.sort(
    (a, b) => b.exact - a.exact || b.score - a.score || a.entry[1].length - b.entry[1].length,
  );
  return hits.map((hit) => hit.entry);
}

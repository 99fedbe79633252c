/**
 * A Bloom filter of the words in a text. It may say yes in error, about once in fifty, and never no.
 *
 * Its keys are the runs of ASCII letters and digits, and the pairs of runs that one `_` or `-`
 * joins. So `get_user` is found in `get_user__id`, and not in a text with just `get` and `user`.
 * Numbers alone are no keys, or a table of data would have a filter a third of its own size.
 * @module
 */

/** A power of two bytes. An empty one stands for a file without words. */
export type WordFilter = Uint8Array;

export function filterOf(text: string): WordFilter {
  const { keys, count } = keysIn(text);
  let filter = new Uint8Array(2 ** Math.ceil(Math.log2(Math.min(MOST_BYTES, Math.max(8, count)))));
  let setBits = 0;
  const mask = filter.length - 1;
  for (let at = 0; at < count; at++) {
    for (let round = 0, key = keys[at]; round < ROUNDS; round++) {
      key = nextKey(key);
      const hash = key ^ (key >>> 16);
      const byte = (hash >>> 3) & mask;
      const bit = 1 << (hash & 7);
      if (!(filter[byte] & bit)) setBits++;
      filter[byte] |= bit;
    }
  }
  // The number of distinct words is known only now. Folding keeps each bit where its hash leads.
  while (filter.length > 8 && filter.length * 4 >= setBits * BITS_PER_SET_BIT) {
    const half = filter.length / 2;
    for (let at = 0; at < half; at++) filter[at] |= filter[at + half];
    filter = filter.subarray(0, half);
  }
  return filter.slice();
}

/** Tells whether a filter's text may hold `word` with no letter or digit on either side. */
export function probeFor(word: string): (filter: WordFilter) => boolean {
  // The `n` of `\name` was read as part of an escape.
  const readings = [word, ...ESCAPED.includes(word[0]) ? [word.slice(1)] : []].map((reading) => {
    const hashes: number[] = [];
    const { keys, count } = keysIn(reading);
    for (let key of keys.subarray(0, count)) {
      for (let round = 0; round < ROUNDS; round++) {
        key = nextKey(key);
        hashes.push(key ^ (key >>> 16));
      }
    }
    return hashes;
  });
  return (filter) =>
    filter.length > 0 &&
    readings.some((hashes) =>
      hashes.every((hash) => filter[(hash >>> 3) & (filter.length - 1)] & (1 << (hash & 7)))
    );
}

/** Enough for 30,000 distinct words. With more, as in a file of ids, it says yes more often. */
const MOST_BYTES = 32 * 1024;
const BITS_PER_SET_BIT = 3;
/** In a string or a notebook, a word may follow the letter of `\n`. */
const ESCAPED = "nrt";
const [BACKSLASH, HYPHEN, UNDERSCORE] = [0x5c, 0x2d, 0x5f];

/** How many bits stand for one key. */
const ROUNDS = 3;

function nextKey(key: number): number {
  return Math.imul(key ^ (key >>> 15), 0x2c1b3c6d) + 1 | 0;
}

/** It runs over every byte of a repository, so it calls nothing and allocates once. */
function keysIn(text: string): { keys: Int32Array; count: number } {
  const keys = new Int32Array(text.length + 1);
  let count = 0;
  let run = 0;
  let previous = 0;
  // The letters of this run and of the one before it, which is a number if it has none.
  let letters = 0;
  let earlierLetters = 0;
  for (let at = 0; at <= text.length; at++) {
    const code = at < text.length ? text.charCodeAt(at) : 0;
    const lower = code | 0x20;
    const isLetter = lower >= 0x61 && lower <= 0x7a;
    if (isLetter || (code >= 0x30 && code <= 0x39)) {
      if (isLetter) letters++;
      run = Math.imul(run ^ code, 0x01000193) + 0x9e37 | 0 || 1;
      continue;
    }
    if (letters > 0) keys[count++] = run;
    if (run && previous && letters + earlierLetters > 0) {
      keys[count++] = Math.imul(previous, 31) ^ run;
    }
    previous = code === UNDERSCORE || code === HYPHEN ? run : 0;
    earlierLetters = letters;
    run = letters = 0;
    if (code === BACKSLASH && ESCAPED.includes(text[at + 1])) at++;
  }
  return { keys, count };
}

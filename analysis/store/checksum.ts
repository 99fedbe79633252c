/**
 * A checksum, for finding damage and chance differences. `node:zlib` has one, but takes as long to
 * load as Deno takes to start.
 * @module
 */

/** MurmurHash3's 32-bit form, without its last mixing, which only spreads keys over a table. */
export function checksumOf(content: Uint8Array | string, seed = 0): number {
  const bytes = typeof content === "string" ? new TextEncoder().encode(content) : content;
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  let sum = seed ^ bytes.length;
  let at = 0;
  for (; at + 4 <= bytes.length; at += 4) sum = mix(sum, view.getInt32(at, true));
  for (; at < bytes.length; at++) sum = mix(sum, bytes[at]);
  return sum >>> 0;
}

function mix(sum: number, word: number): number {
  word = Math.imul(word, 0xcc9e2d51);
  sum ^= Math.imul(word << 15 | word >>> 17, 0x1b873593);
  return Math.imul(sum << 13 | sum >>> 19, 5) + 0xe6546b64 | 0;
}

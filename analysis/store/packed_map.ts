/**
 * Many short runs of bytes as one entry of the cache, which is far quicker to read than an entry for
 * each: a line of JSON with the keys and lengths, and then the runs, each at a multiple of four.
 * @module
 */

export function packMap(runs: ReadonlyMap<string, Uint8Array>): Uint8Array {
  const lengths = [...runs].map(([key, { length }]) => [key, length]);
  const parts = [new TextEncoder().encode(`${JSON.stringify(lengths)}\n`), ...runs.values()];
  const packed = new Uint8Array(parts.reduce((sum, { length }) => sum + padded(length), 0));
  parts.reduce((at, part) => (packed.set(part, at), at + padded(part.length)), 0);
  return packed;
}

/** The runs are views of `packed`. */
export function unpackMap(packed: Uint8Array | undefined): Map<string, Uint8Array> {
  const runs = new Map<string, Uint8Array>();
  if (!packed) return runs;
  const end = packed.indexOf(0x0a) + 1;
  const lengths: [string, number][] = JSON.parse(new TextDecoder().decode(packed.subarray(0, end)));
  let at = padded(end);
  for (const [key, length] of lengths) {
    runs.set(key, packed.subarray(at, at + length));
    at += padded(length);
  }
  return runs;
}

function padded(length: number): number {
  return (length + 3) & ~3;
}

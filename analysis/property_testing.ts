/**
 * What the property tests share. `PROPERTY_SCALE=50` runs each fifty times as long, with a new seed.
 * @module
 */

import * as fc from "fast-check";

/** The options of a property that is tried so many times in the suite. */
export function runs(count: number): { seed?: number; numRuns: number } {
  const scale = Number(Deno.env.get("PROPERTY_SCALE"));
  return scale ? { numRuns: count * scale } : { seed: 1, numRuns: count };
}

/** A text with up to four of its tokens dropped, replaced or doubled, or its end cut off. */
export function mutated(text: string, strays: readonly string[]): fc.Arbitrary<string> {
  const change = fc.tuple(fc.nat(3), fc.nat(5000), fc.constantFrom(...strays));
  return fc.array(change, { minLength: 1, maxLength: 4 }).map((changes) =>
    changes.reduce((text, [how, at, stray]) => {
      const tokens: string[] = text.match(/"[^"\n]*"|\w+|\s+|[^]/g) ?? [""];
      const place = at % tokens.length;
      const rest = how === 3 ? [] : tokens.slice(place + 1);
      const middle = ["", stray, tokens[place] + stray, ""][how];
      return [...tokens.slice(0, place), middle, ...rest].join("");
    }, text)
  );
}

/** A JSON value with one of its parts, or all of it, replaced by a value of any shape. */
export function reshaped(value: unknown): fc.Arbitrary<unknown> {
  const odd = fc.constantFrom<unknown>(
    ...[null, true, 7, "", "..", "/", "*", "**/[", "{a,", "__proto__", "./*/*", "\0"],
    ...[[], {}, [null], [[]], [{}], [7], { "": null }, { "*": 7 }, { path: 7 }],
  );
  const replace = (part: unknown, steps: readonly number[], other: unknown): unknown => {
    const entries = typeof part === "object" && part !== null ? Object.entries(part) : [];
    if (steps.length === 0 || entries.length === 0) return other;
    const [key, inner] = entries[steps[0] % entries.length];
    const copy = Array.isArray(part) ? [...part] : { ...part as object };
    return Object.assign(copy, { [key]: replace(inner, steps.slice(1), other) });
  };
  return fc.tuple(fc.array(fc.nat(60), { maxLength: 7 }), odd)
    .map(([steps, other]) => replace(value, steps, other));
}

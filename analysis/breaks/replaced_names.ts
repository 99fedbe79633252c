/**
 * Tells a rename of what is no unit of a change: a local variable.
 * @module
 */

/** Matches a name where it is no part of a longer one. */
export function wordPattern(name: string, flags = ""): RegExp {
  const letter = String.raw`[\p{ID_Continue}$]`;
  return new RegExp(`(?<!${letter})${RegExp.escape(name)}(?!${letter})`, `u${flags}`);
}

/** The one new name that stands in a line of `after` where `name` stood in `before`. */
export function replacementOf(
  name: string,
  newNames: Iterable<string>,
  before: readonly string[],
  after: readonly string[],
): string | undefined {
  const old = wordPattern(name, "g");
  const has = new Set(after.map((line) => line.trim()));
  const gone = before.filter((line) => line.search(old) >= 0 && !has.has(line.trim()));
  const found = [...newNames].filter((to) => {
    const levelled = (line: string) => line.trim().replace(old, () => to);
    const [pattern, had] = [wordPattern(to), new Set(before.map((line) => line.trim()))];
    const wanted = new Set(gone.map(levelled));
    return after.some((line) =>
      !had.has(line.trim()) && pattern.test(line) && wanted.has(levelled(line))
    );
  });
  return found.length === 1 ? found[0] : undefined;
}

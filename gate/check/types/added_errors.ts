/**
 * Tells the errors that a change added from those that were there before it. Pure.
 * @module
 */

/** An error in a file of the repository, which is named as it is after the change. */
export interface PlacedError {
  readonly file: string;
  readonly line: number;
  readonly code: string;
  readonly message: string;
  /** The text of its line, trimmed. */
  readonly source: string;
}

/** Each old error excuses one new one, wherever its line has moved. */
export function addedErrors(
  before: readonly PlacedError[],
  after: readonly PlacedError[],
): PlacedError[] {
  let [old, added] = [[...before], [...after]];
  for (const keyOf of LIKENESSES) {
    const candidates = Map.groupBy(old, (error) => `${error.file}\0${keyOf(error)}`);
    added = added.filter((error) => !candidates.get(`${error.file}\0${keyOf(error)}`)?.pop());
    old = [...candidates.values()].flat();
  }
  return added;
}

/** At most so many, in their order. No file has a second error while another's first is left out. */
export function firstOfEachFile<Found extends { readonly file: string }>(
  errors: readonly Found[],
  most: number,
): Found[] {
  const ranked = [...Map.groupBy(errors, ({ file }) => file).values()]
    .flatMap((inFile) => [...inFile.entries()]).sort(([a], [b]) => a - b);
  const kept = new Set(ranked.slice(0, most).map(([, error]) => error));
  return errors.filter((error) => kept.has(error));
}

/** The closest match is taken first, so that of two equal messages the new line is reported. */
const LIKENESSES: readonly ((error: PlacedError) => string)[] = [
  (error) => `${wordsOf(error)}\0${error.source}`,
  // The line was edited, and is wrong in the same way.
  wordsOf,
  // The line is the same, and its message names a type that has changed.
  ({ code, source }) => `${code}\0${source}`,
];

/** mypy says "already defined on line 12". */
function wordsOf({ code, message }: PlacedError): string {
  return `${code} ${message.replace(/\bline \d+/g, "line")}`;
}

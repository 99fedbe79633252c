/**
 * A method with a thousand overrides and a thousand calls has a million edges, but every call has the
 * same list of them. So a long list is handed on as it is, and what follows from it is worked out once.
 * @module
 */

import { memo } from "./maps.ts";

/** For a shorter list, looking an answer up costs as much as working it out. */
const FEWEST = 16;

export function isLong(list: readonly unknown[]): boolean {
  return list.length >= FEWEST;
}

/** Answers about lists that never change. Each is kept for as long as its list is. */
export class ListAnswers<Answer> {
  readonly #answers = new WeakMap<readonly unknown[], Map<unknown, Answer>>();

  /** `question` holds all else that the answer depends on. */
  about(list: readonly unknown[], question: unknown, compute: () => Answer): Answer {
    if (!isLong(list)) return compute();
    let answers = this.#answers.get(list);
    if (!answers) this.#answers.set(list, answers = new Map());
    return memo(answers, question, compute);
  }
}

/**
 * Adds what the project's type checkers say to the answer of `check --affected`.
 * @module
 */

import { repositoryConfig } from "../workspace/config.ts";
import { type CheckAnswer, cut } from "./answer.ts";
import { type CheckFlags, checkSettings } from "./projects/settings.ts";
import { firstOfEachFile } from "./types/added_errors.ts";
import { checkTypes, type TypeContext } from "./types/type_check.ts";

/** The checkers have a timeout of their own, as long as that of the tests. */
export async function withTypes(
  answer: CheckAnswer,
  base: string | undefined,
  context: Omit<TypeContext, "deadline"> & { readonly flags?: CheckFlags },
): Promise<CheckAnswer> {
  const { timeoutSeconds } = checkSettings(repositoryConfig(context.root), context.flags);
  const deadline = performance.now() + timeoutSeconds * 1000;
  const { errors, checkers, problems } = await checkTypes(base, { ...context, deadline });
  const notes = [...answer.notes ?? [], ...problems.map(cut)];
  const noted = { ...answer, ...notes.length > 0 && { notes } };
  if (checkers.length === 0) return noted;
  const count = `${errors.length || "no"} new type error${errors.length === 1 ? "" : "s"}`;
  const extent = problems.length > 0 ? ", but not every checker could finish" : "";
  return {
    ...noted,
    passed: errors.length > 0 ? false : answer.passed,
    summary: `${answer.summary}; ${count}${extent}`,
    type_checkers: checkers,
    type_errors: firstOfEachFile(errors, MAX_ERRORS).map((one) => ({
      ...one,
      message: cut(one.message),
    })),
    ...errors.length > MAX_ERRORS && { omitted_type_errors: errors.length - MAX_ERRORS },
  };
}

const MAX_ERRORS = 50;

/**
 * The values that stand for a model's rows, also where the model is Django's own user.
 * @module
 */

import type { Solver } from "../../resolve/solver/solver.ts";
import type { Value } from "../../resolve/solver/values.ts";
import { sequenceHolding } from "../rows.ts";
import type { Model } from "./models.ts";

export const USER = "django.contrib.auth.models.User";

/** Of a library's models only the user is told apart, since applications add relations to it. */
export function rowOf({ make }: Solver, model: Model): Value {
  if (typeof model !== "string") return make.instance({ definition: model, open: true });
  return model === "User" ? make.external(USER, "instance") : make.result;
}

/** A query set of a model. */
export function querySetOf(s: Solver, model: Model): Value {
  return sequenceHolding(s, rowOf(s, model));
}

/** A method that gives one row. */
export function finderOf(s: Solver, model: Model): Value {
  return s.make.method(querySetOf(s, model), "first");
}

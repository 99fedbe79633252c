/**
 * The names that code may use though the repository defines nothing by them. Finding such a name
 * after a rename says little about the renamed symbol.
 * @module
 */

import type { LanguageName } from "../collect/facts.ts";
import type { PlacedExpr } from "./comparison.ts";

/** Whether a name finds a builtin, where nothing of the repository defines it. */
export function isAmbient({ file, expr }: PlacedExpr): boolean {
  if (expr.kind !== "name") return false;
  return GLOBALS[file.language.name](expr.name) ||
    (expr.name === "React" && expr.usage === "type");
}

/** Only those that code often defines again. */
const PYTHON_BUILTINS = new Set(
  ("abs all any bin bool bytes compile dict dir filter float format hash help id input int iter len " +
    "list map max min next object open pow print range repr round set slice sorted str sum super " +
    "tuple type zip ConnectionError TimeoutError").split(" "),
);

const GLOBALS: Readonly<Record<LanguageName, (name: string) => boolean>> = {
  python: (name) => PYTHON_BUILTINS.has(name),
  typescript: (name) => name in globalThis,
};

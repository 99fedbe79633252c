/**
 * The names that code may use though the repository defines nothing by them. Finding such a name
 * after a rename says little about the renamed symbol.
 * @module
 */

import type { LanguageName } from "../collect/facts.ts";
import type { Language } from "../languages/language.ts";
import type { PlacedExpr } from "./comparison.ts";

/** Whether built-in and everyday library objects have a member of this name. */
export function isEverydayMember(language: Language, name: string): boolean {
  return MEMBERS[language.name].has(name);
}

/** Whether a name finds a builtin, where nothing of the repository defines it. */
export function isAmbient({ file, expr }: PlacedExpr): boolean {
  if (expr.kind !== "name") return false;
  return GLOBALS[file.language.name](expr.name) ||
    (expr.name === "React" && expr.usage === "type");
}

const MEMBERS: Readonly<Record<LanguageName, ReadonlySet<string>>> = {
  python: new Set(
    ("add append args cancel clear close commit connect copy count debug decode delete discard " +
      "encode endswith error execute exists extend filter find flush format get group id index " +
      "info insert items join json keys load lower match name open path pop post put read " +
      "readline remove replace result reverse run search seek send set setdefault shape size " +
      "sort split start startswith stop strip text update upper value values wait warning write")
      .split(" "),
  ),
  typescript: new Set([
    ...[Array, String, Map, Set, Promise, Object, Date, RegExp, Function, EventTarget]
      .flatMap(({ prototype }) => Object.getOwnPropertyNames(prototype)),
    // Those of `Response`, which Deno takes long to load.
    ..."arrayBuffer blob body bodyUsed bytes clone formData headers json ok redirected status"
      .split(" "),
    ..."statusText text textStream type url".split(" "),
    ..."close data emit end error id message next off on once pipe read send value write"
      .split(" "),
  ]),
};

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

/**
 * The members that objects have though the repository defines nothing by those names.
 * @module
 */

import type { LanguageName } from "../collect/facts.ts";
import type { Language } from "./language.ts";

/** Whether built-in and everyday library objects have a member of this name. */
export function isEverydayMember(language: Language, name: string): boolean {
  return MEMBERS[language.name].has(name);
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

/** Whether a string surely has no member of this name. JavaScript's are asked of the runtime. */
export function lacksOnStrings(language: Language, name: string): boolean {
  return !name.startsWith("__") && !ON_STRINGS[language.name](name);
}

const PYTHON_STRING = new Set(
  ("capitalize casefold center count encode endswith expandtabs find format format_map " +
    "index isalnum isalpha isascii isdecimal isdigit isidentifier islower isnumeric " +
    "isprintable isspace istitle isupper join ljust lower lstrip maketrans partition " +
    "removeprefix removesuffix replace rfind rindex rjust rpartition rsplit rstrip split " +
    "splitlines startswith strip swapcase title translate upper zfill").split(" "),
);

const ON_STRINGS: Readonly<Record<LanguageName, (name: string) => boolean>> = {
  python: (name) => PYTHON_STRING.has(name),
  typescript: (name) => name in String.prototype,
};

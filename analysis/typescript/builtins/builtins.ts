/**
 * What JavaScript's built-in objects, and a few libraries' wrappers, do with the values that they
 * are given, as tables.
 * @module
 */

import {
  allArguments,
  any,
  argument,
  type Builtins,
  container,
  contentsOf,
  each,
  fresh,
  itemsOf,
  keysOf,
  lookedUp,
  type Model,
  partialOf,
  plain,
  receiver,
  resolved,
  returnedBy,
  sequenceOf,
} from "../../resolve/rules/models.ts";
import { isContainer } from "../../resolve/solver/values.ts";
import { writtenContainer } from "../../resolve/types/annotations.ts";

const first = argument(0);
const elements = contentsOf(receiver);
const settled = resolved(receiver);
const mapped = returnedBy(first, elements);

/** Opens the arrays among some values, as `flat` and `concat` do. */
const flattened = (source: Model): Model => (use) =>
  source(use).flatMap((value) =>
    isContainer(value) && value.shape !== "record" ? contentsOf(() => [value])(use) : value
  );

const HOST_GLOBALS = new Set(
  `window document navigator location history localStorage sessionStorage alert require module exports
  process Buffer global describe it test expect suite before after beforeEach afterEach beforeAll
  afterAll jest vi`.split(/\s+/),
);

export const TYPESCRIPT_BUILTINS: Builtins = {
  isGlobal: (name) => HOST_GLOBALS.has(name) || name in globalThis,
  functions: {
    ...each("Array Set WeakSet", writtenContainer("sequence", fresh("sequence"))),
    ...each("Map WeakMap", writtenContainer("mapping", fresh("mapping"))),
    ...each("Object.freeze Object.seal Object.create Object.setPrototypeOf structuredClone", first),
    ...each("Object.defineProperty Object.defineProperties Proxy", first),
    ...each("react.memo react.forwardRef react.useCallback React.memo React.forwardRef", first),
    ...each("util.promisify node:util.promisify util.deprecate node:util.deprecate", first),
    ...each("lodash.debounce lodash.throttle lodash.memoize lodash.once", first),
    ...each("String Number Boolean BigInt Symbol parseInt parseFloat JSON.stringify", plain),
    "react.useMemo": returnedBy(first),
    "Promise": writtenContainer("promise", container("promise", ({ s }) => [s.make.unknown()])),
    "Promise.resolve": container("promise", first),
    ...each("Promise.race Promise.any", container("promise", resolved(itemsOf(first)))),
    "Promise.all": container("promise", sequenceOf(resolved(itemsOf(first)))),
    "Array.of": sequenceOf(allArguments),
    "Array.from": sequenceOf((use) =>
      (use.call.args.length > 1 ? returnedBy(argument(1)) : itemsOf(first))(use)
    ),
    "Object.assign": allArguments,
    "Object.keys": sequenceOf(plain),
    "Object.values": sequenceOf(contentsOf(first)),
    "Object.entries": sequenceOf(container("tuple", plain, contentsOf(first))),
  },
  methods: {
    ...each("at pop shift find findLast", elements),
    ...each(
      "copy slice splice filter sort toSorted reverse toReversed toSpliced fill with",
      receiver,
    ),
    ...each("add set finally union intersection difference", receiver),
    ...each(
      "join includes indexOf lastIndexOf findIndex some every has delete push unshift toString",
      plain,
    ),
    ...each("reduce reduceRight", any(returnedBy(first), argument(1))),
    "get": lookedUp,
    "map": sequenceOf(mapped),
    "flatMap": sequenceOf(flattened(mapped)),
    "flat": sequenceOf(flattened(elements)),
    "concat": sequenceOf(any(elements, flattened(allArguments))),
    "keys": sequenceOf(keysOf(receiver)),
    "values": sequenceOf(elements),
    "entries": sequenceOf(container("tuple", keysOf(receiver), elements)),
    "then": container("promise", returnedBy(first, settled)),
    "catch": container("promise", any(settled, returnedBy(first))),
    "bind": partialOf(receiver),
  },
  callbackArguments: {
    ...each("map flatMap filter find findLast findIndex findLastIndex some every", [
      elements,
      plain,
    ]),
    ...each("sort toSorted", [elements, elements]),
    ...each("reduce reduceRight", [
      (use) => (use.call.args.length > 1 ? argument(1) : elements)(use),
      elements,
    ]),
    "forEach": [elements, keysOf(receiver)],
    "then": [settled],
    "Array.from": [itemsOf(first)],
  },
  selfContained:
    /^((node:)?(path|os|url|crypto|fs)\.[\w.]+|(Math|Date|Intl|Buffer|String|Number)\.\w+)$/,
  inert:
    /(^|\.)(expect|assert\w*|to[A-Z]\w*|(deepE|strictE|deepStrictE|e)qual|log|warn|error|debug|info|push|unshift|add|set|has|delete|indexOf|includes|bind|assign|freeze|defineProperty|setPrototypeOf|spyOn|mocked|memo|forwardRef|useCallback|remove(Event)?Listener|off|isArray|inherits|String|Boolean)$/,
  containerTypes: {
    ...each(
      "Array ReadonlyArray ArrayLike Set ReadonlySet WeakSet Iterable Iterator IterableIterator " +
        "Generator AsyncIterable AsyncIterator AsyncIterableIterator AsyncGenerator",
      "sequence" as const,
    ),
    ...each("Map ReadonlyMap WeakMap", "mapping" as const),
    ...each("Promise PromiseLike", "promise" as const),
    "Record": "record",
  },
  plainTypes: new Set(
    "String Number Boolean Symbol BigInt PropertyKey Uppercase Lowercase".split(" "),
  ),
};

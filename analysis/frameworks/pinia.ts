/**
 * Pinia's stores, and the helpers that give their members to a component.
 * See https://pinia.vuejs.org/cookbook/options-api.html
 * @module
 */

import { once } from "../base/maps.ts";
import { type ExprId, type MemberExpr, NONE } from "../collect/facts.ts";
import { MAPS_STORE } from "../languages/typescript/components/vue.ts";
import type { Program } from "../resolve/program.ts";
import { returnsOf } from "../resolve/rules/calls.ts";
import { contents } from "../resolve/rules/containers.ts";
import { evaluate } from "../resolve/rules/evaluate.ts";
import { memberOf } from "../resolve/rules/members.ts";
import { argument, container, type Model, returnedBy } from "../resolve/rules/models.ts";
import type { Solver } from "../resolve/solver/solver.ts";
import type { Values } from "../resolve/solver/values.ts";
import type { Definition, SourceFile } from "../resolve/source_file.ts";
import { allCallsNamed, argumentOf, type Call, callsNamed } from "../resolve/written_calls.ts";
import type { Framework, Link, Linker } from "./framework.ts";
import { linksTo, wordsOfMember } from "./store_words.ts";
import { callGiven, itemsAt, keysAt, membersIn, stringAt } from "./syntax.ts";
import { member, ofKind } from "./vue.ts";

/** A store has what its setup function returns, or the state, getters and actions of its options. */
const store: Model = (use) => {
  const last = argument(use.call.args.length > 1 ? 1 : 0);
  const options = ofKind("literal", last);
  return [
    ...returnedBy(ofKind("function", last))(use),
    ...returnedBy(ofKind("function", member(options, "state")))(use),
    ...["getters", "actions"].flatMap((name) => ofKind("literal", member(options, name))(use)),
  ];
};

function valuesAt(s: Solver, file: SourceFile, id: ExprId): Values {
  return id === NONE ? [] : evaluate(s, s.root(file), id);
}

/** The parts of the store that a hook such as `useCart` gives. */
function storesOf(s: Solver, file: SourceFile, hook: ExprId): Values {
  return valuesAt(s, file, hook).flatMap((it) => contents(s, it));
}

/** The `state` of a getter, of a function in `mapState`, and of one that `$patch` is given. */
function handedTo(s: Solver, fn: Definition, index: number): Values | undefined {
  const { file } = fn;
  if (index > 0 || file.language.hasKeywordArguments) return undefined;
  const [id = NONE] = file.expressionsOf(fn);
  const call = callGiven(file, id)?.call;
  if (!call) return undefined;
  if (call.name === "$patch") return valuesAt(s, file, call.receiver);
  if (MAPS_STORE.includes(call.name)) return storesOf(s, file, argumentOf(call, "", 0));
  const isGetter = gettersOf(s.program).get(fn.name)?.includes(fn);
  return isGetter ? storesOf(s, file, call.id) : undefined;
}

/** The call of `defineStore` in whose options an object stands, as `this` does for its `actions`. */
function storeAround(file: SourceFile, object: ExprId): Call | undefined {
  return (file.exprs[object].kind === "container" ? callsNamed(file, "defineStore") : [])
    .find((call) => itemsAt(file, call.expr.arguments.at(-1)?.value ?? NONE).includes(object));
}

/** The getters of all stores, by name. */
const gettersOf = once((program: Program) =>
  Map.groupBy(
    allCallsNamed(program, "defineStore").flatMap(({ file, expr }) => {
      const options = file.exprs[expr.arguments.at(-1)?.value ?? NONE];
      return (options?.kind === "container" ? options.entries : [])
        .filter(({ key }) => stringAt(file, key)?.word === "getters")
        .flatMap(({ value }) => itemsAt(file, value)).map((id) => file.exprs[id])
        .flatMap((it) => it.kind === "definition" ? file.definitions[it.definition] : []);
    }),
    ({ name }) => name,
  )
);

/** `this.api` in an action is the store's, and a getter is read as what it returns. */
function memberValues(s: Solver, file: SourceFile, { object, name }: MemberExpr): Values {
  if (file.language.hasKeywordArguments) return [];
  const own = storeAround(file, object);
  const getters = gettersOf(s.program).get(name) ?? [];
  if (!own && getters.length === 0) return [];
  return (own ? storesOf(s, file, own.id) : valuesAt(s, file, object))
    .flatMap((part) => memberOf(s, s.root(file), part, name))
    .flatMap((value) =>
      value.kind === "function" && getters.includes(value.definition)
        ? s.read(returnsOf(s.root(value.definition.file), value.definition))
        : value
    );
}

/** `this.count` in a store's options, the keys of `$patch`, and the names that `mapState` lists. */
class StoreWords implements Linker {
  constructor(private readonly s: Solver) {}

  wordsFor = wordsOfMember;

  linksIn(file: SourceFile): Link[] {
    const { s } = this;
    const reads = callsNamed(file, "defineStore").length > 0 ? membersIn(file, () => true) : [];
    const own = reads.flatMap((read) => {
      const store = storeAround(file, read.object);
      return store ? linksTo(s, storesOf(s, file, store.id), [read], read.kind) : [];
    });
    const patched = callsNamed(file, "$patch").flatMap((call) =>
      linksTo(s, valuesAt(s, file, call.receiver), keysAt(file, argumentOf(call, "", 0)), "key")
    );
    const mapped = MAPS_STORE.flatMap((name) => callsNamed(file, name)).flatMap((call) => {
      const names = itemsAt(file, argumentOf(call, "", 1)).flatMap((id) =>
        stringAt(file, id) ?? []
      );
      return linksTo(s, storesOf(s, file, argumentOf(call, "", 0)), names, "string");
    });
    return [...own, ...patched, ...mapped];
  }
}

export const PINIA: Framework = {
  name: "Pinia",
  packages: ["pinia"],
  linkers: [StoreWords],
  models: {
    functions: {
      "pinia.defineStore": container("callable", store),
      "pinia.storeToRefs": argument(0),
    },
    handedTo,
    memberValues,
  },
};

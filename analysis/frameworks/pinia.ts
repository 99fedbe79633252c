/**
 * Pinia's stores, and the helpers that give their members to a component.
 * See https://pinia.vuejs.org/cookbook/options-api.html
 * @module
 */

import { type ExprId, NONE } from "../collect/facts.ts";
import { MAPS_STORE } from "../languages/typescript/components/vue.ts";
import { contents } from "../resolve/rules/containers.ts";
import { evaluate } from "../resolve/rules/evaluate.ts";
import { argument, container, type Model, returnedBy } from "../resolve/rules/models.ts";
import type { Solver } from "../resolve/solver/solver.ts";
import type { Values } from "../resolve/solver/values.ts";
import type { Definition, SourceFile } from "../resolve/source_file.ts";
import { argumentOf, callsNamed } from "../resolve/written_calls.ts";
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
  const options = file.exprs[call.expr.arguments.at(-1)!.value];
  const isGetter = call.name === "defineStore" && options.kind === "container" &&
    options.entries.some(({ key, value }) =>
      stringAt(file, key)?.word === "getters" && itemsAt(file, value).includes(id)
    );
  return isGetter ? storesOf(s, file, call.id) : undefined;
}

/** `this.count` in a store's options, the keys of `$patch`, and the names that `mapState` lists. */
class StoreWords implements Linker {
  constructor(private readonly s: Solver) {}

  wordsFor = wordsOfMember;

  linksIn(file: SourceFile): Link[] {
    const { s } = this;
    const own = callsNamed(file, "defineStore").flatMap((call) => {
      const options = file.exprs[call.expr.arguments.at(-1)?.value ?? NONE];
      const parts = options?.kind === "container" ? options.entries.map(({ value }) => value) : [];
      const reads = membersIn(file, () => true).filter(({ object }) => parts.includes(object));
      return reads.flatMap((read) => linksTo(s, storesOf(s, file, call.id), [read], read.kind));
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
  },
};

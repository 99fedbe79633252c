/**
 * What Vue's reactivity, Pinia's stores and Svelte's runes do with the values that they are given.
 * Their component files are read by `languages/typescript/components`.
 * @module
 */

import { type ExprId, NONE } from "../collect/facts.ts";
import { contents, unwrapped } from "../resolve/rules/containers.ts";
import { evaluate } from "../resolve/rules/evaluate.ts";
import { memberOf } from "../resolve/rules/members.ts";
import { argument, container, each, type Model, returnedBy } from "../resolve/rules/models.ts";
import { writtenType } from "../resolve/types/annotations.ts";
import type { Solver } from "../resolve/solver/solver.ts";
import type { SourceFile } from "../resolve/source_file.ts";
import { argumentOf, callsNamed } from "../resolve/written_calls.ts";
import type { Framework, Link, Linker } from "./framework.ts";
import { lazyComponent } from "./lazy.ts";
import { linksTo, wordsOfMember } from "./store_words.ts";
import { keysAt, membersIn } from "./syntax.ts";

const first = argument(0);

const member = (source: Model, name: string): Model => (use) =>
  source(use).flatMap((value) => memberOf(use.s, use.call.frame, value, name));

const ofKind = (kind: "function" | "literal", source: Model): Model => (use) =>
  source(use).filter((value) => value.kind === kind);

/** `computed(getter)` or `computed({ get, set })`. */
const computed: Model = (use) => [
  ...returnedBy((use) => first(use).filter(({ kind }) => kind !== "literal"))(use),
  ...returnedBy(member(ofKind("literal", first), "get"))(use),
];

const held: Model = (use) => first(use).flatMap((value) => unwrapped(use.s, value));

export const VUE: Framework = {
  name: "Vue",
  packages: ["vue"],
  models: {
    functions: {
      ...each("vue.reactive vue.shallowReactive vue.readonly vue.markRaw", writtenType(0, first)),
      ...each("vue.ref vue.shallowRef", container("ref", writtenType(0, held))),
      "vue.computed": container("ref", writtenType(0, computed)),
      ...each("vue.unref vue.toValue", held),
      "vue.toRefs": first,
      "vue.defineAsyncComponent": lazyComponent,
      "defineModel": container("ref", writtenType(0, ({ s }) => [s.make.unknown()])),
    },
    containerTypes: each(
      "vue.Ref vue.ShallowRef vue.ComputedRef vue.WritableComputedRef vue.MaybeRef",
      "ref" as const,
    ),
  },
};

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

/** `this.count` in a store's options, and the keys of `$patch`. */
class StoreWords implements Linker {
  constructor(private readonly s: Solver) {}

  wordsFor = wordsOfMember;

  linksIn(file: SourceFile): Link[] {
    const { s } = this;
    const valuesAt = (id: ExprId) => id === NONE ? [] : evaluate(s, s.root(file), id);
    const storesOf = (id: ExprId) => valuesAt(id).flatMap((hook) => contents(s, hook));
    const own = callsNamed(file, "defineStore").flatMap((call) => {
      const options = file.exprs[call.expr.arguments.at(-1)?.value ?? NONE];
      const parts = options?.kind === "container" ? options.entries.map(({ value }) => value) : [];
      const reads = membersIn(file, () => true).filter(({ object }) => parts.includes(object));
      return reads.flatMap((read) => linksTo(s, storesOf(call.id), [read], read.kind));
    });
    const patched = callsNamed(file, "$patch").flatMap((call) =>
      linksTo(s, valuesAt(call.receiver), keysAt(file, argumentOf(call, "", 0)), "key")
    );
    return [...own, ...patched];
  }
}

export const PINIA: Framework = {
  name: "Pinia",
  packages: ["pinia"],
  linkers: [StoreWords],
  models: {
    functions: { "pinia.defineStore": container("callable", store), "pinia.storeToRefs": first },
  },
};

export const SVELTE: Framework = {
  name: "Svelte",
  packages: ["svelte"],
  models: {
    functions: {
      ...each("$state $state.raw $state.snapshot $derived $bindable", writtenType(0, first)),
      "$derived.by": writtenType(0, returnedBy(first)),
      // `$store` is collected as an `await` of the store.
      ...each(
        "svelte/store.writable svelte/store.readable",
        container("promise", writtenType(0, first)),
      ),
    },
    containerTypes: each("svelte/store.Writable svelte/store.Readable", "promise" as const),
  },
};

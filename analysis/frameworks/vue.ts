/**
 * What Vue's reactivity and Svelte's runes do with the values that they are given.
 * Their component files are read by `languages/typescript/components`.
 * @module
 */

import { camelCase } from "../languages/typescript/components/view.ts";
import { awaited, unwrapped } from "../resolve/rules/containers.ts";
import { evaluate } from "../resolve/rules/evaluate.ts";
import { memberOf } from "../resolve/rules/members.ts";
import { argument, container, each, type Model, returnedBy } from "../resolve/rules/models.ts";
import { indirectMembers } from "../resolve/sites/member_symbols.ts";
import { writtenType } from "../resolve/types/annotations.ts";
import type { Solver } from "../resolve/solver/solver.ts";
import { isContainer } from "../resolve/solver/values.ts";
import type { Definition, SourceFile } from "../resolve/source_file.ts";
import { argumentOf, callsNamed } from "../resolve/written_calls.ts";
import type { Framework, Link, Linker } from "./framework.ts";
import { lazyComponent } from "./lazy.ts";
import { callKeyedBy, stringAt, wordsIn } from "./syntax.ts";

const first = argument(0);

export const member = (source: Model, name: string): Model => (use) =>
  source(use).flatMap((value) => memberOf(use.s, use.call.frame, value, name));

export const ofKind = (kind: "function" | "literal", source: Model): Model => (use) =>
  source(use).filter((value) => value.kind === kind);

/** `computed(getter)` or `computed({ get, set })`. */
const computed: Model = (use) => [
  ...returnedBy((use) => first(use).filter(({ kind }) => kind !== "literal"))(use),
  ...returnedBy(member(ofKind("literal", first), "get"))(use),
];

const held: Model = (use) => first(use).flatMap((value) => unwrapped(use.s, value));

/** `@update:page-size` listens to the prop that `defineModel("pageSize")` declares. */
class ModelEvents implements Linker {
  constructor(private readonly s: Solver) {}

  wordsFor(prop: Definition): string[] {
    const { name } = prop;
    const forms = [name, name.replace(/\B[A-Z]/g, (it) => `-${it.toLowerCase()}`)];
    return isModel(prop) ? forms.map((form) => UPDATE + form) : [];
  }

  linksIn(file: SourceFile): Link[] {
    const { s } = this;
    return (file.path.endsWith(".vue") ? wordsIn(file, UPDATE) : []).flatMap((event) => {
      const tag = callKeyedBy(file, event.id)?.call;
      if (tag?.expr.form !== "jsx" || !event.word.startsWith(UPDATE)) return [];
      const at = event.at + UPDATE.length;
      const [name] = /^[\w-]*/.exec(s.program.index.text(file.path)!.slice(at, at + 200))!;
      return evaluate(s, s.root(file), tag.expr.callee)
        .flatMap((it) =>
          it.kind === "function" ? indirectMembers(s, it.definition, camelCase(name)) : []
        )
        .filter(isModel).map((target): Link => ({
          ...event,
          word: UPDATE + name,
          target,
          kind: "key",
        }));
    });
  }
}

const UPDATE = "update:";

function isModel({ file, fact }: Definition): boolean {
  return file.path.endsWith(".vue") &&
    callsNamed(file, "defineModel").some((call) =>
      (stringAt(file, argumentOf(call, "", 0)) ?? call.expr).at === fact.at
    );
}

export const VUE: Framework = {
  name: "Vue",
  packages: ["vue"],
  isUsedBy: (program) => program.pathsWith("defineModel").size > 0,
  linkers: [ModelEvents],
  models: {
    functions: {
      ...each("vue.reactive vue.shallowReactive vue.readonly vue.markRaw", writtenType(0, first)),
      ...each("vue.ref vue.shallowRef", container("ref", writtenType(0, held))),
      "vue.computed": container("ref", writtenType(0, computed)),
      ...each("vue.unref vue.toValue", held),
      "vue.toRefs": first,
      // A key is opaque until it is injected, as a promise is until it is awaited.
      "vue.inject": writtenType(
        0,
        (use) =>
          first(use).flatMap((key) => isContainer(key) ? awaited(use.s, key) : use.s.make.result),
      ),
      "vue.defineAsyncComponent": lazyComponent,
      "defineModel": container("ref", writtenType(0, ({ s }) => [s.make.unknown()])),
    },
    containerTypes: {
      ...each(
        "vue.Ref vue.ShallowRef vue.ComputedRef vue.WritableComputedRef vue.MaybeRef",
        "ref" as const,
      ),
      "vue.InjectionKey": "promise",
    },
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

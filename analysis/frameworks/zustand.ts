/**
 * zustand. A store is a function that selects from its state, and has `getState` beside.
 * See https://zustand.docs.pmnd.rs/apis/create
 * @module
 */

import { CALL_SIGNATURE, type ExprId, NONE } from "../collect/facts.ts";
import { awaited } from "../resolve/rules/containers.ts";
import { evaluate } from "../resolve/rules/evaluate.ts";
import { argument, container, each, type Model, receiver } from "../resolve/rules/models.ts";
import { resolved, returnedBy } from "../resolve/rules/models.ts";
import type { Solver } from "../resolve/solver/solver.ts";
import type { Values } from "../resolve/solver/values.ts";
import type { Definition, SourceFile } from "../resolve/source_file.ts";
import { typeOf, writtenType } from "../resolve/types/annotations.ts";
import { argumentOf, type Call, callAt, callsNamed } from "../resolve/written_calls.ts";
import type { Framework, Link, Linker } from "./framework.ts";
import { linksTo, wordsOfMember } from "./store_words.ts";
import { callGiven, keysAt, libraryNameOf } from "./syntax.ts";

const first = argument(0);
const state = resolved(receiver);

/** The method by which `create<State>()` is called again. */
const CURRIED = "create()";

const method = (name: string, held: Model): Model => (use) =>
  container("promise", held)(use).map((store) => use.s.make.method(store, name));

const typed = writtenType(0, ({ s }) => [s.make.unknown()]);
const store = method(CALL_SIGNATURE, writtenType(0, returnedBy(first)));
const curried = method(CURRIED, typed);
const selected = returnedBy(first, state);
const reopened = method(CALL_SIGNATURE, state);

/** The state of the `create<State>(…)` in whose initializer a parameter such as `set` is called. */
function stateAround(s: Solver, { file, expr }: Call, position: number): Values {
  const isGiven = file.assignmentsOf(expr.callee).some((id) => {
    const source = file.exprs[id];
    return source.kind === "parameter" && source.index === position;
  });
  return (isGiven ? ["create", "createStore"].flatMap((name) => callsNamed(file, name)) : [])
    .filter((call) => {
      const isInOne = file.definitions.some(({ kind, fact: { start, end } }) =>
        kind === "variable" && start <= call.expr.at && call.expr.at < expr.at && expr.at < end
      );
      return isInOne &&
        libraryNameOf(s.program, call).startsWith("zustand");
    }).flatMap(({ expr }) =>
      expr.typeArguments.slice(0, 1).flatMap((id) => typeOf(s, s.root(file), id))
    );
}

/** The state of the stores that an expression is. */
function statesAt(s: Solver, file: SourceFile, id: ExprId): Values {
  return (id === NONE ? [] : evaluate(s, s.root(file), id)).flatMap((store) =>
    store.kind === "method" && store.name === CALL_SIGNATURE ? awaited(s, store.receiver) : []
  );
}

/** A selector that a store is not given directly: in `useShallow(…)` or `useStore(store, …)`. */
function handedTo(s: Solver, selector: Definition, index: number): Values | undefined {
  const { file } = selector;
  if (index > 0 || selector.name || file.language.hasKeywordArguments) return undefined;
  const isOurs = (call: Call) => libraryNameOf(s.program, call).startsWith("zustand");
  let call = callGiven(file, file.expressionsOf(selector)[0] ?? NONE)?.call;
  if (!call || !/^use(?:Shallow|Store\w*)$/.test(call.name) || !isOurs(call)) return undefined;
  if (call.name === "useShallow") call = callGiven(file, call.id)?.call;
  const store = !call ? NONE : isOurs(call) ? argumentOf(call, "", 0) : call.expr.callee;
  const states = statesAt(s, file, store);
  return states.length > 0 ? states : undefined;
}

/** The keys that `set({ … })` and `useStore.setState({ … })` write. */
class Updates implements Linker {
  constructor(private readonly s: Solver) {}

  wordsFor = wordsOfMember;

  linksIn(file: SourceFile): Link[] {
    const { s } = this;
    return ["set", "setState"].flatMap((name) => callsNamed(file, name)).flatMap((call) => {
      const keys = keysAt(file, argumentOf(call, "", 0));
      if (keys.length === 0) return [];
      const states = call.receiver === NONE
        ? stateAround(s, call, 0)
        : statesAt(s, file, call.receiver);
      return linksTo(s, states, keys, "key");
    });
  }
}

export const ZUSTAND: Framework = {
  name: "zustand",
  packages: ["zustand"],
  linkers: [Updates],
  models: {
    callResult(s, { file }, id) {
      const call = callAt(file, id)!;
      const states = call.name === "get" && call.receiver === NONE ? stateAround(s, call, 1) : [];
      return states.length > 0 ? states : undefined;
    },
    handedTo,
    functions: {
      ...each("zustand/react/shallow.useShallow zustand/shallow.useShallow", first),
      ...each<Model>(
        "zustand.useStore zustand/traditional.useStoreWithEqualityFn",
        (use) =>
          use.call.args.length > 1
            ? returnedBy(argument(1))(use)
            : first(use).flatMap((it) =>
              it.kind === "method" ? awaited(use.s, it.receiver) : use.s.make.result
            ),
      ),
      ...each<Model>(
        "zustand zustand.create zustand.createStore zustand/vanilla.createStore zustand/traditional.createWithEqualityFn",
        (use) => (use.call.args.length > 0 ? store : curried)(use),
      ),
      ...each(
        "zustand/middleware.persist zustand/middleware.devtools zustand/middleware.subscribeWithSelector " +
          "zustand/middleware/immer.immer",
        first,
      ),
    },
    storeMethods: {
      [CURRIED]: reopened,
      [CALL_SIGNATURE]: (use) => (use.call.args.length > 0 ? selected : state)(use),
      ...each("getState getInitialState", state),
    },
    callbackArguments: { [CALL_SIGNATURE]: [state] },
  },
};

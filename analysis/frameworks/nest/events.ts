/**
 * NestJS's events: `emit("gone")` calls each method that has `@OnEvent("gone")`.
 * @module
 */

import { lastName } from "../../collect/children.ts";
import type { ExprId } from "../../collect/facts.ts";
import { Constants, HOLE } from "../../resolve/constants.ts";
import type { Outcome } from "../../resolve/sites/outcome.ts";
import type { Solver } from "../../resolve/solver/solver.ts";
import type { Definition, SourceFile } from "../../resolve/source_file.ts";
import { argumentsOf, calleeOf, receiverOf, type Spot } from "../../resolve/spots.ts";
import { allCallsNamed } from "../../resolve/written_calls.ts";
import { Key } from "../../store/keys.ts";
import type { Linker } from "../framework.ts";
import { decoratedWith } from "./decorators.ts";

const EMITS = ["emit", "emitAsync"];
const PACKAGES = ["@nestjs/event-emitter", "eventemitter2"];

export class NestEvents implements Linker {
  readonly #constants: Constants;
  #listeners?: readonly { readonly definition: Definition; readonly events: readonly string[] }[];

  constructor(private readonly s: Solver) {
    this.#constants = new Constants(s.program);
  }

  outcomeAt(file: SourceFile, id: ExprId): Outcome | undefined {
    const call = { file, id };
    if (!EMITS.includes(lastName(file.exprs, calleeOf(call).id) ?? "")) return undefined;
    const isEmitter = file.exprs[receiverOf(call)?.id ?? id].kind === "member" &&
      PACKAGES.some((name) => this.s.program.pathsWith(Key.package(name)).has(file.path));
    const emitted = isEmitter ? this.#eventsOf(call) : [];
    // The emitter may be another one than the application's, so no edge is exact.
    const callees = this.#all()
      .filter(({ events }) => events.some((wanted) => emitted.some((it) => hears(wanted, it))))
      .map(({ definition }) => (
        { definition, isExact: false, via: "event", passesArguments: false, bound: 0 }
      ));
    return callees.length > 0 ? { callees, external: true, doubt: undefined } : undefined;
  }

  callsReaching(definition: Definition): Spot[] {
    const isListener = definition.fact.decorators.length > 0 &&
      this.#all().some((it) => it.definition === definition);
    return isListener ? EMITS.flatMap((name) => allCallsNamed(this.s.program, name)) : [];
  }

  #all() {
    return this.#listeners ??= decoratedWith(this.s.program, "OnEvent")
      .map(([definition, call]) => ({ definition, events: this.#eventsOf(call) }));
  }

  #eventsOf(call: Spot): string[] {
    return this.#constants.items(argumentsOf(call)[0]).flatMap((it) => this.#constants.texts(it))
      .filter((text) => !text.includes(HOLE));
  }
}

/** `order.*` hears one more step, and `order.**` any number. */
function hears(wanted: string, emitted: string): boolean {
  const [steps, given] = [wanted.split("."), emitted.split(".")];
  const rest = steps.indexOf("**");
  return (rest >= 0 || steps.length === given.length) &&
    steps.slice(0, rest < 0 ? undefined : rest).every((it, at) => it === "*" || it === given[at]);
}

/**
 * NestJS's modules: what each provides, exports and imports, and so what can be injected where.
 * @module
 */

import { type Constant, Constants } from "../../resolve/constants.ts";
import type { Program } from "../../resolve/program.ts";
import type { Definition } from "../../resolve/source_file.ts";
import { argumentsOf, type Spot } from "../../resolve/spots.ts";
import type { Fault } from "../framework.ts";
import { methodOf } from "../routing/declared.ts";
import { decoratedWith, nestDecoratorsOf } from "./decorators.ts";

type List = "providers" | "controllers" | "imports" | "exports";

export interface NestModule extends Record<List, Set<Definition>> {
  /** The classes that it makes. One that is only the token of a factory or a value is not. */
  readonly made: Set<Definition>;
  isGlobal: boolean;
  /** Whether one of its lists has an entry that could not be read. */
  isOpen: boolean;
}

export class NestModules {
  readonly all = new Map<Definition, NestModule>();
  readonly #constants: Constants;
  readonly #read = new Set<string>();

  constructor(private readonly program: Program) {
    this.#constants = new Constants(program);
    const declared = decoratedWith(program, "Module");
    for (const [cls] of declared) {
      this.all.set(cls, {
        providers: new Set(),
        controllers: new Set(),
        imports: new Set(),
        exports: new Set(),
        made: new Set(),
        isGlobal: nestDecoratorsOf(program, cls).some(([name]) => name === "Global"),
        isOpen: false,
      });
    }
    for (const [cls, call] of declared) this.#add(this.all.get(cls)!, argumentsOf(call)[0]);
  }

  /** The constructors' parameters that their module cannot fill, which stop the application's start. */
  faults(): Fault[] {
    const globals = [...this.all].filter(([, { isGlobal }]) => isGlobal).map(([cls]) => cls);
    return [...this.all].flatMap(([owner, module]) => {
      const sources = new Set([...module.imports, ...globals]);
      // The set grows while it is walked: a module may export another.
      for (const source of sources) this.all.get(source)?.exports.forEach((it) => sources.add(it));
      const isCertain = ![owner, ...sources].some((it) => this.all.get(it)?.isOpen);
      return [...module.made].flatMap((cls) =>
        this.#injectedIn(cls).filter(({ cause }) =>
          !module.providers.has(cause) && !sources.has(cause)
        )
          .map((found) => ({
            ...found,
            message:
              `${owner.name} neither provides ${found.cause.name} nor imports a module that exports it`,
            isCertain,
          }))
      );
    });
  }

  #injectedIn(cls: Definition): Pick<Fault, "place" | "at" | "cause">[] {
    const place = methodOf(this.#constants, cls, "constructor");
    if (!place) return [];
    const { file, fact } = place;
    const text = this.program.index.text(file.path)!;
    return fact.parameters.flatMap(({ annotation, at }, index) => {
      // With `@Inject(…)` or `@Optional()`, the type does not decide.
      if (text.slice(fact.parameters[index - 1]?.at ?? fact.at, at).includes("@")) return [];
      return this.program.definitionsOf(file, annotation).filter(({ kind }) => kind === "class")
        .map((cause) => ({ place, at, cause }));
    });
  }

  #add(module: NestModule, options: Spot | undefined): void {
    for (const list of ["providers", "controllers", "imports", "exports"] as const) {
      for (const item of this.#constants.items(this.#constants.entry(options, list))) {
        const values = this.#constants.of(item);
        if (values.length === 0) module.isOpen = true;
        for (const value of values) this.#addEntry(module, list, value);
      }
    }
  }

  #addEntry(module: NestModule, list: List, value: Constant): void {
    const constants = this.#constants;
    const named = (spot: Spot, key: string) => constants.definitions(constants.entry(spot, key));
    const add = (classes: Definition[]) => classes.forEach((it) => module[list].add(it));
    if (value.kind === "definition") {
      add([value.definition]);
      if (list === "providers" || list === "controllers") module.made.add(value.definition);
    } else if (value.kind === "outside" && value.origin.endsWith(".forwardRef")) {
      add(
        constants.definitions(argumentsOf(value.calls[0].spot)[0])
          .flatMap(({ file, fact }) =>
            fact.returns.flatMap((id) => constants.definitions({ file, id }))
          ),
      );
    } else if (value.kind === "container") {
      const { spot } = value;
      add([...named(spot, "provide"), ...named(spot, "module")]);
      for (const cls of list === "providers" ? named(spot, "useClass") : []) module.made.add(cls);
      // What `Mail.forRoot()` gives adds to the module `Mail`.
      const dynamic = this.all.get(named(spot, "module")[0]);
      const key = `${spot.id} ${spot.file.path}`;
      if (!dynamic || this.#read.has(key)) return;
      this.#read.add(key);
      dynamic.isGlobal ||= constants.entry(spot, "global") !== undefined;
      this.#add(dynamic, spot);
    }
  }
}

/**
 * Classes and interfaces by descent: bases, the order in which members are looked up, subclasses.
 * @module
 */

import { type ExprId, NONE } from "../collect/facts.ts";
import { childrenOf } from "../collect/children.ts";
import type { Declaration } from "./declarations.ts";
import { baseNames, Key } from "../store/keys.ts";
import { append, memo } from "../base/maps.ts";
import { classesMadeBy, extendedParameter, isApplied, promisedBases } from "./mixins.ts";
import type { Program } from "./program.ts";
import { Definition, type SourceFile } from "./source_file.ts";

/** A class of the repository, the dotted name of an outside one, or `UNKNOWN_BASE`. */
export type Base = Definition | string;

export const UNKNOWN_BASE = "?";

export class Hierarchy {
  readonly #bases = new Map<Definition, readonly Base[]>();
  readonly #orders = new Map<Definition, readonly Base[]>();
  readonly #children = new Map<Definition, readonly Definition[]>();
  readonly #heirs = new Map<SourceFile, Map<string, Definition[]>>();
  readonly #descendants = new Map<Definition, readonly Definition[]>();

  constructor(private readonly program: Program) {}

  /** What it extends directly. */
  basesOf(cls: Definition): readonly Base[] {
    return memo(this.#bases, cls, () => {
      const bases = cls.fact.bases.flatMap((id) => this.#resolve(cls.file, id, 0));
      const merged = cls.file.language.hasInterfaces
        ? [...mergedWith(cls), ...this.program.declarations.ambient.augmentationsOf(cls)]
        : [];
      const promised = promisedBases(cls).flatMap((id) => this.#resolve(cls.file, id, 0));
      return [...new Set([...merged, ...promised.filter(isDefinition), ...bases])]
        .filter((base) => base !== cls);
    });
  }

  /** What a class `implements`. */
  interfacesOf(cls: Definition): Definition[] {
    if (!cls.file.language.hasInterfaces) return [];
    return cls.fact.conforms.flatMap((id) => this.#resolve(cls.file, id, 0)).filter(isDefinition);
  }

  /** The class and its bases in C3 order: https://docs.python.org/3/howto/mro.html */
  orderOf(cls: Definition): readonly Base[] {
    return memo(this.#orders, cls, () => {
      const ancestors = this.#reach(cls, (next) => this.basesOf(next).filter(isDefinition));
      // Two modules' classes can appear to extend each other; C3 would never end on them.
      if (ancestors.includes(cls)) return [...new Set([cls, ...ancestors]), UNKNOWN_BASE];
      const bases = this.basesOf(cls);
      // What a mixin extends is the class that it was given, which comes next among the bases.
      const orders = bases.map((base) =>
        isDefinition(base) && !isApplied(base, cls) ? this.orderOf(base) : [base]
      );
      return [cls, ...(orders.length === 1 ? orders[0] : merge([...orders, bases]))];
    });
  }

  /** The repository's classes in `orderOf`, the class itself first. */
  classesOf(cls: Definition): Definition[] {
    return this.orderOf(cls).filter(isDefinition);
  }

  /** Everything that it extends or implements, at any remove. */
  ancestorsOf(cls: Definition): readonly Definition[] {
    return this.#reach(cls, (next) => this.#parentsOf(next));
  }

  /** Everything that extends or implements it, at any remove. */
  subclassesOf(cls: Definition): readonly Definition[] {
    return memo(this.#descendants, cls, () => this.#reach(cls, (next) => this.#childrenOf(next)));
  }

  /** Whether it descends from an outside class whose dotted name matches. */
  extendsExternal(cls: Definition, name: RegExp): boolean {
    return this.orderOf(cls).some((base) => typeof base === "string" && name.test(base));
  }

  #parentsOf(cls: Definition): Definition[] {
    return [...this.basesOf(cls).filter(isDefinition), ...this.interfacesOf(cls)];
  }

  #childrenOf(cls: Definition): readonly Definition[] {
    return memo(this.#children, cls, () => {
      // A type literal is extended under the name of its alias.
      const named = cls.fact.name ? cls : cls.symbol;
      const names = new Set(this.program.declarations.aliasesOf(named)).add("");
      const candidates = [...names].flatMap((name) =>
        this.program.filesWith(Key.base(name), cls.file)
          .flatMap((file) => memo(this.#heirs, file, () => heirsByName(file)).get(name) ?? [])
      );
      return [...new Set(candidates)].filter((heir) => this.#parentsOf(heir).includes(cls));
    });
  }

  #reach(start: Definition, step: (from: Definition) => readonly Definition[]): Definition[] {
    const found = new Set(step(start));
    for (const next of found) for (const further of step(next)) found.add(further);
    return [...found];
  }

  #resolve(file: SourceFile, id: ExprId, depth: number): Base[] {
    if (depth > MAX_ALIAS_DEPTH) return [UNKNOWN_BASE];
    const expr = file.exprs[id];
    const deeper = (part: ExprId) => this.#resolve(file, part, depth + 1);
    switch (expr.kind) {
      case "index": {
        const bases = deeper(expr.object);
        const isView = !file.language.typesAreValues && typeof bases[0] === "string" &&
          VIEWS.has(bases[0]);
        return isView ? deeper(expr.keys[0]) : bases;
      }
      case "both":
      case "either":
        return childrenOf(expr).flatMap(deeper);
      case "typed":
        return expr.value === NONE ? [UNKNOWN_BASE] : deeper(expr.value);
      case "call": {
        // `namedtuple(…)` makes an outside class, unless it is handed one of ours to extend.
        const given = expr.arguments.flatMap(({ value }) => this.program.definitionsOf(file, value))
          .filter(({ isClassLike }) => isClassLike);
        const maker = this.program.externalNameOf(file, expr.callee);
        const mixins = file.language.hasPrototypes
          ? this.program.definitionsOf(file, expr.callee).flatMap(classesMadeBy)
          : [];
        if (mixins.length > 0) {
          const extended = mixins.flatMap((mixin) => {
            const position = extendedParameter(mixin);
            if (position === NONE) return [];
            const argument = expr.arguments[position];
            return argument?.kind === "positional" ? deeper(argument.value) : UNKNOWN_BASE;
          });
          // A declared result may promise other members than the class behind it has.
          const isHidden = mixins.some(({ parent }) => parent!.fact.declared !== NONE);
          return [...isHidden ? [UNKNOWN_BASE] : [], ...mixins, ...extended];
        }
        return [...given, maker && given.length === 0 ? `${maker}()` : UNKNOWN_BASE];
      }
      default: {
        const declared = this.program.declarationsOf(file, id);
        if (declared.length === 0) return [UNKNOWN_BASE];
        const bases = declared.flatMap((found) => this.#fromDeclaration(found, depth));
        // An interface and a constant of one name are one class to whoever extends them.
        return bases.some(isDefinition) && file.language.hasInterfaces
          ? bases.filter(isDefinition)
          : bases;
      }
    }
  }

  #fromDeclaration(found: Declaration, depth: number): Base[] {
    if (found.kind === "external") return [found.name];
    if (found.kind === "variable") {
      const { file, fact } = found.variable;
      const bases = fact.values.filter((id) => file.exprs[id].kind !== "definition")
        .flatMap((id) => this.#resolve(file, id, depth + 1));
      return bases.length > 0 ? bases : [UNKNOWN_BASE];
    }
    if (found.kind !== "definition") return [UNKNOWN_BASE];
    const { file, fact } = found.definition;
    if (fact.kind === "namespace") return [];
    if (fact.kind !== "type") return [found.definition];
    return fact.declared === NONE ? [UNKNOWN_BASE] : this.#resolve(file, fact.declared, depth + 1);
  }
}

export function isDefinition(base: Base): base is Definition {
  return base instanceof Definition;
}

/** A file's classes and interfaces, by the names of what they extend or implement. */
function heirsByName({ definitions, exprs }: SourceFile): Map<string, Definition[]> {
  const heirs = new Map<string, Definition[]>();
  for (const heir of definitions) {
    for (const id of [...heir.fact.bases, ...heir.fact.conforms]) {
      for (const name of baseNames(exprs, id)) append(heirs, name, heir);
    }
  }
  return heirs;
}

/** Aliases of aliases end long before this; cyclic ones never do. */
const MAX_ALIAS_DEPTH = 8;

/** TypeScript's types that show the members of their first argument. */
export const VIEWS: ReadonlySet<string> = new Set([
  "Omit",
  "Pick",
  "Partial",
  "Required",
  "Readonly",
  "NonNullable",
  "NoInfer",
  "Exclude",
  "Extract",
]);

/** The interfaces that TypeScript merges into a class of the same name. */
function mergedWith(cls: Definition): Definition[] {
  if (!cls.file.language.hasInterfaces || cls.fact.kind !== "class") return [];
  return cls.file.interfacesNamed(cls.name).filter(({ parent }) => parent === cls.parent);
}

/** The C3 merge. Where no order is consistent it takes the leftmost, as TypeScript allows that. */
function merge(lists: (readonly Base[])[]): Base[] {
  const order: Base[] = [];
  let rest = lists.filter((list) => list.length > 0);
  while (rest.length > 0) {
    const isFree = (head: Base) => rest.every((list) => list.indexOf(head) <= 0);
    const next = rest.map(([head]) => head).find(isFree) ?? rest[0][0];
    order.push(next);
    rest = rest.map((list) => list.filter((base) => base !== next)).filter((list) => list.length);
  }
  return order;
}

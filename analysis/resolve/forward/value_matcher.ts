/**
 * Tells whether some values hold the function or class that a forward search is after.
 * @module
 */

import { memo } from "../../base/maps.ts";
import { isConstructor } from "../../languages/languages.ts";
import { partsOf } from "../rules/literals.ts";
import type { Reliance, Solver } from "../solver/solver.ts";
import { isContainer, type Value, type Values } from "../solver/values.ts";
import type { Definition } from "../source_file.ts";
import { isCalledBySyntax } from "./call_finder.ts";

/** A dict of lists of tuples; what lies deeper is not followed. */
const MAX_NESTING = 3;

export class ValueMatcher {
  /** The classes whose call may run it. */
  readonly #classes = new Set<Definition>();
  /** Those of which one of `#classes` is a subclass. */
  readonly #ancestors = new Set<Definition>();
  readonly #known = Array.from(
    { length: MAX_NESTING },
    () => new Map<Value, Reliance & { readonly result: boolean }>(),
  );

  constructor(private readonly s: Solver, private readonly definition: Definition) {
    const cls = isConstructor(definition)
      ? definition.parent
      : definition.fact.kind === "class" && definition;
    if (!cls) return;
    const { hierarchy } = s.program;
    for (const member of [cls, ...hierarchy.subclassesOf(cls)]) {
      this.#classes.add(member);
      for (const ancestor of hierarchy.ancestorsOf(member)) this.#ancestors.add(ancestor);
    }
  }

  isIn(values: Values, nesting = 0): boolean {
    return values.some((value) => this.#holds(value, nesting));
  }

  /** Whether a class, or one of its subclasses, is one whose call may run it. */
  mayStandFor(cls: Definition): boolean {
    return this.#classes.has(cls) || this.#ancestors.has(cls);
  }

  #holds(value: Value, nesting: number): boolean {
    if (value.kind === "function" || value.kind === "label") {
      return value.definition === this.definition;
    }
    if (value.kind === "class") {
      return this.#classes.has(value.definition) ||
        (value.open && this.#ancestors.has(value.definition));
    }
    if (value.kind === "instance") {
      const { definition, s } = this;
      if (!isCalledBySyntax(definition)) return false;
      const { hierarchy } = s.program;
      return hierarchy.orderOf(value.definition).includes(definition.parent!) ||
        (value.open && hierarchy.orderOf(definition.parent!).includes(value.definition));
    }
    if (value.kind === "partial") {
      const { call: { args }, target } = value;
      return this.#holds(target, nesting) ||
        (nesting < MAX_NESTING &&
          args.some((arg) => this.isIn(this.s.read(arg.value), nesting + 1)));
    }
    if (value.kind === "method") return this.#holds(value.receiver, nesting);
    if (!isContainer(value) || nesting === MAX_NESTING) return false;
    const { s } = this;
    const isInParts = () => partsOf(value).some((part) => this.isIn(s.read(part), nesting + 1));
    const { result, isCut } = memo(this.#known[nesting], value, () => s.watch(isInParts));
    if (isCut) s.noteCut();
    return result;
  }
}

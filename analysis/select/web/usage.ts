/**
 * What the code around an expression does with it: calls it at once, keeps it, or only looks at it.
 * @module
 */

import { isNamed, lastName } from "../../collect/children.ts";
import { type CallExpr, type ExprId, type MemberExpr, NONE } from "../../collect/facts.ts";
import { isConstructor } from "../../languages/languages.ts";
import type { Declaration } from "../../resolve/declarations.ts";
import type { Definition, SourceFile } from "../../resolve/source_file.ts";
import type { WebBuilder } from "./builder.ts";
import { CLASS_TESTS, EAGER_CALLERS, NON_INSPECTORS } from "./conventions.ts";
import { registersTag } from "./django.ts";
import type { FileLayout } from "./layout.ts";
import { type Targets, undecorated } from "./targets.ts";

export class Usage {
  private readonly file: SourceFile;
  #argumentCallers?: ReadonlySet<Definition>;

  constructor(
    private readonly builder: WebBuilder,
    private readonly layout: FileLayout,
    private readonly targets: Targets,
  ) {
    this.file = layout.file;
  }

  /** Whether a function or class is called where it is named, or by the call that it is given to. */
  isRunAtOnce(id: ExprId, definition: Definition): boolean {
    if (this.layout.callOf(id) || this.layout.parentOf(id)?.kind === "operator") return true;
    const parent = this.layout.parentOf(id);
    const isQualifier = parent?.kind === "member" && parent.object === id;
    if (isQualifier) {
      const isReceiver = !definition.isFunction || /^(call|apply)$/.test(parent.name);
      return isReceiver && this.isRunAtOnce(this.layout.parentIdOf(id), definition);
    }
    const call = this.layout.callGiven(id);
    if (!call) return false;
    const callees = this.targets.definitionsOf(call.callee);
    if (callees.length === 0) {
      // `@register.filter` shares only its name with the `filter` that calls back.
      return call.form !== "decorator" && !registersTag(this.builder, this.file, call.callee) &&
        EAGER_CALLERS.has(lastName(this.file.exprs, call.callee) ?? "");
    }
    return !definition.isFunction ||
      callees.some((one) => this.builder.readingFunction(one).usage.#callsArguments(one));
  }

  /** Whether a value is put away for later: passed on, or placed in a table. */
  isKept(id: ExprId): boolean {
    const kind = this.layout.parentOf(id)?.kind;
    return kind === "call" || kind === "container";
  }

  isUsedAtOnce(id: ExprId): boolean {
    const kind = this.layout.parentOf(id)?.kind;
    return kind !== undefined && (kind !== "container" || this.layout.callGiven(id) !== undefined);
  }

  /** Whether a class, or a new instance of it, goes to code that may use any of its members. */
  isInspected(cls: ExprId): boolean {
    const { layout, targets, file } = this;
    const parent = layout.parentOf(cls);
    if (parent?.kind === "member") return parent.name === "__dict__";
    if (parent?.kind === "container" && parent.entries.some((e) => e.spread && e.value === cls)) {
      return true;
    }
    const made = layout.callOf(cls) ? layout.parentIdOf(cls) : cls;
    return [made, ...layout.namesHolding(made)].some((id) => {
      const callee = layout.callGiven(id)?.callee;
      if (callee === undefined) return false;
      const outside = targets.externalNameOf(callee);
      if (outside !== undefined) {
        return !NON_INSPECTORS.test(outside) && !/^(vitest|chai|@jest|node:assert)/.test(outside);
      }
      const method = file.exprs[callee];
      return made === cls && method.kind === "member" && /^from_|^register/.test(method.name) &&
        !this.builder.isDefined(method.name);
    });
  }

  isClassTest(id: ExprId): boolean {
    const parent = this.layout.parentOf(id);
    if (parent?.kind === "typed" && parent.type === id) return true;
    const call = this.layout.callGiven(id);
    const name = lastName(this.file.exprs, call?.callee ?? NONE) ?? "";
    if (!call || !CLASS_TESTS.has(name)) return false;
    // `assertRaises(Error, parse, text)` calls its second argument.
    const own = parent === call ? id : this.layout.parentIdOf(id);
    return !/raises|warns/i.test(name) || call.arguments[0].value === own;
  }

  /** `this.save = this.save.bind(this)` changes nothing about who calls it. */
  isRebound(id: ExprId, { name }: MemberExpr): boolean {
    const parent = this.layout.parentOf(id);
    if (parent?.kind !== "member" || parent.name !== "bind") return false;
    const target = this.file.exprs[this.layout.rootOf(id)];
    return target.kind === "member" && target.usage === "write" && target.name === name;
  }

  /** Whether what it calls may be an object with a `__call__`. */
  callsValue({ callee }: CallExpr): boolean {
    const found = this.targets.of(callee);
    const isVariable = ({ kind }: Declaration) => kind === "variable";
    if (found.length > 0) {
      return found.some(isVariable) &&
        this.builder.nodes.program.declarationsOf(this.file, callee).flatMap(undecorated)
          .some(isVariable);
    }
    const expr = this.file.exprs[callee];
    return expr.kind !== "member" || this.builder.isAssigned(expr.name);
  }

  /** Whether it is `table[key]`, `table.get(key)` or a loop's item, or a local that holds one. */
  isEntry(id: ExprId, throughLocals = true): boolean {
    const { exprs, facts } = this.file;
    const expr = exprs[id];
    if (expr.kind === "call") {
      return /^(get|pop|shift|next)$/.test(lastName(exprs, expr.callee) ?? "");
    }
    if (expr.kind === "member") {
      return this.file.language.variablesAreCallees && this.builder.isAssigned(expr.name);
    }
    if (expr.kind !== "name") return expr.kind === "index" || expr.kind === "element";
    const values = throughLocals ? facts.variables[expr.variable]?.values ?? [] : [];
    return values.some((value) => this.isEntry(value, false));
  }

  /** Whether it is the item of a loop over a pydantic model's fields, which come with their class. */
  isFieldName(id: ExprId): boolean {
    const { exprs } = this.file;
    const values = exprs[id]?.kind === "name" ? this.file.assignmentsOf(id) : [];
    return values.length > 0 && values.every((value) => {
      const item = exprs[value];
      return item.kind === "element" &&
        /^(model_fields|__fields__)$/.test(lastName(exprs, item.source) ?? "");
    });
  }

  /** Whether a function, or a class's constructor, may call what it is given before it returns. */
  #callsArguments(callee: Definition): boolean {
    return (this.#argumentCallers ??= argumentCallersIn(this.file)).has(callee);
  }
}

function argumentCallersIn({ exprs, facts, definitions }: SourceFile): Set<Definition> {
  const callers = new Set<Definition>();
  const note = (id: number, owner: Definition) => {
    const expr = exprs[id];
    const values = expr?.kind === "name" ? facts.variables[expr.variable]?.values ?? [] : [];
    const isOwnParameter = values.map((value) => exprs[value])
      .some((value) => value.kind === "parameter" && value.definition === owner.id);
    if (!isOwnParameter) return;
    callers.add(owner);
    if (isConstructor(owner)) callers.add(owner.parent!);
  };
  for (const expr of exprs) {
    if (expr.kind !== "call") continue;
    const owner = definitions[expr.owner];
    note(expr.callee, owner);
    const callee = exprs[expr.callee];
    if (!isNamed(callee) || !EAGER_CALLERS.has(callee.name)) continue;
    for (const { value } of expr.arguments) note(value, owner);
  }
  return callers;
}

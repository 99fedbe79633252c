/**
 * Which model a query set, a row or a class of options is about.
 * @module
 */

import type { ExprId } from "../../collect/facts.ts";
import { contents } from "../../resolve/rules/containers.ts";
import { evaluate } from "../../resolve/rules/evaluate.ts";
import type { Solver } from "../../resolve/solver/solver.ts";
import { isContainer, type Value } from "../../resolve/solver/values.ts";
import type { Definition, SourceFile } from "../../resolve/source_file.ts";
import { allCallsNamed, callAt } from "../../resolve/written_calls.ts";
import { classAround, memberNamed, settingOf } from "../syntax.ts";
import { type Model, Models } from "./models.ts";
import { USER } from "./rows.ts";
import { MANAGER } from "./values.ts";

/** Get it with `s.service(Queries)`. */
export class Queries {
  readonly #models: Models;

  constructor(private readonly s: Solver) {
    this.#models = s.ground.service(Models);
  }

  /**
   * The models of a query set or a manager. The written chain is read first, since it also passes
   * through `values()` and through managers that several models share.
   */
  ofQuerySet(file: SourceFile, id: ExprId, seen = new Set<ExprId>()): Model[] {
    const expr = file.exprs[id];
    if (!expr || seen.has(id)) return [];
    seen.add(id);
    const call = callAt(file, id);
    let found: Model[] = [];
    if (call && CHAINED.test(call.name)) {
      found = this.ofQuerySet(file, call.receiver, seen);
      const isHandedDown = found.length === 0 && call.name === "get_queryset";
      if (isHandedDown) found = this.ofOptions(classAround(file.definitions[call.expr.owner]));
    } else if (expr.kind === "member") {
      found = this.#models.named(file, expr.object).filter((model) =>
        /objects$|_manager$/.test(expr.name) ||
        (typeof model !== "string" && this.#isManager(model, expr.name))
      );
    } else if (expr.kind === "operator") {
      found = this.ofQuerySet(file, expr.left, seen);
    } else if (expr.kind === "index" && expr.keys.length === 0) {
      found = this.ofQuerySet(file, expr.object, seen);
    } else if (expr.kind === "parameter") {
      found = this.#ofParameter(file.definitions[expr.definition], expr.index);
    } else {
      const sources = expr.kind === "either" ? expr.options : file.assignmentsOf(id);
      found = sources.flatMap((source) => this.ofQuerySet(file, source, seen));
    }
    return [...new Set(found.length > 0 ? found : this.#byValue(file, id))];
  }

  /** The models of which an expression is a row. `super()` is the same row as `self`. */
  ofRow(file: SourceFile, id: ExprId): Model[] {
    const expr = file.exprs[id];
    if (expr?.kind !== "super") {
      return expr ? this.#rows(evaluate(this.s, this.s.root(file), id)) : [];
    }
    const cls = file.definitions[expr.definition];
    return this.#models.isModel(cls) ? [cls] : [];
  }

  /** The model of a `Meta`, an admin, a form, a serializer, a filter set or a view. */
  ofOptions(cls: Definition | undefined): Model[] {
    if (!cls) return [];
    const { program } = this.s;
    if (cls.name === "Meta" && this.#models.isModel(cls.parent)) return [cls.parent!];
    if (program.hierarchy.extendsExternal(cls, MANAGER)) return this.#models.managedBy(cls);
    const meta = memberNamed(program, cls, "Meta");
    const model = settingOf(program, meta?.kind === "class" ? meta : cls, "model");
    if (model) return this.#models.named(model.file, model.id);
    const rows = settingOf(program, cls, "queryset");
    if (rows && rows.file.exprs[rows.id].kind !== "constant") {
      return callAt(rows.file, rows.id)?.name === "get_queryset"
        ? []
        : this.ofQuerySet(rows.file, rows.id);
    }
    if (program.hierarchy.extendsExternal(cls, /^django_filters\..*Filter$/)) {
      return this.#filteredBy(cls);
    }
    return program.hierarchy.extendsExternal(cls, /Admin$/)
      ? this.#models.administeredBy(cls)
      : this.#models.shownBy(cls);
  }

  /** The models of the filter sets that have a filter of this class. */
  #filteredBy(filter: Definition): Model[] {
    const { program } = this.s;
    return allCallsNamed(program, filter.name).flatMap(({ file, expr }) => {
      const holder = classAround(file.definitions[expr.owner]);
      const isIt = holder && program.hierarchy.extendsExternal(holder, /FilterSet$/) &&
        program.definitionsOf(file, expr.callee).includes(filter);
      return isIt ? this.ofOptions(holder) : [];
    });
  }

  /** The query set that an admin's or a filter set's method is given, unless its type says more. */
  #ofParameter(method: Definition, index: number): Model[] {
    const { file, fact } = method;
    const { name, annotation } = fact.parameters[index];
    const type = file.exprs[annotation];
    if (type?.kind === "index") return [];
    return /^(?:queryset|qs)$/.test(name) ? this.ofOptions(classAround(method)) : [];
  }

  #isManager(model: Definition, name: string): boolean {
    const setting = settingOf(this.s.program, model, name);
    return /[mM]anager$/.test((setting && callAt(setting.file, setting.id)?.name) ?? "");
  }

  #byValue(file: SourceFile, id: ExprId): Model[] {
    const { s } = this;
    return evaluate(s, s.root(file), id).flatMap((value) => {
      if (isContainer(value)) {
        return value.kind === "collection" ? this.#rows(contents(s, value)) : [];
      }
      const isManager = value.kind === "instance" &&
        s.program.hierarchy.extendsExternal(value.definition, MANAGER);
      return isManager ? this.#models.managedBy(value.definition) : [];
    });
  }

  #rows(values: readonly Value[]): Model[] {
    return values.flatMap((value): Model | [] => {
      if (value.kind === "external") {
        return value.name === USER && value.grade === "instance" ? "User" : [];
      }
      return value.kind === "instance" && this.#models.isModel(value.definition)
        ? value.definition
        : [];
    });
  }
}

const CHAINED =
  /^(?:all|none|filter|exclude|order_by|reverse|annotate|alias|distinct|only|defer|using|values|values_list|union|extra|select_\w+|prefetch_related|get_queryset|filter_queryset)$/;

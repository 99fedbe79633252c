/**
 * SQLAlchemy's mapped classes and their relationships as they are declared. Only declarations are
 * followed, so a rule of the solver may ask.
 * @module
 */

import { memo } from "../../base/maps.ts";
import { childrenOf } from "../../collect/children.ts";
import { type ExprId, NONE } from "../../collect/facts.ts";
import type { Program } from "../../resolve/program.ts";
import type { Solver } from "../../resolve/solver/solver.ts";
import type { Definition, SourceFile } from "../../resolve/source_file.ts";
import { argumentOf, type Call, callAt } from "../../resolve/written_calls.ts";
import { Key } from "../../store/keys.ts";
import type { Span } from "../framework.ts";
import { initializerOf, stringAt } from "../syntax.ts";

export const VERSIONS = /^(.*?(?:^|\/)(?:alembic|migrations)\/(?:\w+\/)?versions\/)[^/]+\.py$/;
export const COLUMN = /^(?:mapped_column|Column)$/;

/** Get it with `s.ground.service(MappedClasses)`. */
export class MappedClasses {
  readonly #program: Program;
  readonly #isMapped = new Map<Definition, boolean>();
  #byBackref?: Map<string | undefined, Definition[]>;

  constructor({ program }: Solver) {
    this.#program = program;
  }

  /** The class that a relationship is given, or else the one in its `Mapped[…]`. */
  relatedBy(call: Call): Definition[] {
    const { file } = call;
    const classesAt = (id: ExprId): Definition[] => {
      const expr = file.exprs[id];
      if (!expr) return [];
      if (expr.kind === "string") return this.named(expr.text.split(".").at(-1)!, file);
      if (expr.kind === "definition") {
        return file.definitions[expr.definition].fact.returns.flatMap(classesAt);
      }
      if (expr.kind !== "name" && expr.kind !== "member") {
        return childrenOf(expr).flatMap(classesAt);
      }
      const found = this.#program.definitionsOf(file, id).filter((it) => this.has(it));
      return found.length > 0 ? found : this.named(expr.name, file);
    };
    const given = argumentOf(call, "argument", 0);
    const variable = file.consumersOf(call.id).find(({ kind }) => kind === "variable");
    return classesAt(
      given !== NONE || !variable ? given : file.facts.variables[variable.by].annotation,
    );
  }

  named(name: string, peer: SourceFile): Definition[] {
    return this.#program.filesWith(Key.symbol(name), peer)
      .filter(({ path }) => !VERSIONS.test(path))
      .flatMap(({ definitions }) => definitions.filter((it) => it.name === name && this.has(it)));
  }

  /** Whether it is a class that has a column, of its own or from a base, or is one of SQLModel's. */
  has(cls: Definition | undefined): boolean {
    return cls?.kind === "class" &&
      memo(
        this.#isMapped,
        cls,
        () =>
          this.#program.hierarchy.extendsExternal(cls, /^sqlmodel\./) ||
          this.#program.hierarchy.classesOf(cls).some(({ members }) =>
            [...members.values()].some(({ file, fact }) =>
              fact.name === "__tablename__" || COLUMN.test(callAt(file, fact.values[0])?.name ?? "")
            )
          ),
      );
  }

  isBackref(name: string): boolean {
    return this.#withBackref().has(name);
  }

  /** The relationships whose `backref` gives a class an attribute of this name. */
  backrefs(cls: Definition, name: string): Definition[] {
    const family = this.#program.hierarchy.classesOf(cls);
    return (this.#withBackref().get(name) ?? [])
      .filter((field) => this.relatedBy(initializerOf(field)!).some((it) => family.includes(it)));
  }

  #withBackref(): ReadonlyMap<string | undefined, readonly Definition[]> {
    const program = this.#program;
    return this.#byBackref ??= Map.groupBy(
      [...program.pathsWith(Key.keyword("backref"))]
        .flatMap((path) => program.file(path).definitions.filter(backrefOf)),
      (field) => backrefOf(field)?.word,
    );
  }
}

/** The name in a field's `backref="shelf"` or `backref=backref("shelf")`. */
export function backrefOf(field: Definition): Span | undefined {
  const call = field.parent?.kind === "class" ? initializerOf(field) : undefined;
  if (call?.name !== "relationship") return undefined;
  const given = argumentOf(call, "backref");
  const options = callAt(call.file, given);
  return stringAt(call.file, options ? argumentOf(options, "name", 0) : given);
}

/** Whether it says `table=True`, which makes a class of SQLModel a table. Facts lack such keywords. */
export function isTable({ index }: Program, { path, fact }: Definition): boolean {
  return /\btable\s*=\s*True\b/.test(index.text(path)!.slice(fact.at, fact.bodyStart));
}

export function tableOf({ file, members }: Definition): string | undefined {
  return stringAt(file, members.get("__tablename__")?.fact.values[0])?.word;
}

/** What Flask-SQLAlchemy calls the table of a class that names none. */
export function defaultTableOf({ name }: Definition): string {
  return name.replace(/(?<=[a-z\d])(?=[A-Z])|(?<=.)(?=[A-Z][a-z])/g, "_").toLowerCase();
}

/**
 * The mapped classes and columns that keywords and strings name, and the attributes of a `backref`.
 * @module
 */

import { type ExprId, NONE } from "../../collect/facts.ts";
import type { Program } from "../../resolve/program.ts";
import type { Solver } from "../../resolve/solver/solver.ts";
import type { Definition, SourceFile } from "../../resolve/source_file.ts";
import { argumentOf, type Call, callAt, callsNamed } from "../../resolve/written_calls.ts";
import { Key } from "../../store/keys.ts";
import type { Link, Linker, Span } from "../framework.ts";
import {
  callGiven,
  callKeyedBy,
  classAround,
  initializerOf,
  memberNamed,
  membersIn,
  partsOf,
  stringAt,
  wordsIn,
} from "../syntax.ts";
import { classesAt } from "../rows.ts";
import { backrefOf, COLUMN, isTable, MappedClasses, tableOf, VERSIONS } from "./mapped.ts";

export class Columns implements Linker {
  readonly #program: Program;
  readonly #mapped: MappedClasses;
  #tables?: Map<string | undefined, Definition[]>;
  #versions?: readonly string[];

  constructor(private readonly s: Solver) {
    this.#program = s.program;
    this.#mapped = s.ground.service(MappedClasses);
  }

  wordsFor(definition: Definition): string[] {
    const { name, parent } = definition;
    if (name === "__tablename__") return [tableOf(parent!) ?? ""];
    if (this.#mapped.has(definition)) return [name];
    return this.#mapped.has(parent) ? [name, backrefOf(definition)?.word ?? ""] : [];
  }

  linksIn(file: SourceFile, word = ""): Link[] {
    if (!file.language.hasKeywordArguments || VERSIONS.test(file.path)) return [];
    const written = (file.isTemplate ? [] : wordsIn(file, word)).flatMap((span) => {
      if (!span.isKeyword) return this.#ofString(span);
      const { name, receiver, expr } = callAt(file, span.id)!;
      // The language itself ties a constructor's other keywords.
      const made = this.#mapped.isBackref(span.word) ? classesAt(this.s, file, expr.callee) : [];
      if (made.length > 0) return this.#backrefs(span, made, "keyword");
      const classes = /^(?:filter_by|values)$/.test(name) ? this.#entitiesOf(file, receiver) : [];
      return this.#members(span, classes, "keyword");
    });
    const isWanted = (name: string) => name.includes(word) && this.#mapped.isBackref(name);
    const read = membersIn(file, isWanted)
      .flatMap((span) => this.#backrefs(span, classesAt(this.s, file, span.object), span.kind));
    return [...written, ...read, ...this.#joins(file)];
  }

  /** A column's attribute is its name in the database, unless it is given another. */
  migrationsOf(definition: Definition): string | undefined {
    const call = initializerOf(definition);
    const isColumn = call && COLUMN.test(call.name) ? !hasOwnName(call) : this.#isField(definition);
    if (!isColumn) return undefined;
    this.#versions ??= [
      ...new Set(this.#program.index.files.flatMap((path) => VERSIONS.exec(path)?.[1] ?? [])),
    ];
    return this.#versions.length === 1 && this.#mapped.has(definition.parent)
      ? this.#versions[0]
      : undefined;
  }

  /** Whether it is an annotated field of one of SQLModel's tables, or of a table's base. */
  #isField(field: Definition): boolean {
    const { hierarchy } = this.#program;
    const { file, parent } = field;
    return (file.variableOf(field)?.fact.annotation ?? NONE) !== NONE && parent?.kind === "class" &&
      initializerOf(field)?.name !== "Relationship" &&
      hierarchy.extendsExternal(parent, /^sqlmodel\./) &&
      [parent, ...hierarchy.subclassesOf(parent)].some((cls) => isTable(this.#program, cls));
  }

  #ofString(span: Span): Link[] {
    const { file } = span;
    const keyed = callKeyedBy(file, span.id)?.call;
    if (keyed) {
      const isUpdate = /^(?:update|values)$/.test(keyed.name);
      return isUpdate ? this.#members(span, this.#entitiesOf(file, keyed.receiver)) : [];
    }
    const given = callGiven(file, span.id);
    if (!given) return [];
    const { call, keyword, position } = given;
    const owner = classAround(file.definitions[call.expr.owner]);
    switch (call.name) {
      case "relationship":
      case "Relationship":
        if (keyword === "back_populates") return this.#members(span, this.#mapped.relatedBy(call));
        return position === 0 || PATH_OPTIONS.test(keyword) ? this.#paths(span) : [];
      case "backref":
        return PATH_OPTIONS.test(keyword) ? this.#paths(span) : [];
      case "ForeignKey":
        return position === 0 ? this.#foreignKey(span) : [];
      case "Field":
        return keyword === "foreign_key" ? this.#foreignKey(span) : [];
      case "ForeignKeyConstraint":
        if (position === 0 || keyword === "columns") {
          return this.#columns(span, owner ? [owner] : []);
        }
        return position === 1 || keyword === "refcolumns" ? this.#foreignKey(span) : [];
      case "order_by":
      case "group_by":
        return this.#columns(span, this.#entitiesOf(file, call.receiver));
      case "refresh":
      case "expire":
      case "flag_modified":
        return position === 1 || keyword === "attribute_names"
          ? this.#members(span, classesAt(this.s, file, argumentOf(call, "instance", 0)))
          : [];
      case "validates":
      case "synonym":
      case "association_proxy":
        return position === 0 || (call.name === "validates" && !keyword)
          ? this.#members(span, owner ? [owner] : [])
          : [];
      case "UniqueConstraint":
      case "PrimaryKeyConstraint":
      case "Index":
        return keyword || (call.name === "Index" && position === 0)
          ? []
          : this.#columns(span, owner ? [owner] : []);
      default:
        return [];
    }
  }

  /** `"Book"`, `"Book.pages"` and `"[Book.shelf_id]"`, which SQLAlchemy evaluates among its classes. */
  #paths(span: Span): Link[] {
    return [...span.word.matchAll(/(?<!\w)[A-Z]\w*(?:\.\w+)?/g)].flatMap(({ 0: word, index }) => {
      const [name, member] = partsOf({ ...span, word, at: span.at + index }, ".");
      const classes = this.#mapped.named(name.word, span.file);
      return [
        ...classes.map((target): Link => ({ ...name, target, kind: "string" })),
        ...member ? this.#members(member, classes) : [],
      ];
    });
  }

  /** The facts keep no string that has a space, as `primaryjoin="Book.id == Page.book_id"` does. */
  #joins(file: SourceFile): Link[] {
    return callsNamed(file, "relationship").flatMap(({ id, expr }) =>
      expr.arguments.filter(({ name, value }) =>
        PATH_OPTIONS.test(name) && file.exprs[value].kind === "constant"
      )
        .flatMap(({ at }) => {
          const quoted = /\w+\s*=[\s(]*((?:(?:"[^"\n]*"|'[^'\n]*')\s*)+)/dy;
          quoted.lastIndex = at;
          const match = quoted.exec(this.#program.index.text(file.path)!);
          return match ? this.#paths({ file, id, at: match.indices![1]![0], word: match[1] }) : [];
        })
    );
  }

  #foreignKey(span: Span): Link[] {
    const program = this.#program;
    const [column, table] = partsOf(span, ".").reverse();
    this.#tables ??= Map.groupBy(
      [...program.pathsWith(Key.member("__tablename__"))]
        .filter((path) => !VERSIONS.test(path))
        .flatMap((path) =>
          program.file(path).membersNamed("__tablename__").map(({ owner }) => owner)
        ),
      tableOf,
    );
    const classes = (table && this.#tables.get(table.word)) ?? [];
    return [
      ...classes.flatMap(({ members }) => members.get("__tablename__")!.symbol ?? [])
        .map((target): Link => ({ ...table, target, kind: "string" })),
      ...this.#columns(
        column,
        classes.length > 0 || !table ? classes : this.#byDefaultTable(table),
      ),
    ];
  }

  #byDefaultTable({ file, word }: Span): Definition[] {
    const name = word.replace(/(?:^|_)(\w)/g, (_, letter: string) => letter.toUpperCase());
    // SQLModel only puts the class's name in lower case.
    const program = this.#program;
    const lowered = [...program.pathsWith(Key.package("sqlmodel"))].flatMap((path) =>
      program.file(path).definitions.filter((it) =>
        it.kind === "class" && it.name.toLowerCase() === word && isTable(program, it)
      )
    );
    return [...new Set([...this.#mapped.named(name, file), ...lowered])].filter((it) =>
      !tableOf(it)
    );
  }

  #columns(span: Span, classes: readonly Definition[]): Link[] {
    return this.#members(span, classes).filter(({ target }) => {
      const call = initializerOf(target);
      return !call || !hasOwnName(call);
    });
  }

  #members(span: Span, classes: readonly Definition[], kind: Link["kind"] = "string"): Link[] {
    return classes.filter((cls) => this.#mapped.has(cls))
      .flatMap((cls) =>
        memberNamed(this.#program, cls, span.word) ?? this.#mapped.backrefs(cls, span.word)
      )
      .map((target) => ({ ...span, target, kind }));
  }

  #backrefs(span: Span, classes: readonly Definition[], kind: Link["kind"]): Link[] {
    return classes.flatMap((cls) => this.#mapped.backrefs(cls, span.word))
      .map((target) => ({ ...span, target, kind }));
  }

  /** What `filter_by` reads its keywords against: the last class joined, or else the first selected. */
  #entitiesOf(file: SourceFile, id: ExprId, seen = new Set<ExprId>()): Definition[] {
    const expr = file.exprs[id];
    if (!expr || seen.has(id)) return [];
    seen.add(id);
    const entitiesAt = (id: ExprId): Definition[] => {
      const given = file.exprs[id];
      // `func.count(Book.id)` and `aliased(Book)` are about `Book` too.
      const inner = given?.kind === "call" && given.arguments.length > 0
        ? entitiesAt(given.arguments[0].value)
        : [];
      if (inner.some((it) => this.#mapped.has(it))) return inner;
      const found = given ? classesAt(this.s, file, id) : [];
      const owners = given?.kind === "member" ? entitiesAt(given.object) : [];
      // `select(Book.shelf)` is about `Book`, whatever that attribute holds.
      return owners.some((it) => this.#mapped.has(it)) ? owners : found;
    };
    if (expr.kind === "member") return expr.name === "query" ? entitiesAt(expr.object) : [];
    const call = callAt(file, id);
    if (!call) return file.assignmentsOf(id).flatMap((it) => this.#entitiesOf(file, it, seen));
    const first = argumentOf(call, "", 0);
    if (/join$/.test(call.name)) {
      return file.exprs[first]?.kind === "member" ? [] : entitiesAt(first);
    }
    if (STARTS.test(call.name)) return entitiesAt(first);
    return KEEPS.test(call.name) ? this.#entitiesOf(file, call.receiver, seen) : [];
  }
}

const PATH_OPTIONS = /^(?:argument|order_by|foreign_keys|remote_side|(?:primary|secondary)join)$/;
const STARTS = /^(?:select|query|update|delete|insert|select_from)$/;
const KEEPS =
  /^(?:filter|filter_by|where|options|order_by|group_by|distinct|limit|offset|values|with_\w+)$/;

function hasOwnName(column: Call): boolean {
  return COLUMN.test(column.name) && !!stringAt(column.file, argumentOf(column, "name", 0));
}

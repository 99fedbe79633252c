/**
 * Finds the strings that were members of a literal union and no longer are. A string counts only
 * where a declaration says that it has that type: it is passed, assigned or returned as one, or
 * compared with one.
 * @module
 */

import { lastName } from "../collect/children.ts";
import { type ExprId, NONE, type Parameter } from "../collect/facts.ts";
import type { CodeSymbol } from "../graph/model.ts";
import { surroundingsOf } from "../graph/source_line.ts";
import type { SourceFile } from "../resolve/source_file.ts";
import type { Comparison, Side } from "./comparison.ts";
import { type Diagnostic, labelOf } from "./diagnostic.ts";
import { type LostLiteral, lostLiteralsOf } from "./literal_unions.ts";

export function* lostLiterals(comparison: Comparison): Iterable<Diagnostic> {
  const side = comparison.after;
  for (const { union, keyed, cause, from, to } of lostLiteralsOf(comparison)) {
    const fate = to ? `became "${to}" in` : `is no longer a${keyed ? " key of" : ""}`;
    const message = `"${from}" ${fate} ${labelOf(union)}`;
    for (const { path, line, at, end } of side.graph.occurrencesOf(from)) {
      const file = side.file(path);
      const text = side.text(path);
      if (!file || !/["']/.test(text[at - 1]) || text[end] !== text[at - 1]) continue;
      if (!new Declarations(side, file, union, keyed).govern(at)) continue;
      yield {
        within: side.holderAt(path, at),
        line,
        at,
        cause,
        kind: to ? "renamed" : "removed",
        message,
        certain: file.isTyped,
        likely: true,
        repair: to ? { kind: "replace", from, to } : undefined,
      };
    }
  }
}

const KEY_OF = /^[\w$]+(\??:|\s+extends)\s*keyof\s+(typeof\s+)?(?=[\w$]+\s*([,)>]|$))/;

const LISTS = /^((Readonly)?Array|[lL]ist|Sequence)$/;

/** Tells which expressions of a file are declared with one union: an alias, or a field's own type. */
class Declarations {
  constructor(
    private readonly side: Side,
    private readonly file: SourceFile,
    private readonly union: CodeSymbol,
    private readonly keyed: LostLiteral["keyed"],
  ) {}

  /** Whether the string whose text starts at an offset must be of the union. */
  govern(at: number): boolean {
    const { exprs } = this.file;
    const operand = comparedWith(this.side.text(this.file.path), at - 1);
    const id = exprs.findIndex((expr) =>
      operand === undefined
        ? expr.kind === "string" && expr.at === at
        : (expr.kind === "name" || expr.kind === "member") && expr.at + expr.name.length === operand
    );
    return id !== NONE && (operand === undefined ? this.#isExpected(id) : this.#holds(id));
  }

  #isExpected(id: ExprId): boolean {
    const { file, side } = this;
    const parameter = file.definitions.flatMap(({ fact }) => fact.parameters).find(({ initial }) =>
      initial === id
    );
    if (parameter) return this.#isUnion(file, parameter.annotation);
    return file.consumersOf(id).some(({ kind, by }) => {
      if (kind === "variable") return this.#isUnion(file, file.facts.variables[by].annotation);
      if (kind === "result") return this.#isUnion(file, file.definitions[by].fact.declared);
      if (kind === "store") return this.#holds(by);
      const user = kind === "part" ? file.exprs[by] : undefined;
      if (user?.kind === "either") return this.#isExpected(by);
      if (user?.kind === "container" && user.type === "list") return this.#isListOfUnion(by);
      if (user?.kind === "container") {
        const key = user.entries.find(({ value }) => value === id)?.key ?? NONE;
        return key !== NONE && this.#holds(key);
      }
      if (user?.kind !== "call") return false;
      const position = user.arguments.findIndex(({ value }) => value === id);
      const keyword = user.arguments[position]?.name;
      return side.meanings.site(file, by)?.edges.some(({ callee, bound, certainty }) => {
        const { parameters, overloads } = callee.fact;
        const parameter = keyword
          ? parameters.find(({ name }) => name === keyword)
          : parameters[position + bound];
        return certainty === "exact" && position >= 0 && overloads.length === 0 &&
          parameter && this.#takesUnion(side.file(callee.path)!, parameter);
      });
    });
  }

  /** Whether a list is the value of a variable that is declared `Union[]` or `list[Union]`. */
  #isListOfUnion(id: ExprId): boolean {
    const { file } = this;
    return file.consumersOf(id).some(({ kind, by }) => {
      const type = kind === "variable"
        ? file.exprs[file.facts.variables[by].annotation]
        : undefined;
      return type?.kind === "index" && LISTS.test(lastName(file.exprs, type.object) ?? "") &&
        this.#isUnion(file, type.keys[0]);
    });
  }

  /** Whether a name, a member or a key stands for something that is declared with the union. */
  #holds(id: ExprId): boolean {
    const { file, side } = this;
    const expr = file.exprs[id];
    if (expr.kind === "name" && expr.variable !== NONE) {
      if (this.#isUnion(file, file.facts.variables[expr.variable].annotation)) return true;
      const [source, ...others] = file.assignmentsOf(id);
      const value = others.length === 0 ? file.exprs[source] : undefined;
      if (value?.kind === "member") return this.#holds(source);
      return value?.kind === "parameter" &&
        this.#isUnion(
          file,
          file.definitions[value.definition].fact.parameters[value.index].annotation,
        );
    }
    const members = side.meanings.referents(file, id)
      .filter((member) => side.definitionOf(member) !== file.symbolOfKey(id));
    return members.length > 0 && members.every((member) => {
      const definition = side.definitionOf(member);
      const annotation = definition.file.variableOf(definition)?.fact.annotation ?? NONE;
      return (member === this.union && !this.keyed) || this.#isUnion(definition.file, annotation);
    });
  }

  /** With `keyed`, the parameter is `key: keyof T`, or `key: K` where `K extends keyof T`. */
  #takesUnion(file: SourceFile, { annotation, at }: Parameter): boolean {
    if (!this.keyed) return this.#isUnion(file, annotation);
    const [named] = file.exprs[annotation]?.kind === "name"
      ? this.side.graph.program.definitionsOf(file, annotation)
      : [];
    const start = named?.file === file ? named.fact.at : at;
    const head = KEY_OF.exec(surroundingsOf(this.side.text(file.path), start).rest)?.[0];
    return !!head &&
      this.keyed.some(({ path, at }) => path === file.path && at === start + head.length);
  }

  #isUnion(file: SourceFile, type: ExprId): boolean {
    if (this.keyed) return false;
    const expr = file.exprs[type];
    if (expr?.kind === "either") {
      const options = expr.options.filter((id) => {
        const option = file.exprs[id];
        return option.kind !== "constant" || option.type !== "none";
      });
      return options.length === 1 && this.#isUnion(file, options[0]);
    }
    return (expr?.kind === "name" || expr?.kind === "member") &&
      this.side.meanings.referents(file, type).includes(this.union);
  }
}

/**
 * Where the operand ends with which the string at an offset is compared, by `==` or as a `case`. The
 * facts keep no comparisons, so this reads the text.
 */
function comparedWith(text: string, quote: number): number | undefined {
  const { lead } = surroundingsOf(text, quote);
  const operator = /\s*[!=]==?\s*$/.exec(lead);
  if (operator) return quote - operator[0].length;
  const indent = /^(\s*)case\s+$/.exec(lead)?.[1].length;
  if (indent === undefined) return undefined;
  for (let end = quote - lead.length - 1; end > 0;) {
    const start = text.lastIndexOf("\n", end - 1) + 1;
    const line = text.slice(start, end);
    const head = /^(\s*)(?:switch\s*\(|match\s)[\w$.?!]+/.exec(line);
    if (head && head[1].length <= indent) return start + head[0].length;
    if (/\S/.test(line) && line.search(/\S/) < indent) return undefined;
    end = start - 1;
  }
  return undefined;
}

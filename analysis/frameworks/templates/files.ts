/**
 * Ties a template's file to the strings that name it: in a view, or in another template's `extends`,
 * `include` or `import`.
 * @module
 */

import { append } from "../../base/maps.ts";
import { type ExprId, NONE } from "../../collect/facts.ts";
import { TEMPLATE_PATHS } from "../../languages/python/templates/format.ts";
import type { Program } from "../../resolve/program.ts";
import type { Solver } from "../../resolve/solver/solver.ts";
import type { Definition, SourceFile } from "../../resolve/source_file.ts";
import { argumentOf, type Call, callAt } from "../../resolve/written_calls.ts";
import { Key } from "../../store/keys.ts";
import type { Link, Linker, Span } from "../framework.ts";
import { libraryNameOf, stringAt, stringsAt } from "../syntax.ts";
import { directiveAt } from "./directives.ts";

export class TemplateFiles implements Linker {
  readonly #program: Program;
  #byName?: Map<string, string[]>;

  constructor({ program }: Pick<Solver, "program">) {
    this.#program = program;
  }

  wordsFor({ kind, path }: Definition): string[] {
    const names = kind === "module" ? namesOf(path) : [];
    return [...names, ...names.flatMap((name) => this.#startsOf(name))];
  }

  linksIn(file: SourceFile): Link[] {
    if (!file.language.hasKeywordArguments) return [];
    return file.exprs.flatMap((_, id) => {
      const span = stringAt(file, id);
      return span ? this.#linksOf(span) : this.#computedAt(file, id);
    });
  }

  /** The strings that name a template. It reads only the files that spell its name. */
  stringsNaming(template: SourceFile): Span[] {
    const program = this.#program;
    const paths = namesOf(template.path).flatMap((name) => [
      ...program.index.filesSpelling(name),
      ...this.#startsOf(name).flatMap((start) => [...program.pathsWith(Key.prefix(start))]),
    ]);
    return [...new Set(paths)].flatMap((path) => this.linksIn(program.file(path)))
      .filter(({ target }) => target === template.module);
  }

  /** The templates that a tag's first argument names, also through a helper: `theme("forms.html")`. */
  namedBy(tag: Call): string[] {
    const given = argumentOf(tag, "", 0);
    const helper = callAt(tag.file, given);
    return stringsAt(tag.file, helper ? argumentOf(helper, "", 0) : given).flatMap((span) =>
      this.#linksOf(span)
    )
      .map(({ target }) => target.path);
  }

  /** The starts of a name with which some computed string begins. */
  #startsOf(name: string): string[] {
    return [...name.matchAll(/[/_-]/g)].map(({ index }) => name.slice(0, index + 1))
      .filter((start) => this.#program.pathsWith(Key.prefix(start)).size > 0);
  }

  /** `render(f"mail/{kind}.html")` may mean each template that fits. */
  #computedAt(file: SourceFile, id: ExprId): Link[] {
    const expr = file.exprs[id];
    if (expr.kind !== "string" || !/[/_-]$/.test(expr.text)) return [];
    const parts = file.facts.texts.find((text) => text.expr === id)?.parts ?? [];
    if (!/\.\w+$/.test(parts.at(-1)?.text ?? "") || !this.#isUsedAsName(file, id)) return [];
    const source = parts.map(({ text, value }) =>
      RegExp.escape(text) + (value === NONE ? "" : "[^/]+")
    );
    const pattern = new RegExp(`^${source.join("")}$`);
    const span = { file, id, at: expr.at, word: expr.text };
    return [...this.#paths()].flatMap(([name, paths]) => pattern.test(name) ? paths : []).map((
      path,
    ) => (
      { ...span, target: this.#program.file(path).module, kind: "template", isByLabel: true }
    ));
  }

  #paths(): ReadonlyMap<string, readonly string[]> {
    if (!this.#byName) {
      this.#byName = new Map();
      for (const path of this.#program.index.snapshot.list().paths) {
        for (const name of namesOf(path)) append(this.#byName, name, path);
      }
    }
    return this.#byName;
  }

  #linksOf(span: Span): Link[] {
    const program = this.#program;
    // An app's template may extend a library's of the same name.
    const paths = this.#paths().get(span.word)?.filter((path) => path !== span.file.path);
    if (!paths || !this.#isUsedAsName(span.file, span.id)) return [];
    return paths.map((path) => ({ ...span, target: program.file(path).module, kind: "template" }));
  }

  /** `open("index.html")` and `{% static "logo.svg" %}` mean other files. */
  #isUsedAsName(file: SourceFile, id: ExprId): boolean {
    return !file.consumersOf(id).some(({ kind, by }) => {
      if (kind !== "part") return false;
      const call = callAt(file, by);
      if (!call) return file.exprs[by].kind === "operator";
      if (file.isTemplate) return directiveAt(file, by)?.name === "static";
      const keyword = call.expr.arguments.find(({ value }) => value === id)?.name;
      const isOutside = libraryNameOf(this.#program, call) !== "" ||
        (call.receiver !== NONE && /^(?:get|post|join\w*|\w+swith)$/.test(call.name));
      return isOutside && !RENDERS.test(`${call.name} ${keyword}`);
    });
  }
}

/** What the functions and options that take a template's name are called. */
export const RENDERS = /render|templ|tmpl|inclusion_tag/i;

/** A template is found below any folder of templates. */
function namesOf(path: string): string[] {
  const names = [...path.matchAll(/(?<=^|\/)(?:templates|jinja2)\//g)]
    .map(({ index, 0: { length } }) => path.slice(index + length));
  if (names.length > 0) return path.endsWith(".py") ? [] : names.filter((it) => it.includes("."));
  return TEMPLATE_PATHS.test(path) ? [path.slice(path.lastIndexOf("/") + 1)] : [];
}

/**
 * Jinja's macros. The solver follows them as functions. A change compares a template as a whole, so
 * their names are labels too, and their calls are checked here.
 * @module
 */

import { isNamed } from "../../collect/children.ts";
import type { ExprId } from "../../collect/facts.ts";
import { formatOf } from "../../languages/languages.ts";
import { PYTHON_TEMPLATES } from "../../languages/python/templates/format.ts";
import type { Program } from "../../resolve/program.ts";
import type { Solver } from "../../resolve/solver/solver.ts";
import type { Definition, SourceFile } from "../../resolve/source_file.ts";
import { callAt } from "../../resolve/written_calls.ts";
import type { Fault, Label, Linker } from "../framework.ts";
import { directiveAt, isImport } from "./directives.ts";
import { TemplateFiles } from "./files.ts";

export class Macros implements Linker {
  constructor(private readonly s: Solver) {}

  labelsIn(file: SourceFile): Label[] {
    if (!file.isTemplate || !file.language.hasKeywordArguments) return [];
    const label = (path: string, word: string, at: number, id: ExprId, role: Label["role"]) => (
      { file, id, at, word, table: `macro of ${path}`, name: word, role }
    );
    const defined = macrosOf(file).map((macro) =>
      label(file.path, macro.name, macro.fact.at, file.expressionsOf(macro)[0], "definition")
    );
    const used = file.exprs.flatMap((expr, id) =>
      !isNamed(expr) ? [] : homesOf(this.s.service(TemplateFiles), file, id)
        .filter(({ name }) => name === expr.name)
        .map(({ path }) => label(path, expr.name, expr.at, id, "use"))
    );
    return [...defined, ...used];
  }
}

/** The keywords that a macro does not take, which Jinja refuses when it renders them. */
export function macroFaults(program: Program): Fault[] {
  const files = new TemplateFiles({ program });
  const templates = program.index.files.filter((path) => formatOf(path) === PYTHON_TEMPLATES);
  const hasMacros = templates.some((path) => /\bmacro\s/.test(program.index.text(path) ?? ""));
  return (hasMacros ? templates : []).map((path) => program.file(path)).flatMap((file) =>
    file.exprs.flatMap((_, id) => {
      const call = callAt(file, id);
      const homes = call ? homesOf(files, file, call.expr.callee) : [];
      if (!call || homes.length !== 1) return [];
      const [{ path, name }] = homes;
      const cause = macrosOf(program.file(path)).findLast((macro) => macro.name === name);
      if (!cause) return [];
      const { parameters } = cause.fact;
      // A macro takes any keyword once its body names `kwargs`.
      const reads = (name: string) =>
        cause.file.mentionsOf(name).some((id) => {
          const expr = cause.file.exprs[id];
          return expr.kind === "name" && cause.contains(cause.file.definitions[expr.owner]);
        });
      const stray = call.expr.arguments.find(({ name }) =>
        name && name !== "caller" && !parameters.some((it) => it.name === name) && !reads("kwargs")
      );
      return !stray ? [] : {
        place: file.definitions[call.expr.owner],
        at: stray.at,
        cause,
        kind: "arguments",
        message: `the macro ${name} takes no argument "${stray.name}"`,
        isCertain: true,
      };
    })
  );
}

function macrosOf(file: SourceFile): Definition[] {
  return file.definitions.filter(({ kind, parent }) =>
    kind === "function" && parent === file.module
  );
}

/** The template in which a name or a member is looked up as a macro, and the macro's own name. */
function homesOf(
  files: TemplateFiles,
  file: SourceFile,
  id: ExprId,
): { readonly path: string; readonly name: string }[] {
  const expr = file.exprs[id];
  if (expr.kind === "member") {
    return [expr.object, ...file.assignmentsOf(expr.object)].flatMap((source) => {
      const tag = directiveAt(file, source);
      return tag && isImport(tag) ? files.namedBy(tag) : [];
    }).map((path) => ({ path, name: expr.name }));
  }
  if (expr.kind !== "name") return [];
  const sources = file.assignmentsOf(id);
  // A macro that was just renamed leaves its calls in its own template free.
  const isOwn = sources.some((it) => file.exprs[it].kind === "definition") ||
    (sources.length === 0 && file.callOf(id) !== undefined);
  return isOwn
    ? [{ path: file.path, name: expr.name }]
    : sources.filter((it) => file.exprs[it].kind === "member").flatMap((it) =>
      homesOf(files, file, it)
    );
}

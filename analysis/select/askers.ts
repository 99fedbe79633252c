/**
 * Finds code that asks for something by a name which the web has no node for: a name that is gone,
 * or a file that is not source.
 * @module
 */

import { posix } from "node:path";
import type { Unit } from "../change/model.ts";
import { languageOf } from "../collect/collect.ts";
import type { ExprId } from "../collect/facts.ts";
import type { Definition, SourceFile } from "../resolve/source_file.ts";
import type { Builder } from "./web/builder.ts";
import { isTopLevel } from "./web/outline.ts";

/** The files that can no longer load, because they import or use on loading a name that is gone. */
export function filesAskingFor(web: Builder, gone: Unit): string[] {
  const { program } = web.graph;
  const name = gone.name.split(".").at(-1)!.replace(/#\d+$/, "");
  if (name === "") return [];
  const paths = new Set(
    [...program.pathsWith(name)].filter((path) => languageOf(path) === languageOf(gone.path)),
  );
  return [...paths].filter((path) => {
    const file = program.file(path);
    return file.mentionsOf(name).some((id) => isBrokenMention(web, file, id, gone));
  });
}

/** The symbols whose source names a file: by its name, or by the bare name of it or its folder. */
export function readersOfFile(web: Builder, path: string): Definition[] {
  const { program, index } = web.graph;
  const { base, name, dir } = posix.parse(path);
  const byName = new RegExp(
    String.raw`["'\x60][^"'\x60\n]*(?<![\w.-])${RegExp.escape(base)}(?![\w.])`,
    "g",
  );
  const named = index.files.flatMap((source) => {
    const text = source === path ? "" : index.text(source) ?? "";
    if (!text.includes(base)) return [];
    return [...text.matchAll(byName)].map(({ index, 0: match }) =>
      symbolAround(program.file(source), index + match.length - 1)
    );
  });
  if (named.length === 0 || languageOf(path)) return named;
  // Others may read it without spelling it out: `folder.glob("*")`, `f"{name}.json"`.
  const parts = new Set([name, posix.basename(dir)].filter(Boolean));
  const unspelled = index.files.flatMap((source) => {
    const file = program.file(source);
    return file.exprs.flatMap((expr) => {
      if (expr.kind !== "string") return [];
      const isGlob = expr.text.includes("*") && expr.text.endsWith(`*${posix.extname(base)}`);
      const last = expr.text.replace(/\/[*/]*$/, "").split("/").at(-1)!;
      return (isGlob && expr.text.length > 1) || parts.has(last) ? symbolAround(file, expr.at) : [];
    });
  });
  return [...new Set([...named, ...unspelled])];
}

function isBrokenMention(web: Builder, file: SourceFile, id: ExprId, gone: Unit): boolean {
  const expr = file.exprs[id];
  const { targets, outline } = web.mentionsIn(file);
  if (expr.kind === "string") {
    const isListed = file.facts.publicNames?.includes(id) && gone.within.length === 0;
    return Boolean(isListed) && file.path === gone.path && !file.module.members.has(expr.text);
  }
  if (!("owner" in expr) || ("usage" in expr && expr.usage === "write")) return false;
  if (expr.kind !== "import" && !runsOnLoading(file, expr.owner, expr.at)) return false;
  if (expr.kind === "import" && file.isPython && !isTopLevel(file.definitions[expr.owner])) {
    return false;
  }
  if (outline.isInMainBlock(expr.at)) return false;
  if (expr.kind === "member" && gone.within.length > 0) {
    const owners = targets.definitionsOf(expr.object);
    return owners.some(({ fact, members }) =>
      fact.name === gone.within[0] && !members.has(expr.name)
    );
  }
  // A name that nothing binds looks like a builtin.
  return targets.of(id).some((found) =>
    found.kind === "unknown" ||
    (found.kind === "external" && expr.kind === "name" && found.name === expr.name &&
      (file.path === gone.path || file.facts.stars.length > 0))
  );
}

/** Python evaluates a function's annotations and defaults when it defines the function. */
function runsOnLoading(file: SourceFile, owner: number, at: number): boolean {
  const definition = file.definitions[owner];
  if (isTopLevel(definition)) return true;
  const isHead = file.isPython
    ? at < definition.fact.bodyStart
    : definition.fact.kind === "variable";
  return isHead && isTopLevel(definition.parent!);
}

function symbolAround(file: SourceFile, at: number): Definition {
  const around = file.definitions.findLast(({ fact }) => fact.start <= at && at < fact.end);
  return (around ?? file.module).symbol;
}

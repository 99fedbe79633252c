/**
 * Finds the users of what has no node in the web: a name that the change removed, or a file that
 * is not source. Both can only be found by their spelling.
 * @module
 */

import { posix } from "node:path";
import picomatch from "picomatch";
import type { Unit } from "../change/model.ts";
import type { ExprId } from "../collect/facts.ts";
import { languageOf } from "../languages/languages.ts";
import type { Declaration } from "../resolve/declarations.ts";
import { append } from "../base/maps.ts";
import type { Definition, SourceFile } from "../resolve/source_file.ts";
import type { WebBuilder } from "./web/builder.ts";
import { isTopLevel } from "./web/layout.ts";
import { symbolAround } from "./web/text.ts";

/** The files that can no longer load, because they import or use on loading a name that is gone. */
export function filesBrokenWithout(builder: WebBuilder, gone: Unit): string[] {
  const { program } = builder.graph;
  const name = gone.name.split(".").at(-1)!.replace(/#\d+$/, "");
  if (name === "") return [];
  const paths = new Set(
    [...program.pathsWith(name)].filter((path) => languageOf(path) === languageOf(gone.path)),
  );
  return [...paths].filter((path) => {
    const file = program.file(path);
    return file.mentionsOf(name).some((id) => isBrokenMention(builder, file, id, gone));
  });
}

/** The symbols of other files that take a name from this module: by import, member or string. */
export function usersThrough(builder: WebBuilder, path: string, name: string): Definition[] {
  const { program } = builder.graph;
  const dotted = `${builder.graph.moduleId(path).split(".").at(-1)}.${name}`;
  const isModule = (found: Declaration) =>
    found.kind === "module" && found.module.kind === "file" && found.module.path === path;
  return program.filesWith(name, program.file(path)).flatMap((file) => {
    const { targets, layout } = builder.linkerOf(file);
    return file.mentionsOf(name).flatMap((id) => {
      const expr = file.exprs[id];
      if (expr.kind === "import") {
        return isModule(program.exports.moduleOf(file, expr.module)) ? file.module : [];
      }
      const owner = expr.kind === "member"
        ? expr.object
        : layout.callGiven(id)?.arguments[0]?.value;
      const isTaken = (expr.kind === "string" && expr.text.includes(dotted)) ||
        (expr.kind !== "name" && owner !== undefined && targets.of(owner).some(isModule));
      return isTaken && "at" in expr ? symbolAround(file, expr.at) : [];
    });
  });
}

/** The symbols whose source spells a file's name, and the modules that import it. */
export function readersOfFile(builder: WebBuilder, path: string): Definition[] {
  const { program, index } = builder.graph;
  const { base, name } = posix.parse(path);
  const byName = new RegExp(
    String.raw`["'\x60][^"'\x60\n]*(?<![\w.-])${RegExp.escape(base)}(?![\w.])`,
    "g",
  );
  return [...builder.indexed].flatMap((source) => {
    if (BUILD_SCRIPT.test(source)) return [];
    const isRequired = base.endsWith(".json") &&
      index.importsOf(source).some((specifier) => specifier.endsWith(`/${name}`));
    if (isRequired) return program.file(source).module;
    const text = source === path ? "" : index.text(source) ?? "";
    if (!text.includes(base)) return [];
    const isComment = (at: number) =>
      /^\s*(#|\/\/|\/?\*)/.test(text.slice(text.lastIndexOf("\n", at) + 1, at));
    return [...text.matchAll(byName)].filter(({ index }) => !isComment(index)).map((
      { index, 0: match },
    ) => symbolAround(program.file(source), index + match.length - 1));
  });
}

/** The symbols that may read a file without spelling it: `folder.glob("*")`, `f"{name}.json"`. */
export function likelyReadersOf(builder: WebBuilder, path: string): Definition[] {
  const { name, dir, ext } = posix.parse(path);
  let hints = hintsOf.get(builder);
  if (!hints) hintsOf.set(builder, hints = findHints(builder));
  return [name, posix.basename(dir), `*${ext}`].flatMap((hint) => hint && hints.get(hint) || []);
}

const hintsOf = new WeakMap<WebBuilder, ReadonlyMap<string, Definition[]>>();

/** The symbols by the last part of each path that they spell, and by `*.ext` for a computed one. */
function findHints({ indexed, graph: { program, index } }: WebBuilder): Map<string, Definition[]> {
  const hints = new Map<string, Definition[]>();
  for (const path of [...indexed].filter((one) => !BUILD_SCRIPT.test(one))) {
    const file = program.file(path);
    for (const found of (index.text(path) ?? "").matchAll(COMPUTED_FILE)) {
      append(hints, `*${found[1]}`, symbolAround(file, found.index));
    }
    for (const expr of file.exprs) {
      if (expr.kind !== "string") continue;
      const last = expr.text.replace(/\/[*/]*$/, "").split("/").at(-1)!;
      const owner = file.definitions[expr.owner];
      append(hints, last, isTopLevel(owner) ? symbolAround(file, expr.at) : owner.symbol);
    }
  }
  return hints;
}

const COMPUTED_FILE = /(?:[*}]|%s|\+ ?["'])(\.\w+)["'`]/g;

/** These list files to ship or to bundle, which says nothing of who reads them. */
const BUILD_SCRIPT =
  /(^|\/)(setup\.py|noxfile\.py|docs?\/conf\.py|gulpfile\.\w+|\w+\.config\.[cm]?[jt]s)$/;

/** The test code that reads source files as text, as a test of a project's own rules does. */
export function scannersOf(builder: WebBuilder, extension: string): Definition[] {
  const { program, index } = builder.graph;
  const fits = ([, ending]: RegExpExecArray) => picomatch.isMatch(`a${extension}`, `*${ending}`);
  return index.files.filter((path) => builder.isTestSide(path)).flatMap((path) => {
    const text = index.text(path) ?? "";
    return SCANS.filter(({ lister }) => lister.test(text))
      .flatMap(({ ending }) => [...text.matchAll(ending)].filter(fits))
      .map((match) => symbolAround(program.file(path), match.index));
  });
}

/** The ways to list files, and how each says which it wants: `"*.{ts,tsx}"`, `endsWith(".ts")`. */
const SCANS = [
  {
    lister: /\b(r?glob|iglob|globby|fastGlob|fg|expandGlob)(Sync|\.sync)?\(/,
    ending: /\*(\.[\w{},?@+()|[\]*]{1,60})["'`]/g,
  },
  {
    lister: /\b(listdir|scandir|iterdir|walk|read[dD]ir)(Sync)?\(/,
    ending: /["'`](\.\w+)["'`]/g,
  },
];

function isBrokenMention(builder: WebBuilder, file: SourceFile, id: ExprId, gone: Unit): boolean {
  const expr = file.exprs[id];
  const { targets, layout } = builder.linkerOf(file);
  if (expr.kind === "string") {
    const isListed = file.facts.publicNames?.includes(id) && gone.within.length === 0;
    return Boolean(isListed) && file.path === gone.path && !file.module.members.has(expr.text);
  }
  if (!("owner" in expr) || ("usage" in expr && expr.usage === "write")) return false;
  if (expr.kind !== "import" && !runsOnLoading(file, expr.owner, expr.at)) return false;
  if (
    expr.kind === "import" && !file.language.hoistsImports &&
    !isTopLevel(file.definitions[expr.owner])
  ) {
    return false;
  }
  if (layout.isInMainBlock(expr.at)) return false;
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
  const isHead = file.language.evaluatesSignatures
    ? at < definition.fact.bodyStart
    : definition.fact.kind === "variable";
  return isHead && isTopLevel(definition.parent!);
}

/**
 * Finds the JavaScript paths that the graph does not follow: those of assets, and those given to a
 * test runner's module mocks, whose factories also spell the module's exports.
 * @module
 */

import { posix } from "node:path";
import type { CallExpr, ExprId } from "../collect/facts.ts";
import { languageOf } from "../languages/languages.ts";
import { lastName } from "../collect/children.ts";
import type { SourceFile } from "../resolve/source_file.ts";
import { type Comparison, type PlacedExpr, placedExpr, type Side } from "./comparison.ts";
import { type Diagnostic, fateOf, locationOf } from "./diagnostic.ts";
import { argumentOf, callAt } from "../resolve/written_calls.ts";
import { memberResolution } from "../resolve/resolution.ts";

export function* lostPaths(comparison: Comparison): Iterable<Diagnostic> {
  const hasMoves = comparison.change.files.some(({ status }) =>
    status === "removed" || status === "renamed"
  );
  const hasRenames = comparison.symbols.some(({ before, after }) =>
    before?.parent?.kind === "module" && after && before.name !== after.name
  );
  if (hasMoves) yield* [...lostAssets(comparison), ...lostUrls(comparison)];
  for (const [place, call] of hasMoves || hasRenames ? pathCalls(comparison) : []) {
    yield* lostModule(comparison, place);
    yield* staleFactoryKeys(comparison, place, call);
  }
}

/**
 * The `import("./page")` that is handed on whole, as to `lazy` or a router, after its module lost
 * the default export. Whoever takes it may want another export, so it is never certain.
 */
export function* lostDefaults(comparison: Comparison): Iterable<Diagnostic> {
  const { before, after, change } = comparison;
  const hasDefault = (side: Side, path: string) =>
    memberResolution(side.graph.program, { kind: "file", path }, "default") === "bound";
  for (const { path, oldPath } of change.files) {
    const isScript = before.file(oldPath)?.language.hasExports && after.file(path);
    if (!isScript || !hasDefault(before, oldPath) || hasDefault(after, path)) continue;
    for (const file of after.graph.importersOf(path).map((importer) => after.file(importer)!)) {
      for (const [id, expr] of file.exprs.entries()) {
        if (expr.kind !== "import" || expr.name !== "" || !isHandedOnWhole(file, id)) continue;
        const target = after.graph.program.resolveModule(file, expr.module);
        if (target.kind !== "file" || target.path !== path) continue;
        yield {
          ...locationOf(after, placedExpr(file, id)!),
          cause: before.symbol(oldPath, "")!,
          kind: "removed",
          message: `${path} no longer has a default export, which this may be loaded for`,
          certain: false,
          likely: true,
        };
      }
    }
  }
}

/** Whether the promise of a module is returned, or goes to a `then` that is written elsewhere. */
function isHandedOnWhole(file: SourceFile, module: ExprId): boolean {
  const promises = file.consumersOf(module).filter(({ kind, by }) =>
    kind === "part" && file.exprs[by].kind === "container"
  );
  return promises.flatMap(({ by }) => file.consumersOf(by)).some(({ kind, by }) => {
    const call = kind === "part" ? callAt(file, file.callOf(by)) : undefined;
    return kind === "result" ||
      (call?.name === "then" && file.exprs[argumentOf(call, "", 0)]?.kind !== "definition");
  });
}

function* lostAssets(comparison: Comparison): Iterable<Diagnostic> {
  const { before, after } = comparison;
  const { index } = after.graph;
  for (const path of index.files.filter((path) => !languageOf(path)?.hasDottedModules)) {
    for (const specifier of index.importsOf(path).filter((text) => text.startsWith("."))) {
      const [route] = specifier.split("?");
      const lost = lostFile(comparison, path, route, "import");
      if (!lost || before.file(posix.join(posix.dirname(comparison.oldPath(path)), route))) {
        continue;
      }
      const literal = new RegExp(`(?<=["'\`])${RegExp.escape(specifier)}(?=["'\`])`, "g");
      for (const { index: at } of after.text(path).matchAll(literal)) {
        yield { ...lost, within: after.symbol(path, "")!, line: after.lineAt(path, at), at };
      }
    }
  }
}

/** The files that a `URL` names relative to `import.meta.url`, as a worker is started. */
function* lostUrls(comparison: Comparison): Iterable<Diagnostic> {
  const { after } = comparison;
  for (const path of after.graph.index.filesWith("URL")) {
    const file = after.file(path)!;
    for (const id of file.mentionsOf("URL")) {
      const call = file.exprs[file.callOf(id)!];
      const place = call?.kind === "call" && placedExpr(file, call.arguments[0]?.value);
      if (!place || place.expr.kind !== "string" || place.expr.partial) continue;
      const { at, text } = place.expr;
      if (!BESIDE_THE_MODULE.test(after.text(path).slice(at + text.length))) continue;
      const lost = lostFile(comparison, path, text.split(/[?#]/)[0], "URL");
      if (lost) yield { ...lost, ...locationOf(after, place) };
    }
  }
}

const BESIDE_THE_MODULE = /^["'`]\s*,\s*import\.meta\.url\b/;

/** What is wrong with a relative path that led to a file from where `path` was, and now does not. */
function lostFile(
  comparison: Comparison,
  path: string,
  route: string,
  noun: "import" | "URL",
): Omit<Diagnostic, "within" | "line" | "at"> | undefined {
  const { before, after: { graph: { index } }, change } = comparison;
  const from = (importer: string) => posix.join(posix.dirname(importer), route);
  const was = from(comparison.oldPath(path));
  if (!before.graph.index.has(was) || index.has(from(path))) return undefined;
  const now = index.has(was)
    ? was
    : change.files.find(({ oldPath, after }) => oldPath === was && after)?.path;
  const to = now && posix.relative(posix.dirname(path), now).replace(/^(?!\.\.\/)/, "./");
  return {
    cause: before.symbol(now === was ? comparison.oldPath(path) : was, "") ?? was,
    kind: now ? "renamed" : "removed",
    message: now ? `this ${noun} no longer leads to ${now}` : `${was} was removed`,
    certain: true,
    repair: to ? { kind: "replace", from: route, to } : undefined,
  };
}

const TAKES_A_PATH = {
  jest: "mock doMock unmock dontMock requireActual requireMock unstable_mockModule",
  vi: "mock doMock unmock doUnmock importActual importMock",
  require: "resolve",
};

function* pathCalls({ after }: Comparison): Iterable<[path: PlacedExpr, call: CallExpr]> {
  for (const [owner, methods] of Object.entries(TAKES_A_PATH)) {
    const holders = after.graph.index.filesWith(owner);
    for (const method of holders.length > 0 ? methods.split(" ") : []) {
      const users = new Set(after.graph.index.filesWith(method));
      for (const path of holders.filter((path) => users.has(path))) {
        const file = after.file(path)!;
        for (const id of file.language.hasDottedModules ? [] : file.mentionsOf(method)) {
          const [callee, call] = [file.exprs[id], file.exprs[file.callOf(id)!]];
          if (callee.kind !== "member" || lastName(file.exprs, callee.object) !== owner) continue;
          const place = call?.kind === "call" && placedExpr(file, call.arguments[0]?.value);
          if (place && place.expr.kind === "string" && !place.expr.partial) yield [place, call];
        }
      }
    }
  }
}

function moduleAt({ before, after }: Comparison, side: "before" | "after", place: PlacedExpr) {
  const { program } = (side === "before" ? before : after).graph;
  const found = "text" in place.expr
    ? program.resolveModule(place.file, place.expr.text)
    : undefined;
  return found?.kind === "file" ? found : undefined;
}

function* lostModule(comparison: Comparison, place: PlacedExpr): Iterable<Diagnostic> {
  const old = comparison.precedent(place);
  const was = old && moduleAt(comparison, "before", old);
  if (!was || moduleAt(comparison, "after", place)) return;
  const from = comparison.before.symbol(was.path, "")!;
  const target = comparison.successor(from);
  yield {
    ...locationOf(comparison.after, place),
    cause: from,
    kind: target ? "renamed" : "removed",
    message: target?.path === from.path
      ? `this path no longer leads to ${from.path}`
      : fateOf(from, target),
    certain: true,
    repair: target && { kind: "move", from, target, place },
  };
}

function* staleFactoryKeys(
  comparison: Comparison,
  path: PlacedExpr,
  call: CallExpr,
): Iterable<Diagnostic> {
  const { before, after } = comparison;
  const module = moduleAt(comparison, "after", path);
  const oldModule = module && { ...module, path: comparison.oldPath(module.path) };
  if (!oldModule || !before.file(oldModule.path)) return;
  for (const place of returnedKeys(path.file, call)) {
    const name = "text" in place.expr ? place.expr.text : "";
    if (memberResolution(after.graph.program, module, name) !== "missing") continue;
    const [found] = before.graph.program.declarations
      .memberNamedBy({ kind: "module", module: oldModule }, name);
    const definition = found?.kind === "variable"
      ? found.variable.definition
      : found?.kind === "definition" && found.definition;
    const cause = definition && before.symbolOf(definition);
    const target = cause && comparison.successor(cause);
    if (!cause || !target || cause.name !== name || target.name === name) continue;
    yield {
      ...locationOf(after, place),
      cause,
      kind: "renamed",
      message: fateOf(cause, target),
      certain: true,
      repair: { kind: "rename", from: name, to: target.name, target, role: "use", place },
    };
  }
}

function returnedKeys(file: SourceFile, call: CallExpr): PlacedExpr[] {
  const factory = file.exprs[call.arguments[1]?.value];
  const results = factory?.kind === "definition"
    ? file.definitions[factory.definition].fact.returns.map((id) => file.exprs[id])
    : [];
  return results.flatMap((result) => result.kind === "container" ? result.entries : [])
    .flatMap(({ key }) => placedExpr(file, key) ?? []);
}

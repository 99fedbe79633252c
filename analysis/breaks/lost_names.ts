/**
 * Finds the names, imports and dotted strings that found something before a change and find nothing
 * after it, whether the symbol went, or only an import, an export or a file on the way to it.
 * @module
 */

import {
  type Expr,
  type ExprId,
  type ImportExpr,
  type StringExpr,
  WHOLE_EXPORT,
} from "../collect/facts.ts";
import type { CodeSymbol } from "../graph/model.ts";
import type { Declaration } from "../resolve/declarations.ts";
import type { Module } from "../resolve/exports.ts";
import { namesIn } from "../store/keys.ts";
import { leadsImports, type ModuleTarget } from "../languages/module_resolver.ts";
import type { Program } from "../resolve/program.ts";
import type { SourceFile } from "../resolve/source_file.ts";
import { type Comparison, type PlacedExpr, placedExpr, type Side } from "./comparison.ts";
import { type Diagnostic, fateOf, labelOf, type Repair } from "./diagnostic.ts";
import {
  isRebound,
  memberResolution,
  ownersOf,
  type Resolution,
  resolutionOf,
} from "../resolve/resolution.ts";
import { isAmbient } from "./everyday_names.ts";

export function* lostNames(comparison: Comparison): Iterable<Diagnostic> {
  for (const place of suspects(comparison)) {
    const loss = place.expr.kind === "string"
      ? stringLoss(comparison, place, place.expr)
      : nameLoss(comparison, place);
    const diagnostic = loss && describe(comparison, place, loss);
    if (diagnostic) yield diagnostic;
  }
}

/** A name that no longer finds what it found. */
interface Loss {
  readonly name: string;
  readonly at: number;
  readonly resolution: Resolution;
  readonly found: readonly Declaration[];
}

/** The mentions of each name at stake, and the imports of each file that went or moved. */
function* suspects(comparison: Comparison): Iterable<PlacedExpr> {
  const { before, after, change } = comparison;
  const names = new Set(namesAtStake(comparison));
  const importers = new Set(
    change.files.filter((file) =>
      (file.status === "removed" || file.status === "renamed") && before.file(file.oldPath)
    )
      .flatMap((file) => [file.path, ...before.graph.importersOf(file.oldPath)]),
  );
  for (const file of change.files) importers.add(file.path);
  const isRerouted = change.files.some(({ path }) => leadsImports(path));
  for (const path of isRerouted ? after.graph.index.files : []) {
    const had = before.graph.index.isIndexed(path) ? before.graph.importsOf(path) : [];
    if (had.some((it) => !after.graph.importsOf(path).includes(it))) importers.add(path);
  }
  const hosts = new Set(
    comparison.symbols.flatMap(({ before, after }) =>
      before && after && before.path !== comparison.oldPath(after.path) ? after.path : []
    ),
  );
  const mentioning = [...names].flatMap((name) => after.graph.index.filesWith(name));
  for (const path of new Set([...importers, ...mentioning])) {
    const file = after.file(path);
    if (!file) continue;
    const ids = new Set([...names].flatMap((name) => file.mentionsOf(name)));
    // Code that came from another file may have left behind what it needs.
    const isAtRisk = ({ kind }: Expr) => kind === "import" || (kind === "name" && hosts.has(path));
    if (importers.has(path)) file.exprs.forEach((expr, id) => isAtRisk(expr) && ids.add(id));
    for (const id of ids) yield placedExpr(file, id)!;
  }
}

function* namesAtStake({ before, after, change, symbols }: Comparison): Iterable<string> {
  for (const { before: old, status } of symbols) {
    if (!old) continue;
    const { implicitImports } = before.graph.program;
    const definition = before.definitionOf(old);
    yield* implicitImports.namesOfClass(definition);
    if (status === "changed") continue;
    if (old.kind !== "module") yield old.name;
    else if (before.file(old.path)!.language.hasDottedModules) yield* old.id.split(".");
  }
  for (const { path, oldPath, formatOnly } of change.files) {
    const [old, now] = [before.file(oldPath), after.file(path)];
    if (old && (!now || path !== oldPath)) {
      yield* before.graph.program.implicitImports.namesOfDefault(old);
    }
    if (!old || formatOnly) continue;
    const lost = offeredNames(before, old).difference(now ? offeredNames(after, now) : new Set());
    for (const name of lost) yield name.replace(/^[:=*]/, "");
  }
}

/** What a file binds, exports and takes by star, each marked so that losing one role is noticed. */
function offeredNames(side: Side, file: SourceFile): Set<string> {
  const names = new Set<string>();
  for (const { owner, name, space } of file.facts.variables) {
    // A script's global is no export, so a file that loses its last `export` has lost the name.
    if (owner === 0) names.add(space === "member" ? name : `:${name}`);
  }
  const exported = file.module.members.get(WHOLE_EXPORT)?.fact.values.flatMap((id) => {
    const expr = file.exprs[id];
    return expr.kind === "container" ? expr.entries.map(({ key }) => key) : [];
  });
  for (const id of [...file.facts.publicNames ?? [], ...exported ?? []]) {
    const expr = file.exprs[id];
    if (expr?.kind === "string") names.add(`=${expr.text}`);
  }
  const sources = new Set([file]);
  for (const source of sources) {
    for (const id of source.facts.stars) {
      const target = side.graph.program.resolveModule(
        source,
        (source.exprs[id] as ImportExpr).module,
      );
      if (target.kind === "file") sources.add(side.graph.program.file(target.path));
    }
    if (source !== file) { for (const name of source.module.members.keys()) names.add(`*${name}`); }
  }
  return names;
}

function nameLoss(comparison: Comparison, place: PlacedExpr): Loss | undefined {
  const { file, id, expr } = place;
  const isBinding = expr.kind === "name" && expr.usage === "write" &&
    file.language.assignmentDeclares;
  if (!("name" in expr) || isBinding) return undefined;
  const resolution = resolutionOf(comparison.after.graph.program, file, id);
  if (resolution === "bound" || resolution === "value") return undefined;
  const old = comparison.precedent(place);
  const { program } = comparison.before.graph;
  if (!old) {
    const found = meantBefore(comparison, place.file, id);
    const isLoss = found.length > 0 ||
      (resolution === "missing" && replacesImport(comparison, place));
    return isLoss ? { name: expr.name, at: expr.at, resolution, found } : undefined;
  }
  if (resolutionOf(program, old.file, old.id) !== "bound") return undefined;
  if (isAmbient(place) && !comparison.isSameLine(old, place)) return undefined;
  if (expr.kind === "import") {
    const module = program.exports.moduleOf(old.file, expr.module);
    const isGone =
      comparison.after.graph.program.exports.moduleOf(file, expr.module).kind !== "module";
    if (isGone && module.kind === "module") {
      // `from package import module` follows the module, wherever its package's other files went.
      const named = expr.name ? program.exports.lookup(module.module, expr.name) : undefined;
      return {
        name: "",
        at: expr.at,
        resolution,
        found: [named?.kind === "module" ? named : module],
      };
    }
  }
  const found = program.declarations.namedBy(old.file, old.id);
  return { name: expr.name, at: expr.at, resolution, found };
}

/** New code may be written for the names as they were: what it would have found before the change. */
function meantBefore(
  comparison: Comparison,
  file: SourceFile,
  id: ExprId,
): readonly Declaration[] {
  const [was, is] = [comparison.before.graph.program, comparison.after.graph.program];
  const expr = file.exprs[id];
  const inModule = (module: ModuleTarget | undefined, name: string) => {
    const path = module?.kind === "file" && comparison.oldPath(module.path);
    const old = path && comparison.before.file(path) && { kind: "file", path } as const;
    return old && memberResolution(was, old, name) === "bound" ? declaredIn(was, old, name) : [];
  };
  if (expr.kind === "import") return inModule(is.resolveModule(file, expr.module), expr.name);
  if (expr.kind === "member") {
    const [owner] = ownersOf(is, file, expr);
    return inModule(owner?.kind === "module" ? owner.module : undefined, expr.name);
  }
  if (expr.kind !== "name") return [];
  const [source] = file.assignmentsOf(id);
  if (source !== undefined) return meantBefore(comparison, file, source);
  const own = comparison.before.symbol(comparison.oldPath(file.path), expr.name);
  return own && !isAmbient({ file, id, expr })
    ? [{ kind: "definition", definition: comparison.before.definitionOf(own) }]
    : [];
}

/** Whether an import took the place of one from the same module that worked. */
function replacesImport(comparison: Comparison, { file, expr }: PlacedExpr): boolean {
  const old = comparison.before.file(comparison.oldPath(file.path));
  const { program } = comparison.before.graph;
  return expr.kind === "import" && expr.name !== "" && old !== undefined &&
    old.exprs.some((had, id) =>
      had.kind === "import" && had.module === expr.module && had.name !== "" &&
      file.mentionsOf(had.name).length === 0 && resolutionOf(program, old, id) === "bound"
    );
}

/** An entry of `__all__`, or a dotted path such as `patch` takes. */
function stringLoss(
  comparison: Comparison,
  place: PlacedExpr,
  { text, at }: StringExpr,
): Loss | undefined {
  const old = place.file.language.hasDottedModules ? comparison.precedent(place) : undefined;
  if (!old) return undefined;
  const [was, is] = [comparison.before.graph.program, comparison.after.graph.program];
  if (place.file.facts.publicNames?.includes(place.id)) {
    const module = { kind: "file", path: old.file.path } as const;
    const resolution = memberResolution(is, { kind: "file", path: place.file.path }, text);
    if (resolution === "bound" || memberResolution(was, module, text) !== "bound") return undefined;
    return { name: text, at, resolution, found: declaredIn(was, module, text) };
  }
  const names = namesIn(text);
  if (names.length < 2 || names.join(".").length !== text.length) return undefined;
  const oldSteps = was.declarations.alongPath(old.file, names);
  const newSteps = is.declarations.alongPath(place.file, names);
  for (let step = 0; step < names.length; step++) {
    const [owner] = newSteps[step - 1] ?? [];
    const [oldOwner] = oldSteps[step - 1] ?? oldSteps[0];
    if (oldOwner?.kind !== "module" || (owner && owner.kind !== "module")) return undefined;
    const name = names[step];
    const first = newSteps[0][0].kind === "module" ? "bound" : "missing";
    const resolution = owner ? memberResolution(is, owner.module, name) : first;
    if (resolution === "bound") continue;
    if (step > 0 && memberResolution(was, oldOwner.module, name) !== "bound") return undefined;
    // Where packages moved, the innermost module of the path tells where to.
    const last = Math.max(step, oldSteps.findLastIndex(([found]) => found?.kind === "module"));
    const offset = names.slice(0, last).reduce((sum, part) => sum + part.length + 1, 0);
    return { name: names[last], at: at + offset, resolution, found: oldSteps[last] };
  }
  return undefined;
}

function declaredIn(program: Program, module: Module, name: string): readonly Declaration[] {
  const found = program.exports.lookup(module, name);
  if (found?.kind !== "variable" || found.variable.definition) return found ? [found] : [];
  const { file, fact } = found.variable;
  return fact.values.flatMap((id) => program.declarations.namedBy(file, id));
}

function describe(comparison: Comparison, place: PlacedExpr, loss: Loss): Diagnostic | undefined {
  const { before, after } = comparison;
  const symbols = loss.found.flatMap((found) => symbolOf(before, found) ?? []);
  const cause = symbols.find((symbol) => hasLeft(symbol, comparison.successor(symbol))) ??
    symbols[0];
  const successor = cause && comparison.successor(cause);
  const left = cause !== undefined && hasLeft(cause, successor);
  const isModule = cause?.kind === "module";
  const isSpelled = left && (isModule || cause.name === loss.name);
  // A relayed name needs no edit of its own where the name itself lives on.
  const nameLivesOn = successor &&
    (isModule ? successor.id.endsWith(`.${loss.name}`) : successor.name === loss.name);
  if (loss.resolution === "relayed" && (!isSpelled || nameLivesOn)) return undefined;
  if (place.expr.kind === "name" && isRebound(place.file, place.expr.variable)) return undefined;
  const external = loss.found.find((found) => found.kind === "external")?.name;
  const mover = !left && place.expr.kind === "import" &&
    comparison.oldPath(place.file.path) !== place.file.path;
  const isCertain = loss.resolution !== "unsure" && !isAmbient(place) && !isTried(after, place);
  const isMoved = successor !== undefined && comparison.oldPath(successor.path) !== cause!.path;
  const message = isSpelled
    ? fateOf(cause, successor) + standIn(comparison, cause)
    : mover && cause
    ? `this import no longer leads to ${labelOf(cause)}`
    : loss.found.length === 0 && place.expr.kind === "import"
    ? `${loss.name} is not exported there`
    : `${loss.name || "the module"} is no longer ${
      place.expr.kind === "name" ? "defined or imported here" : "exported there"
    }`;
  return {
    within: after.owner(place),
    line: place.expr.line,
    at: loss.at,
    cause: cause ?? external ?? loss.name,
    kind: successor && (isSpelled || mover) ? "renamed" : "removed",
    message,
    certain: isCertain,
    likely: isSpelled && loss.resolution !== "unsure",
    repair: successor && (isSpelled || mover) && loss.resolution !== "unsure" &&
        symbols.every((symbol) => symbol.name === cause.name && symbol.path === cause.path)
      ? repairOf(place, cause, successor, isMoved && loss.resolution !== "relayed")
      : undefined,
  };
}

function repairOf(
  place: PlacedExpr,
  from: CodeSymbol,
  target: CodeSymbol,
  isMoved: boolean,
): Repair {
  if (from.kind === "module" || from.name === target.name || isMoved) {
    return { kind: "move", from, target, place };
  }
  return { kind: "rename", from: from.name, to: target.name, target, role: "use", place };
}

/** What stands where a removed symbol stood may be that symbol rewritten, which only its author knows. */
function standIn(comparison: Comparison, old: CodeSymbol): string {
  const added = comparison.successor(old)
    ? []
    : comparison.symbols.filter(({ status, after }) =>
      status === "added" && after!.path === old.path && after!.kind === old.kind &&
      after!.parent?.qualifiedName === old.parent?.qualifiedName
    );
  return added.length === 1 ? `; ${added[0].after!.name} is new there` : "";
}

function hasLeft(symbol: CodeSymbol, successor: CodeSymbol | undefined): boolean {
  return symbol.path !== successor?.path || symbol.name !== successor.name;
}

function symbolOf(side: Side, found: Declaration): CodeSymbol | undefined {
  if (found.kind === "module") {
    return found.module.kind === "file" ? side.symbol(found.module.path, "") : undefined;
  }
  const definition = found.kind === "definition"
    ? found.definition
    : found.kind === "variable" && found.variable.definition;
  return definition ? side.symbolOf(definition) : undefined;
}

/** An import that opens a `try` is expected to fail at times. */
function isTried(side: Side, { file, expr }: PlacedExpr): boolean {
  const above = side.lines(file.path).slice(Math.max(0, expr.line - 4), expr.line - 1);
  const opener = above.findLast((line) => !/^\s*(from\b|import\b|#|$)/.test(line));
  return expr.kind === "import" && /^\s*try\s*[:{]/.test(opener ?? "");
}

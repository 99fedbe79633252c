/**
 * Turns a change into goals: the nodes of the web that a test must reach to be affected.
 * @module
 */

import { posix } from "node:path";
import type { Change, FileChange, Unit, UnitChange } from "../change/model.ts";
import { Flag } from "../collect/facts.ts";
import { languageOf, LANGUAGES } from "../languages/languages.ts";
import type { Definition } from "../resolve/source_file.ts";
import {
  filesBrokenWithout,
  likelyReadersOf,
  readersOfFile,
  scannersOf,
  usersThrough,
} from "./users_by_name.ts";
import { type FileRole, fileRoles, type FileRules, matcher } from "./files.ts";
import { changedHandlers } from "./inline_handlers.ts";
import { reaching } from "./static.ts";
import type { WebBuilder } from "./web/builder.ts";
import { isReadAtStart, isUrlTable } from "./web/django.ts";
import { isJavascriptConfig, isPythonConfig } from "./web/packages.ts";
import { lockChangeOf } from "./lockfiles.ts";
import { splitSpecifier } from "../languages/typescript/modules/dependencies.ts";
import { isTopLevel } from "./web/layout.ts";
import { undecorated } from "./web/targets.ts";
import type { Node } from "./web/web.ts";

/** Something that changed. */
export interface Goal {
  /** A symbol's id, or a path. */
  readonly name: string;
  readonly node: Node;
  /** Whether only the tests that execute it can notice, as for a function's body. */
  readonly isBody: boolean;
  /** Whether no more than its parameters and body changed, so that it is still there to be found. */
  readonly isSignature?: boolean;
  /** It only adds tests, and is not listed as something that changed. */
  readonly isGuess?: boolean;
  /** The template or data file whose content changed, which only the tests that read it notice. */
  readonly data?: string;
}

/** The goals of a change, in one state of the repository. */
export interface Goals {
  readonly goals: readonly Goal[];
  /** Why every test is affected, if that is so. */
  readonly everything?: string;
}

/** The goal for any change to a symbol. */
export function goalOf(builder: WebBuilder, definition: Definition, isBody = true): Goal {
  const { id } = builder.graph.symbolAt(definition.file.path, definition.id);
  // A key or a prop is reached with the code that it is written in.
  const owner = definition.is(Flag.inline) ? definition.codeOwner : definition;
  return {
    name: id,
    node: builder.indexed.has(owner.file.path)
      ? builder.nodes.code(isUrlTable(builder, owner) ? owner.file.module : owner)
      : builder.unparsedFiles.find(owner.file.path) ?? builder.nodes.code(owner),
    isBody: isBody && definition.isFunction,
  };
}

/** The goals in the web of the state after the change. A trace may know who reads a file. */
export function goalsAfter(
  builder: WebBuilder,
  change: Change,
  rules: FileRules,
  isTraced: (path: string) => boolean,
): Goals {
  const roleOf = fileRoles(rules);
  const goals: Goal[] = [];
  const count = change.files.filter(({ path }) => roleOf(path) !== "ignored").length;
  if (count > MAX_FILES) return { goals, everything: `${count} files changed` };
  for (const file of change.files) {
    const { path, oldPath } = file;
    const role = roleOf(oldPath) === "config" ? "config" : roleOf(path);
    if (role === "ignored") continue;
    if (role === "config" && !file.formatOnly) {
      const isListed = matcher(rules.all ?? [])(path);
      const confined = isListed
        ? undefined
        : goalsOfPart(builder, path, usersOfConfig(builder, file));
      if (!confined) return { goals, everything: `${path} changed, and can bear on any test` };
      goals.push(...confined);
      continue;
    }
    const isSource = isIndexed(builder, path) || (file.status === "removed" && languageOf(path));
    const found = isSource ? sourceGoals(builder, file) : dataGoals(builder, file, role);
    const data = !isSource && role === "other" && file.status === "changed" ? path : undefined;
    if (!isSource && found.length === 0 && role === "other" && !file.formatOnly) {
      const packages = path === oldPath ? builder.packages.confining(path) : undefined;
      const readers = likelyReadersOf(builder, path).map((one) => builder.nodes.code(one));
      const confined = goalsOfPart(builder, path, packages && [...packages, ...readers]);
      if (confined) {
        goals.push(...confined);
        continue;
      }
      if (data && isTraced(path)) {
        const nodes = Object.values(LANGUAGES).map((language) => builder.nodes.everyTest(language));
        goals.push(...nodes.map((node) => ({ name: path, node, isBody: false, data })));
        continue;
      }
      const advice = "if no test reads it, add it to ignore under [select] in .ripple/config.toml";
      return { goals, everything: `${path} changed, and no code names it; ${advice}` };
    }
    goals.push(...found.map((goal) => data ? { ...goal, data } : goal));
  }
  const sources = change.files.filter(({ path, formatOnly }) =>
    !formatOnly && languageOf(path) && roleOf(path) !== "ignored"
  );
  for (const [extension, [{ path }]] of Map.groupBy(sources, ({ path }) => posix.extname(path))) {
    for (const scanner of scannersOf(builder, extension)) {
      goals.push({ name: path, node: builder.nodes.code(scanner), isBody: false, isGuess: true });
    }
  }
  return { goals };
}

/** What a test must reach to depend on a manifest, a lockfile or a tool's settings. */
function usersOfConfig(builder: WebBuilder, file: FileChange): Node[] | undefined {
  const { nodes, packages, graph: { index } } = builder;
  const { path, oldPath } = file;
  if (path !== oldPath) return undefined;
  const readers = [nodes.spawns, ...readersOfFile(builder, path).map((one) => nodes.code(one))];
  if (isPythonConfig(path)) return [packages.running(LANGUAGES.python), ...readers];
  if (!isJavascriptConfig(path)) return undefined;
  const lock = lockChangeOf(file);
  const scopes = (lock?.folders.map((folder) => `${folder}/package.json`) ?? [path])
    .flatMap((one) => packages.confining(one) ?? packages.running(LANGUAGES.typescript));
  const importers = [...builder.indexed].filter((source) =>
    lock && index.importsOf(source).some((one) => lock.libraries.has(splitSpecifier(one).name))
  );
  return [...scopes, ...importers.map((source) => nodes.imported(source)), ...readers];
}

/** Undefined where every test reaches these nodes: the whole suite may hold more than ripple found. */
function goalsOfPart(builder: WebBuilder, name: string, nodes?: Node[]): Goal[] | undefined {
  const isPart = nodes && reaching(builder, nodes).tests.size < builder.roots.all.length;
  return isPart ? nodes.map((node) => ({ name, node, isBody: false })) : undefined;
}

/** A larger change reaches nearly every test, and to prove that would take longer than it saves. */
const MAX_FILES = 2000;

/** Whether something is gone, so that only the state before the change shows who used it. */
export function needsStateBefore(change: Change): boolean {
  return change.files.some((file) =>
    languageOf(file.oldPath) && (isPathGone(file) || file.units.some(leavesUsers))
  );
}

/** The goals in the web of the state before the change. */
export function goalsBefore(builder: WebBuilder, change: Change, rules: FileRules): Goal[] {
  const roleOf = fileRoles(rules);
  const counts = (path: string) => isIndexed(builder, path) && roleOf(path) !== "ignored";
  const modules = change.files.filter((file) => isPathGone(file) && counts(file.oldPath))
    .map(({ oldPath }) => moduleGoal(builder, oldPath));
  const symbols = change.files.flatMap((file) => file.units).filter(leavesUsers)
    .filter(({ before }) => counts(before!.path)).flatMap(({ before }) => {
      const definition = definitionOf(builder, before!);
      // Code that names it without calling it fails too, so this is no change of the body alone.
      return [goalOf(builder, definition, false), ...classGoals(builder, definition)];
    });
  return [...modules, ...symbols];
}

function isPathGone({ status }: FileChange): boolean {
  return status === "removed" || status === "renamed";
}

function leavesUsers({ status, before, aspects }: UnitChange): boolean {
  if (!before || before.kind === "import" || before.kind === "file") return false;
  if (status === "removed" || status === "renamed") return true;
  return aspects.includes("decorators") ||
    (before.kind === "class" && aspects.includes("signature"));
}

function sourceGoals(builder: WebBuilder, file: FileChange): Goal[] {
  const isPresent = file.status !== "removed";
  const goals = file.units.flatMap((unit) => unitGoals(builder, file, unit));
  const isWhole = file.formatOnly
    ? hasDirectives(file)
    : file.doubt || isReadAtStart(builder, file.path);
  if (isPresent && isWhole) goals.push(moduleGoal(builder, file.path));
  // A file that nothing imports may be another's input, or be started by its name.
  const isUnimported = !isPresent || !builder.isImported(file.path);
  if (!isUnimported || file.formatOnly || builder.isLoadedByRunner(file.path)) return goals;
  return [...goals, ...dataGoals(builder, file, "source"), ...orphanGoals(builder, file)];
}

/** Where no test is seen to load a file, any that loads or starts what it computes may do so. */
function orphanGoals(builder: WebBuilder, { path, status }: FileChange): Goal[] {
  const { nodes, graph } = builder;
  if (status === "removed" || reaching(builder, [nodes.imported(path)]).tests.size > 0) return [];
  const isProgram = builder.dynamic.isProgram(graph.program.file(path));
  return [{
    name: path,
    node: isProgram ? nodes.spawns : nodes.loadsComputed,
    isBody: false,
    isGuess: true,
  }];
}

function unitGoals(builder: WebBuilder, file: FileChange, unit: UnitChange): Goal[] {
  const { before, after, status } = unit;
  const isNameGone = before && (status === "removed" || status === "renamed");
  const broken = isNameGone
    ? filesBrokenWithout(builder, before)
      .map((path) => ({ ...moduleGoal(builder, path), isGuess: path !== file.path }))
    : [];
  if ((after ?? before)!.kind === "import") return [...broken, ...importGoals(builder, file, unit)];
  if (!after || !isIndexed(builder, after.path)) {
    const isTopLevelCode = before!.kind === "module" && isIndexed(builder, file.path);
    return isTopLevelCode ? [moduleGoal(builder, file.path)] : broken;
  }
  if (after.kind === "file") return [moduleGoal(builder, after.path)];
  const handlers = changedHandlers(builder, unit);
  if (handlers) return handlers.map((handler) => goalOf(builder, handler));
  const definition = definitionOf(builder, after);
  if (unit.aspects.join() === "docstring") return docstringGoals(builder, definition);
  if (after.kind === "variable" && /^__(all|path)__$/.test(after.name)) {
    return [moduleGoal(builder, after.path)];
  }
  // A call whose result nothing reads is there for its effect.
  const isEffect = after.kind === "variable" && definition.parent === definition.file.module &&
    builder.nodes.code(definition).incoming.every(({ from }) =>
      !from.definition && (!from.label || from.incoming.length === 0)
    ) &&
    definition.file.exprs.some((expr) =>
      expr.kind === "call" && definition.fact.start <= expr.at && expr.at < definition.fact.end
    );
  if (isEffect && after.name.startsWith("_")) return [moduleGoal(builder, after.path)];
  // A signature or decorator matters even if the body never runs: a call may fail before it.
  const isBody = status === "changed" &&
    !unit.aspects.some((one) => one === "signature" || one === "decorators");
  const goal = goalOf(builder, definition, isBody && !definition.is(Flag.generator));
  const isSignature = status === "changed" && !unit.aspects.includes("decorators");
  return [
    { ...goal, isSignature },
    ...broken,
    ...status === "changed" ? [] : classGoals(builder, definition),
  ];
}

/** An import matters to the code that uses its name, here or through this module. */
function importGoals(
  builder: WebBuilder,
  file: FileChange,
  { users, before, after }: UnitChange,
): Goal[] {
  if (!isIndexed(builder, file.path)) return [];
  const { program } = builder.graph;
  const source = program.file(file.path);
  const variable = source.facts.variables.find(({ name, owner }) =>
    name === after?.name && owner === 0
  );
  const targets = variable?.values.flatMap((id) => program.declarations.namedBy(source, id))
    .flatMap(undecorated) ?? [];
  const names = new Set([...users?.before ?? [], ...users?.after ?? []]);
  const isBroken = targets.some(({ kind }) => kind === "unknown");
  if (!users || names.has("") || names.size === 0 || isBroken) {
    return [moduleGoal(builder, file.path)];
  }

  const using = builder.graph.symbolsIn(file.path).filter((symbol) =>
    names.has(symbol.qualifiedName)
  );
  const isPassedOn = after && source.module.members.has(after.name) &&
    program.importersOf(file.path).some((path) => program.pathsWith(after.name).has(path));
  const passedOn = targets.flatMap((found) => {
    const definition = found.kind === "variable"
      ? found.variable.definition
      : found.kind === "definition"
      ? found.definition
      : undefined;
    return isPassedOn && definition ? [definition] : [];
  });
  const elsewhere = before && passedOn.length === 0
    ? usersThrough(builder, file.path, before.name)
    : [];
  return [...using.map((symbol) => builder.graph.definitionOf(symbol)), ...passedOn, ...elsewhere]
    .map((definition) => goalOf(builder, definition, false));
}

/** A docstring can be a doctest, a command's help, or the text that other code reads. */
function docstringGoals(builder: WebBuilder, definition: Definition): Goal[] {
  const { program } = builder.graph;
  const { path } = definition.file;
  const readers = ["__doc__", "getdoc"].flatMap((name) => [...program.pathsWith(name)]);
  const isRead = definition.parent
    ? readers.length > 0 || definition.fact.decorators.length > 0 ||
      (definition.isClassLike && builder.classes.isDeclarative(definition))
    : [path, ...program.importersOf(path)].some((one) => readers.includes(one));
  return [...isRead ? [goalOf(builder, definition, false)] : [], ...doctestGoals(builder, path)];
}

/** A class can no longer be instantiated if it gains an abstract method or loses an implementation. */
function classGoals(builder: WebBuilder, method: Definition): Goal[] {
  const { parent, fact } = method;
  if (fact.kind !== "method" || !method.file.language.hasMetaclasses || !isTopLevel(parent!)) {
    return [];
  }
  const isAbstract = (one: Definition) =>
    one.is(Flag.signature) ||
    /@[\w.]*abstract/.test(
      builder.graph.index.text(one.file.path)!.slice(one.fact.start, one.fact.at),
    );
  const declared = builder.graph.program.hierarchy.classesOf(parent!)
    .flatMap((cls) => builder.linkerOf(cls.file).layout.childrenOf(cls))
    .filter((one) => one.fact.name === fact.name);
  return declared.some(isAbstract) ? [goalOf(builder, parent!)] : [];
}

function dataGoals(
  builder: WebBuilder,
  { path, oldPath }: FileChange,
  role: FileRole | "source",
): Goal[] {
  const snapshotOf = /^(.*)__snapshots__\/(.*?)(?:\.snap|(\.ambr))$/.exec(path);
  const owner = snapshotOf && snapshotOf[1] + snapshotOf[2] + (snapshotOf[3] ? ".py" : "");
  if (owner && isIndexed(builder, owner)) return [moduleGoal(builder, owner)];
  const paths = [...new Set([path, oldPath])];
  const nodes = [
    ...paths.flatMap((one) => readersOfFile(builder, one)).map((reader) =>
      builder.nodes.code(reader)
    ),
    ...paths.flatMap((one) => builder.unparsedFiles.find(one) ?? []),
  ];
  // A data file that no code names selects every test, and a guess at its readers would undo that.
  if (role === "prose" || (role === "other" && nodes.length > 0)) {
    for (const one of paths) {
      nodes.push(...likelyReadersOf(builder, one).map((r) => builder.nodes.code(r)));
    }
  }
  return [
    ...[...new Set(nodes)].map((node) => ({ name: path, node, isBody: false })),
    ...doctestGoals(builder, path),
    ...describedBy(path).filter((one) => isIndexed(builder, one)).map((one) =>
      moduleGoal(builder, one)
    ),
  ];
}

/** The source file whose types a stub would declare: `tax.py` for `tax.pyi`. */
function describedBy(stub: string): string[] {
  return Object.entries(languageOf(stub)?.stubExtensions ?? {})
    .flatMap(([source, ending]) =>
      stub.endsWith(ending) ? stub.slice(0, -ending.length) + source : []
    );
}

function doctestGoals({ roots }: WebBuilder, path: string): Goal[] {
  return roots.all.filter(({ id }) => id === path && !languageOf(id)?.testsAreBlocks)
    .map(({ node }) => ({ name: path, node, isBody: false }));
}

function moduleGoal(builder: WebBuilder, path: string): Goal {
  return { ...goalOf(builder, builder.graph.program.file(path).module), name: path };
}

function definitionOf(builder: WebBuilder, { path, definition }: Unit): Definition {
  const file = builder.graph.program.file(path);
  return (file.definitions[definition] ?? file.module).symbol;
}

function isIndexed({ indexed }: WebBuilder, path: string): boolean {
  return indexed.has(path);
}

/** Whether a comment that a runner or compiler obeys came, went or changed. */
function hasDirectives({ before, after }: FileChange): boolean {
  const [old, now] = [before, after].map((version) =>
    new TextDecoder().decode(version?.bytes).match(
      /@(?:jest|vitest)-environment.*|@jsx.*|^#!.*|^#.*coding[:=].*/gm,
    )?.join()
  );
  return old !== now;
}

/**
 * How code that ripple does not read can get hold of a symbol, though no line of the repository uses
 * it. A hold is no use: it only keeps an answer from saying that there is none.
 * @module
 */

import { folderOf } from "../../base/paths.ts";
import { lastName } from "../../collect/children.ts";
import {
  AMBIENT_BLOCKS,
  type CallExpr,
  type ExprId,
  Flag,
  type LanguageName,
} from "../../collect/facts.ts";
import {
  INERT_BASES,
  INERT_CALLEES,
  INERT_DECORATORS,
  LOADED_FILES,
  LOADED_FOLDERS,
  LOADED_NAMES,
  UNREGISTERED_BASES,
} from "../../frameworks/loaded_files.ts";
import { isConstructor, languageOf } from "../../languages/languages.ts";
import { STANDARD_LIBRARY } from "../../languages/python/modules/standard_library.ts";
import { asConfig, ConfigFiles } from "../../languages/typescript/modules/config_files.ts";
import { Packages } from "../../languages/typescript/modules/packages.ts";
import { UNKNOWN_BASE } from "../../resolve/hierarchy.ts";
import type { Program } from "../../resolve/program.ts";
import { type Definition, definitionsOf, type SourceFile } from "../../resolve/source_file.ts";
import { Skip } from "../../snapshot/limits.ts";
import type { Index } from "../../store/index.ts";
import { entryPointsOf } from "../entry_points/entry_points.ts";
import { originsOf } from "../entry_points/origins.ts";
import type { Graph } from "../graph.ts";
import type { CodePlace, CodeSymbol, OutsideHold } from "../model.ts";
import { isTestFile, testsRunning } from "../tests/tests.ts";
import { starImportersOf } from "./dangling_names.ts";
import { isMember } from "./namesakes.ts";
import { exportedNamesOf } from "./spellings.ts";
import { escapingInstanceOf } from "./whole_objects.ts";

/** The first way that is found, since one is enough, and the files that could not be searched. */
export function outsideHoldsOf(graph: Graph, symbol: CodeSymbol): OutsideHold[] {
  const hold = holdOf(graph, symbol);
  return [...hold ? [hold] : [], ...unreadFiles(graph.index, graph.index.unreadableTexts())];
}

/** The source files, and the other `texts`, that could not be read and so could hold any use. */
export function unreadFiles(index: Index, texts: readonly string[] = []): OutsideHold[] {
  const absent = index.blindSpots.filter(({ reason }) => reason === Skip.notOnDisk);
  const unreadable = new Set([
    ...index.blindSpots.filter(({ reason }) => reason === Skip.unreadable).map(({ path }) => path),
    ...texts,
  ]);
  const hold = ([first, ...others]: string[], reason: string): OutsideHold | [] => {
    const subject = others.length > 0 ? `${first} and ${others.length} more are` : `${first} is`;
    const sentence = `${subject} not indexed (${reason}), and could hold anything`;
    return first ? { kind: "unread_files", reason: sentence } : [];
  };
  return [
    hold(absent.map(({ path }) => path), Skip.notOnDisk),
    hold([...unreadable], Skip.unreadable),
  ].flat();
}

function holdOf(graph: Graph, symbol: CodeSymbol): OutsideHold | undefined {
  const definition = graph.definitionOf(symbol);
  const [entryPoint] = entryPointsOf(graph, symbol);
  if (entryPoint) return { kind: "entry_point", reason: `It is a ${entryPoint.kind}` };
  if (isConstructor(symbol)) {
    return holdOf(graph, symbol.parent!) ?? byClassHandedOn(graph, symbol.parent!);
  }
  return byLanguage(definition) ?? byAmbientBlock(definition) ??
    byDecorator(graph.program, definition, "It") ??
    byTestRunner(graph, symbol) ?? byBase(graph.program, definition) ??
    (isMember(definition) ? byOwner(graph, symbol) : byExport(graph, symbol, "It"));
}

const SPECIAL_NAMES: Readonly<Record<LanguageName, RegExp>> = {
  python: /^__\w+__$/,
  typescript: /^(?:toString|toJSON|valueOf|then|next|handleEvent|\[Symbol\..*)$/,
};

export function byLanguage(definition: Definition): OutsideHold | undefined {
  const { file: { language }, name, isFunction } = definition;
  if (!SPECIAL_NAMES[language.name].test(name)) return undefined;
  if (!language.hasSpecialMethods && !isMember(definition)) return undefined;
  const how = isFunction ? `run ${name}, without a written call` : `read ${name}`;
  return { kind: "language", reason: `The language itself may ${how}` };
}

/** `declare module "lib"` and `declare global` describe what outside code provides or reads. */
function byAmbientBlock(definition: Definition): OutsideHold | undefined {
  const { file } = definition;
  const blocks = file.module.instanceMembers.get(AMBIENT_BLOCKS);
  const isInside = blocks &&
    definitionsOf(blocks).some((block) => block !== file.module && block.contains(definition));
  const reason = "It stands in a `declare` block, which describes code outside the repository";
  return isInside ? { kind: "published", reason } : undefined;
}

function byDecorator(
  program: Program,
  { file, fact }: Definition,
  subject: string,
): OutsideHold | undefined {
  for (const id of fact.decorators) {
    const applied = (file.exprs[id] as CallExpr).callee;
    const expr = file.exprs[applied];
    const decorator = expr.kind === "call" ? expr.callee : applied;
    const name = lastName(file.exprs, decorator) ?? "";
    const isAccessorPart = fact.flags & (Flag.getter | Flag.setter) &&
      /^(?:[gs]et|dele)ter$/.test(name);
    if (isAccessorPart || INERT_DECORATORS.test(program.externalNameOf(file, decorator) ?? "")) {
      continue;
    }
    if (onlyCallsItsArgument(program, file, decorator) && expr.kind !== "call") continue;
    const reason = `${subject} is decorated with @${name}, which may register it with outside code`;
    return { kind: "decorator", reason };
  }
  return undefined;
}

/** Whether a decorator of the repository does nothing with a function but call, wrap or return it. */
function onlyCallsItsArgument(program: Program, user: SourceFile, decorator: ExprId): boolean {
  const definitions = program.definitionsOf(user, decorator);
  return definitions.length > 0 &&
    definitions.every(({ file, fact, isFunction }) =>
      isFunction && fact.parameters.length === 1 && fact.decorators.length === 0 &&
      file.consumersOf(fact.parameters[0].expr).filter(({ kind }) => kind === "read").every((
        read,
      ) =>
        file.consumersOf(read.by).every(({ kind, by }) => {
          const call = kind === "part" ? file.exprs[by] : undefined;
          return kind === "result" || (call?.kind === "call" &&
            (call.callee === read.by || lastName(file.exprs, call.callee) === "wraps"));
        })
      )
    );
}

function byTestRunner(graph: Graph, symbol: CodeSymbol): OutsideHold | undefined {
  const hold: OutsideHold = { kind: "test_runner", reason: "A test runner runs it" };
  // A runner that ripple does not know, such as Cypress, has its own idea of a test file.
  if (symbol.kind === "test" || symbol.kind === "suite") return hold;
  if (!isTestFile(graph, symbol.path)) return undefined;
  const members = graph.symbolsIn(symbol.path).filter(({ parent }) => parent === symbol);
  const isNested = symbol.parent && graph.definitionOf(symbol.parent).isFunction;
  const isRun = !isNested &&
    [symbol, ...members].some((each) => testsRunning(graph, each).length > 0);
  return isRun ? hold : undefined;
}

/** An outside base may call or read a member, also of a mixin or an inner class such as `Meta`. */
function byBase(program: Program, definition: Definition): OutsideHold | undefined {
  const { name, file, isFunction } = definition;
  if (definition.kind === "class" && file.language.generatesMembers) {
    // A metaclass or `__init_subclass__` is told of each subclass.
    const base = outsideBasesOf(program, definition).find((base) =>
      base === UNKNOWN_BASE ||
      (base.includes(".") && !STANDARD_LIBRARY.has(base.split(".")[0]) &&
        !UNREGISTERED_BASES.test(base))
    );
    const reason = `It extends ${base && baseName(base)}, which may register its subclasses`;
    if (base) return { kind: "outside_base", reason };
  }
  if (/^(?:#|__)/.test(name) || definition.is(Flag.private)) return undefined;
  for (let cls = definition.parent; cls?.isClassLike; cls = cls.parent) {
    const [base] = [cls, ...program.hierarchy.subclassesOf(cls)]
      .flatMap((each) => outsideBasesOf(program, each));
    if (base === undefined) continue;
    const verb = isFunction ? "call" : "read";
    const reason = `Its class extends ${baseName(base)}, whose own code may ${verb} ${name}`;
    return { kind: "outside_base", reason };
  }
  return undefined;
}

function outsideBasesOf(program: Program, cls: Definition): string[] {
  const promised = cls.fact.conforms.flatMap((id) => program.externalNameOf(cls.file, id) ?? []);
  return [...program.hierarchy.orderOf(cls), ...promised]
    .filter((base) => typeof base === "string").filter((base) => !INERT_BASES.test(base));
}

function baseName(base: string): string {
  return base === UNKNOWN_BASE ? "a base that is not known" : base;
}

/** Whoever holds a class or an object can take its members by name. */
function byOwner(graph: Graph, symbol: CodeSymbol): OutsideHold | undefined {
  const owner = symbol.parent!;
  const definition = graph.definitionOf(owner);
  if (graph.definitionOf(symbol).is(Flag.private)) return undefined;
  if (definition.isClassLike) {
    return byDecorator(graph.program, definition, "Its class") ??
      byExport(graph, owner, "Its class") ?? byClassHandedOn(graph, owner) ??
      byInstance(graph, symbol);
  }
  if (owner.kind === "type") return undefined;
  const isHandedOn = definition.isFunction || holdOf(graph, owner) !== undefined ||
    graph.program.file(owner.path).exprs.some((expr) =>
      expr.kind === "call" && expr.owner === definition.id
    ) ||
    graph.usesOf(owner).references.some(({ path, exprId, kind }) => {
      const file = graph.program.file(path);
      return kind === "read" &&
        !file.consumersOf(exprId).some(({ kind, by }) =>
          kind === "part" && file.exprs[by].kind === "member"
        );
    });
  const reason = `It is a member of ${owner.name}, which is handed on whole`;
  return isHandedOn ? { kind: "handed_on", reason } : undefined;
}

/** A library that is given a class, its dotted name or an instance can call any of its methods. */
function byClassHandedOn(graph: Graph, cls: CodeSymbol): OutsideHold | undefined {
  if (cls.kind !== "class") return undefined;
  const { program } = graph;
  const isHandedOn = ({ path, exprId, expr }: CodePlace) =>
    expr.kind === "string" || goesToLibrary(program, program.file(path), exprId);
  for (const each of [cls, ...graph.subclassesOf(cls)]) {
    const uses = graph.usesOf(each);
    const place = uses.references.filter(({ kind }) =>
      kind === "read" || kind === "string"
    ).find(isHandedOn) ??
      uses.calls.map(({ site }) => site).find(isHandedOn) ??
      uses.mentions.find(({ kind, isQualified }) =>
        isQualified && (kind === "string" || kind === "config")
      );
    const reason = `${each.name} is handed to outside code at ${place?.path}:${place?.line}`;
    if (place) return { kind: "handed_on", reason };
  }
  return undefined;
}

/** Whether a value is an argument of a library's function, at once or through a variable. */
function goesToLibrary(program: Program, file: SourceFile, start: ExprId): boolean {
  const values = new Set([start]);
  // The set grows while it is walked.
  for (const id of values) {
    for (const { kind, by } of file.consumersOf(id)) {
      const user = kind === "part" ? file.exprs[by] : undefined;
      if (kind === "read" || user?.kind === "container") values.add(by);
      if (user?.kind !== "call" || user.callee === id) continue;
      const origins = originsOf(program, file, user.callee);
      // Built-ins such as `isinstance` and `console.log` call no method of their own choosing.
      const isLibrary = (name: string) => /[./]/.test(name) && !INERT_CALLEES.test(name);
      if (program.definitionsOf(file, user.callee).length === 0 && origins.some(isLibrary)) {
        return true;
      }
    }
  }
  return false;
}

function byInstance(graph: Graph, field: CodeSymbol): OutsideHold | undefined {
  const site = escapingInstanceOf(graph, field);
  return site && {
    kind: "handed_on",
    reason: `It is a field of the object that ${site.path}:${site.line} makes and hands on whole`,
  };
}

/** Outside code that loads a file takes what the file exports, also from other files. */
function byExport(graph: Graph, symbol: CodeSymbol, subject: string): OutsideHold | undefined {
  const { path, parent } = symbol;
  if (!parent) {
    const loader = loaderOf(graph, symbol, []);
    return loader && { kind: loader.kind, reason: `It is a file that ${loader.reason}` };
  }
  if (parent.kind !== "module") return undefined;
  const names = exportedNamesOf(graph.program, graph.definitionOf(symbol));
  if (names.length === 0) return undefined;
  const exports = graph.usesOf(symbol).references.filter(({ kind }) => kind === "export");
  const listed = exports.find(({ expr }) => expr.kind === "string");
  if (listed) {
    return { kind: "published", reason: `${subject} is among the public names of ${listed.path}` };
  }
  const importers = graph.usesOf(symbol).references.filter(({ kind, path }) =>
    kind === "import" && names.some((name) => graph.program.file(path).module.members.has(name)) &&
    graph.program.file(path).language.hasExports
  );
  const exporters = new Set([path, ...[...exports, ...importers].map(({ path }) => path)]);
  // The set grows while it is walked.
  for (const exporter of exporters) {
    const loader = loaderOf(graph, graph.symbolAt(exporter, 0), names);
    if (loader) {
      const reason = `${subject} is exported from ${exporter}, which ${loader.reason}`;
      return { ...loader, reason };
    }
    for (const other of starImportersOf(graph.program, exporter)) exporters.add(other);
  }
  return undefined;
}

/** Why outside code may load a module and take one of these names. Its `reason` is a clause. */
function loaderOf(
  graph: Graph,
  module: CodeSymbol,
  names: readonly string[],
): OutsideHold | undefined {
  const { path } = module;
  const isLoaded = LOADED_FILES.some((pattern) => pattern.test(path)) ||
    ((LOADED_FOLDERS.test(path) || names.some((name) => LOADED_NAMES.test(name))) &&
      graph.importersOf(path).every((importer) => isTestFile(graph, importer)));
  if (isLoaded) {
    return { kind: "loaded_file", reason: "a framework or a tool may load by its path" };
  }
  const published = publishedNameOf(graph.program, path);
  if (published) return { kind: "published", reason: `other packages import as "${published}"` };
  const naming = graph.usesOf(module).mentions.find(({ kind, isQualified, path, end }) =>
    kind !== "comment" && kind !== "prose" && isQualified &&
    (kind === "string"
      ? !isTestFile(graph, path)
      : !languageOf(path) && !UNREAD_IMPORTER.test(path)) &&
    !path.endsWith("package.json") &&
    ![GOES_ON_TO_A_NAME, GOES_ON_TO_A_FILE].some((pattern) =>
      pattern.test(graph.index.text(path)!.slice(end, end + 10))
    )
  );
  return naming &&
    { kind: "loaded_file", reason: `${naming.path}:${naming.line} names`, isByMention: true };
}

/** These name what they take from a file, so it is among that name's own mentions. */
const UNREAD_IMPORTER = /\.(?:mdx|ipynb)$/;

/** `shop.cli:main` loads the file for that name alone, and is a mention of that name. */
const GOES_ON_TO_A_NAME = /^[.:](?!(?:py|[cm]?[jt]sx?)\b)\w/;

/** `../src/generated` passes through the folder of `src/index.ts`, and does not load that file. */
const GOES_ON_TO_A_FILE = /^\/(?!(?:index|__init__)\b)\w/;

/** The specifier by which a package that is not private offers a file. */
function publishedNameOf(program: Program, path: string): string | undefined {
  if (!program.file(path).language.hasExports) return undefined;
  const [around] = new Packages(new ConfigFiles(program.index)).around(folderOf(path));
  const { name, exports, private: isPrivate } = around?.manifest ?? {};
  if (typeof name !== "string" || isPrivate) return undefined;
  const subpaths = Object.keys(asConfig(exports)).filter((key) => key.startsWith("./"));
  const stem = path.replace(/\.\w+$/, "").split("/");
  const tails = stem.map((_, at) => stem.slice(at).join("/"));
  const specifiers = [
    name,
    ...subpaths.flatMap((key) =>
      (key.includes("*") ? tails : [""]).map((tail) => name + key.slice(1).replace("*", tail))
    ),
  ];
  return specifiers.find((specifier) => {
    const target = program.modules(path).resolve(path, specifier);
    return target.kind === "file" && target.path === path;
  });
}

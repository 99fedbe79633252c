/**
 * Builds the web of a repository, by running each family of rules on each file in turn. It starts
 * from the web of an earlier state where it can, and gives the same links either way.
 * @module
 */

import { checksumOf } from "../../base/checksum.ts";
import { RippleError } from "../../base/error.ts";
import { IGNORE_FILE } from "../../snapshot/exclusions.ts";
import { MAX_SELECTION_BYTES } from "../../snapshot/limits.ts";
import { memo } from "../../base/maps.ts";
import { ownsCode } from "../../collect/naming.ts";
import type { Graph } from "../../graph/graph.ts";
import { inStretches, sourceBytesOf } from "../../graph/stretches.ts";
import { isTestSide, testFinderFor } from "../../graph/tests/tests.ts";
import { languageOf, LANGUAGES } from "../../languages/languages.ts";
import { isConftest } from "../../languages/python/pytest/test_files.ts";
import type { Declaration } from "../../resolve/declarations.ts";
import type { Definition, SourceFile } from "../../resolve/source_file.ts";
import { doctestsOf } from "../pytest_doctests.ts";
import { Classes } from "./classes.ts";
import { linkDiscovery } from "./discovery.ts";
import { findAppSettings, linkDjango, linkDjangoConventions } from "./django.ts";
import { DynamicNames } from "./dynamic.ts";
import { FileLinker } from "./file_linker.ts";
import { linkModels, linkPackageBins, linkRunnerPlugins, ORMS, usesPackage } from "./frameworks.ts";
import { isTopLevel } from "./layout.ts";
import { linkLogins } from "./models.ts";
import { linkModule } from "./modules.ts";
import { Nodes } from "./nodes.ts";
import { outlineOf } from "./outline.ts";
import { Packages } from "./packages.ts";
import {
  emptyNotes,
  type Notes,
  type Outline,
  type Part,
  STORED_WEB,
  type StoredWeb,
} from "./parts.ts";
import { Registries } from "./registries.ts";
import { Requests } from "./requests.ts";
import { TestRoots } from "./roots.ts";
import { codeOf, staleParts } from "./stale.ts";
import { UnparsedFiles } from "./unparsed_files.ts";
import { UnresolvedImports } from "./unresolved_imports.ts";
import { type Node, Web } from "./web.ts";

/** The web of a graph. It lives as long as the graph, at whatever effort that is asked. */
export function webOf(graph: Graph): WebBuilder {
  let builder = built.get(graph.program);
  if (!builder) {
    const bytes = sourceBytesOf(graph);
    if (bytes > MAX_SELECTION_BYTES) {
      throw new RippleError(
        "too_large",
        `Cannot choose tests in ${Math.ceil(bytes / 1e6)} MB of source: the limit is ` +
          `${MAX_SELECTION_BYTES / 1e6} MB; run them all with "ripple check", name one project ` +
          `with --repo, or add generated code to ${IGNORE_FILE}`,
      );
    }
    const stored = graph.index.shelf?.take(STORED_WEB);
    builder = (stored && new WebBuilder(graph, stored).build()) ?? new WebBuilder(graph).build()!;
    // To write a large web back takes seconds and twice its size, which a few parts are not worth.
    const isNearlyOld = builder.stored.keys === stored?.keys && stored.firstSize > LARGE_WEB &&
      builder.written.length < FEW_PARTS;
    graph.index.shelf?.put(STORED_WEB, builder.stored, builder.stored === stored || isNearlyOld);
    built.set(graph.program, builder);
  }
  return builder;
}

/** In nodes. */
const LARGE_WEB = 200_000;
const FEW_PARTS = 100;

const built = new WeakMap<Graph["program"], WebBuilder>();

/** The rules, and what they ask of each other. */
export class WebBuilder {
  // These hold symbols, so `#turnTo` makes them anew for each graph.
  graph!: Graph;
  nodes!: Nodes;
  classes!: Classes;
  registries!: Registries;
  unresolvedImports!: UnresolvedImports;
  roots!: TestRoots;
  readonly dynamic: DynamicNames = new DynamicNames(this);
  readonly unparsedFiles: UnparsedFiles = new UnparsedFiles(this);
  readonly requests: Requests = new Requests(this);
  /** The source files that have facts. Templates are read as words, like other unparsed files. */
  readonly indexed: ReadonlySet<string>;
  readonly usesDjango: boolean;
  readonly moduleMembers: Map<string, Map<string, readonly Declaration[]>> = new Map();
  /** Those of the part that is being written. */
  notes: Notes = emptyNotes();
  /** The finished web. */
  stored!: StoredWeb;
  /** The paths whose parts were written for this graph, and not taken over. */
  readonly written: string[] = [];
  readonly #web: Web;
  readonly #linkers = new Map<SourceFile, FileLinker>();
  readonly #once = new Map<unknown, Node>();
  readonly #names = new Map<keyof Outline, ReadonlySet<string>>();
  #outlines: ReadonlyMap<string, Outline> = new Map();
  #parts = new Map<string, Part>();
  #packages?: Packages;
  #usesOrm?: boolean;
  #appSettings?: readonly string[];

  /** `stretchBytes` is passed to `inStretches`. */
  constructor(
    graph: Graph,
    private readonly earlier?: StoredWeb,
    private readonly stretchBytes?: number,
  ) {
    this.#web = new Web(earlier?.keys);
    this.#turnTo(graph);
    this.indexed = new Set(graph.index.files.filter(languageOf));
    this.usesDjango = usesPackage(graph, /^django\b/);
  }

  /** Undefined where the earlier web is of no use. */
  build(): this | undefined {
    const { earlier, graph: { index }, nodes: { web } } = this;
    const contentOf = (path: string) => index.shelf?.contentOf(path) ?? "";
    const changed = index.files.filter((path) =>
      earlier?.outlines.get(path)?.content !== contentOf(path)
    );
    if (earlier && changed.length === 0) return this.#finish(earlier);
    if (earlier && earlier.keys.length > 2 * earlier.firstSize) return undefined;
    const outlines = this.#outlines = new Map(earlier?.outlines);
    this.#forEachFile(changed, (file) => {
      const outline = this.indexed.has(file.path)
        ? outlineOf(this, file)
        : { ...NO_OUTLINE, mentioned: this.unparsedFiles.membersIn(file.path) };
      outlines.set(file.path, { ...outline, content: contentOf(file.path) });
    });
    const stale = earlier ? staleParts(this, earlier, outlines, changed) : new Set(changed);
    if (!stale) return undefined;
    const settings = JSON.stringify(
      [this.usesDjango, this.usesOrm, this.appSettings, this.requests.find()],
    );
    if (earlier && earlier.settings !== settings) return undefined;

    const toLink = [...this.indexed].filter((path) => {
      const old = earlier?.parts.get(path);
      // This also fixes the order of the parts.
      this.#parts.set(path, old ?? NO_PART);
      return !old || stale.has(path) || old.requests !== this.requests.checksumOf(path);
    });
    this.#forEachFile(
      toLink,
      (file) => this.#add(file.path, undefined, () => this.#linkFile(file)),
    );
    this.#add(REPOSITORY, undefined, () => this.#linkRepository());
    // The set grows while it is walked.
    const named = new Set(this.noted("unparsed"));
    for (const path of named) {
      const old = stale.has(path) ? undefined : earlier?.parts.get(path);
      const part = this.#add(path, old, () => this.unparsedFiles.link(path));
      for (const next of part.unparsed) named.add(next);
    }
    this.#addLast("conventions", () => linkDjangoConventions(this));
    this.#addLast("templates", () => this.unparsedFiles.linkUnnamed());
    this.#addLast("holders", () => this.registries.linkContents());
    this.#addLast("requests", () => this.requests.linkUnread(Object.values(LANGUAGES)));
    const firstSize = earlier?.firstSize ?? web.size;
    return this.#finish({ keys: web.keys, firstSize, settings, outlines, parts: this.#parts });
  }

  get packages(): Packages {
    return this.#packages ??= new Packages(this);
  }

  get usesOrm(): boolean {
    return this.#usesOrm ??= usesPackage(this.graph, ORMS);
  }

  get appSettings(): readonly string[] {
    return this.#appSettings ??= findAppSettings(this);
  }

  get outlines(): ReadonlyMap<string, Outline> {
    return this.#outlines;
  }

  get parts(): ReadonlyMap<string, Part> {
    return this.#parts;
  }

  /** What the parts so far have noted under one heading. */
  noted<List extends Exclude<keyof Notes, "mayBeFound" | "requests">>(list: List): Notes[List] {
    return [...this.#parts.values()].flatMap((part): unknown[] => part[list]) as Notes[List];
  }

  /** Makes a node once for the part that is being written. No part may count on another's links. */
  once(key: unknown, make: () => Node): Node {
    return memo(this.#once, key, make);
  }

  linkerOf(file: SourceFile): FileLinker {
    return memo(this.#linkers, file, () => new FileLinker(this, file));
  }

  /** The same for a file on whose code, and not only on whose names, the present part rests. */
  reading(file: SourceFile): FileLinker {
    if (!this.notes.reads.includes(file.path)) this.notes.reads.push(file.path);
    return this.linkerOf(file);
  }

  /** The same where the part rests only on the code of one function, and the names that it spells. */
  readingFunction(definition: Definition): FileLinker {
    const outer = outermostFunction(definition);
    if (!outer) return this.reading(definition.file);
    const { id } = this.nodes.code(outer);
    const { functionsRead } = this.notes;
    if (functionsRead.every(([other]) => other !== id)) {
      functionsRead.push([id, checksumOf(codeOf(this, outer))]);
    }
    return this.linkerOf(definition.file);
  }

  isTest(definition: Definition): boolean {
    return this.roots.isTest(definition);
  }

  isTestFile(path: string): boolean {
    return testFinderFor(this.graph, path).isTestFile(path);
  }

  isLoadedByRunner(path: string): boolean {
    return isConftest(path) || this.isTestFile(path);
  }

  isTestSide(path: string): boolean {
    return isTestSide(this.graph, path);
  }

  isImported(path: string): boolean {
    return this.#all("imports").has(path);
  }

  /** Whether a symbol, a file or a folder has this name. Other words can lead nowhere. */
  isDefined(name: string): boolean {
    return this.#all("defined").has(name);
  }

  definedNames(): Iterable<string> {
    return this.#all("defined");
  }

  /** Whether any code reads a member of this name. If none does, something unseen must. */
  isMentioned(name: string): boolean {
    return this.#all("mentioned").has(name);
  }

  /** Whether a member of this name may hold any value, and is not only a method. */
  isAssigned(name: string): boolean {
    return this.#all("assigned").has(name);
  }

  #all(list: "defined" | "mentioned" | "assigned" | "imports"): ReadonlySet<string> {
    return memo(this.#names, list, () => {
      const names = new Set<string>();
      for (const outline of this.#outlines.values()) {
        for (const one of outline[list]) names.add(one);
      }
      return names;
    });
  }

  #forEachFile(paths: readonly string[], use: (file: SourceFile) => void): void {
    const { graph } = this;
    inStretches(graph, paths, (passing, stretch) => {
      this.#turnTo(passing);
      for (const path of stretch) use(passing.program.file(path));
    }, this.stretchBytes);
    this.#turnTo(graph);
  }

  #turnTo(graph: Graph): void {
    if (graph === this.graph) return;
    this.graph = graph;
    this.nodes = new Nodes(graph.program, this.#web);
    this.classes = new Classes(this);
    this.registries = new Registries(this);
    this.unresolvedImports = new UnresolvedImports(this);
    this.roots = new TestRoots(this);
    this.moduleMembers.clear();
    this.#linkers.clear();
  }

  #add(path: string, old: Part | undefined, write: () => void): Part {
    if (!old) {
      this.notes = emptyNotes();
      write();
      this.#once.clear();
      this.written.push(path);
    }
    const part = old ?? { ...this.notes, links: this.nodes.web.takeLinks() };
    // What is asked of the finished web must not alter its last part.
    this.notes = emptyNotes();
    this.#parts.set(path, part);
    return part;
  }

  /** These rules look at the links that all before them wrote. */
  #addLast(name: string, write: () => void): void {
    this.#add(REPOSITORY + name, undefined, write);
  }

  /** Lets `Node.incoming` and `roots.all` show the parts so far. */
  join(): void {
    this.nodes.web.join([...this.#parts.values()].map(({ links }) => links));
    this.roots.gather();
  }

  #finish(stored: StoredWeb): this {
    this.stored = stored;
    this.#outlines = stored.outlines;
    this.#parts = new Map(stored.parts);
    this.join();
    return this;
  }

  #linkFile(file: SourceFile): void {
    const classes = file.definitions.filter(({ kind }) => kind === "class");
    const topClasses = classes.filter((cls) => ownsCode(cls.fact) && isTopLevel(cls));
    this.unresolvedImports.link(file);
    this.linkerOf(file).link();
    this.dynamic.linkTexts(file);
    this.roots.link(file);
    this.requests.linkRoutes(file);
    linkDjango(this, file);
    this.classes.link(classes);
    this.registries.link(topClasses);
    linkDiscovery(this, file);
    linkModels(this, topClasses);
    linkLogins(this, file);
    this.packages.linkFile(file.path);
    this.dynamic.link(file);
    linkModule(this, file);
  }

  #linkRepository(): void {
    for (const [path, examples] of doctestsOf(this.graph.program)) {
      this.roots.addDoctests(path, examples);
    }
    linkRunnerPlugins(this);
    linkPackageBins(this);
    this.packages.link();
    this.dynamic.linkEntryPoints();
    this.unparsedFiles.nameTemplates();
  }
}

function outermostFunction(definition: Definition | undefined): Definition | undefined {
  return definition &&
    (outermostFunction(definition.parent) ?? (definition.isFunction ? definition : undefined));
}

/** In place of a path, for a part that belongs to no file. */
export const REPOSITORY = "/";

const NO_PART: Part = { ...emptyNotes(), links: new Int32Array() };

const NO_OUTLINE: Outline = {
  ...{ content: "", defined: [], mentioned: [], assigned: [] },
  ...{ imports: [], heirs: [], meanings: [], frame: 0 },
};

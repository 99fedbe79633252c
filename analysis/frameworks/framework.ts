/**
 * The `Framework` record: all that ripple knows of one framework. `docs/architecture.md` shows how
 * to add one.
 * @module
 */

import type { ExprId, Parameter } from "../collect/facts.ts";
import type { ExprRef } from "../resolve/forward/call_finder.ts";
import type { LibraryModels } from "../resolve/libraries.ts";
import type { Program } from "../resolve/program.ts";
import type { Outcome } from "../resolve/sites/outcome.ts";
import type { Solver } from "../resolve/solver/solver.ts";
import type { Definition, SourceFile } from "../resolve/source_file.ts";
import type { DeclaredRoute } from "./routing/declared.ts";
import type { Rewrite } from "./routing/paths.ts";

export interface Framework {
  readonly name: string;
  /** It is enabled where a source file imports one of these packages, or a module below one. */
  readonly packages: readonly string[];
  /** Another proof of its use, for a framework that need not be imported. It must be cheap. */
  isUsedBy?(program: Program): boolean;
  /** The files that it loads by their path and takes names from. */
  readonly loadedFiles?: readonly RegExp[];
  /** The files that record a past state, such as migrations. They are never edited. */
  readonly historyFiles?: RegExp;
  /** How it is told of the functions that it calls. */
  readonly registrations?: readonly Registration[];
  /** What its functions, types and base classes give. */
  readonly models?: Partial<LibraryModels>;
  /** The routes that it serves. */
  routes?(program: Program): readonly DeclaredRoute[];
  /** The URLs that it answers with another URL's route. */
  rewrites?(program: Program): readonly Rewrite[];
  /** What it calls a definition as, where no registration shows that: a page's `generateMetadata`. */
  entryPointOf?(program: Program, definition: Definition): { readonly kind: string } | undefined;
  /** Whether it fills this parameter by itself, when it calls the function. */
  supplies?(program: Program, definition: Definition, parameter: Parameter): boolean;
  /** Whether it checks this field's type as the program runs, wherever its class is made. */
  validates?(program: Program, field: Definition): boolean;
  /** Whether it fills this field under another name than its own. */
  aliases?(field: Definition): boolean;
  /** What it would refuse to start with. One that a change adds is a break. */
  faults?(program: Program): readonly Fault[];
  /** What finds its links. Each is made once for a solver, and only where it is enabled. */
  readonly linkers?: readonly (new (s: Solver) => Linker)[];
}

export interface Fault {
  /** Where it shows: in this definition, at its name unless `at` is given. */
  readonly place: Definition;
  readonly at?: number;
  /** What is missing there. */
  readonly cause: Definition;
  readonly message: string;
  readonly isCertain: boolean;
  /** By default something was removed. */
  readonly kind?: "arguments";
}

export interface Registration {
  /** What the entry point is called in answers. */
  readonly kind: string;
  /**
   * - `decorator`: `name` decorates the function.
   * - `argument`: the function, or its class, is passed to `name`.
   * - `method`: the function is the method `name` of a subclass of one of the library's classes.
   */
  readonly by: "decorator" | "argument" | "method";
  /** Matches the outside name that the decorator, callee or base class comes from. */
  readonly library: RegExp;
  readonly name: RegExp;
  /** With a first argument that starts with `/`, the name is enough: an untyped `app` parameter. */
  readonly knownByPath?: true;
}

/**
 * Finds the uses that a framework makes and the language does not. Each kind is asked for in both
 * directions: what a place means, and where to look for a symbol's places.
 */
export interface Linker {
  /**
   * The links in a file, which need not be source. With `word`, it may leave out those that are
   * written otherwise.
   */
  linksIn?(file: SourceFile, word?: string): readonly Link[];
  /**
   * The words by which its links name a definition; none for one that they cannot name. Each form
   * keeps its position, so that a rename maps the old words to the new. `linksIn` needs it.
   */
  wordsFor?(definition: Definition): readonly string[];
  /** What a written call reaches through the framework, beside what the language finds. */
  outcomeAt?(file: SourceFile, call: ExprId): Outcome | undefined;
  /** The calls for which `outcomeAt` may give this definition. Never too few. */
  callsReaching?(definition: Definition): readonly ExprRef[];
  /** The labels that a file defines or uses. */
  labelsIn?(file: SourceFile): readonly Label[];
  /** The folder that needs a new migration when this definition changes. */
  migrationsOf?(definition: Definition): string | undefined;
}

/** A word in a file. */
export interface Span {
  readonly file: SourceFile;
  /** Its offset, and its text. */
  readonly at: number;
  readonly word: string;
  /** The expression that it is, or is a part of. NONE where the file is not source. */
  readonly id: ExprId;
}

/** A word that names a definition. It becomes a reference. */
export interface Link extends Span {
  readonly target: Definition;
  readonly kind: "read" | "write" | "key" | "keyword" | "string" | "template";
  /** Whether the place still works without the target, as `getattr` with a default does. */
  readonly hasFallback?: boolean;
  /** Whether the word stays when the target is renamed, as a label or the start of a pattern does. */
  readonly isByLabel?: boolean;
  /** Whether the word is also the name of a symbol of its own, so that no edit may just replace it. */
  readonly declares?: boolean;
}

/** A name in one of a framework's own tables, which is no symbol: a URL's, a task's. */
export interface Label extends Span {
  /** What it names, as a message says it: `URL name`. */
  readonly table: string;
  /** In full, with any namespace. */
  readonly name: string;
  readonly role: "definition" | "use";
  /** For a use that only its full name gives away: it means nothing else, and has no other namespace. */
  readonly isWhole?: boolean;
  /** For a definition that is a pattern: whether a use's name fits it. */
  fits?(name: string): boolean;
  /** For a definition whose uses are not listed, being bare words: whether a file may have some. */
  isUsedIn?(path: string): boolean;
  /** For such a one: its uses are free names, and no attributes. */
  readonly isName?: boolean;
  /** Or what its line has before a use. */
  readonly lead?: RegExp;
}

/** Whether a use means a definition. It may put namespaces before the name. */
export function names(use: Label, definition: Label): boolean {
  return use.table === definition.table &&
    (definition.fits?.(use.name) ??
      (use.name === definition.name || (!use.isWhole && use.name.endsWith(`:${definition.name}`))));
}

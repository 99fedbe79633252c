/**
 * The words in which a change is told. It is computed once, and read by test selection, the edit
 * analysis and the gate.
 *
 * A *unit* is a part of a file that changes on its own. Units cover every token, and each token
 * belongs to the innermost one: a change to a method is no change to its class.
 * @module
 */

import type { DefinitionId, DefinitionKind } from "../collect/facts.ts";
import type { Token } from "./tokens.ts";

/** What differs between two states of a repository. */
export interface Change {
  /** Sorted by path. */
  readonly files: readonly FileChange[];
}

/** What happened to a file or a unit. `renamed` includes a move, and may come with an edit. */
export type Status = "added" | "removed" | "renamed" | "changed";

/** One file that differs. It has `units`, unless it is `formatOnly`. */
export interface FileChange {
  /** Where it is now, or where it was before it was removed. */
  readonly path: string;
  /** Where it was. The same as `path` unless it was renamed. */
  readonly oldPath: string;
  readonly status: Status;
  readonly before: Version | undefined;
  readonly after: Version | undefined;
  /** Nothing differs but comments, layout and line ends. Never true of a non-source file. */
  readonly formatOnly: boolean;
  /** Whether the text of its comments differs. */
  readonly commentsChanged: boolean;
  /** Why `units` may be coarser than the truth. What could not be examined counts as changed. */
  readonly doubt: "unreadable" | "parse_error" | undefined;
  /** A unit that moved to another file is listed under both files, as the same object. */
  readonly units: readonly UnitChange[];
  /**
   * The members that are written inside another unit's code: keys, the properties of a type in a
   * signature, `self.x = …`, `constructor(public x)`. That unit is among `units` too.
   */
  readonly members: readonly UnitChange[];
}

/** One state of one path. */
export interface Version {
  /** Equal for equal content, among versions from one source. From git, the object id. */
  readonly id: string;
  readonly mode: "file" | "executable" | "symlink" | "submodule";
  /** The content, or a link's target. Undefined where it cannot be read, or is too large to hold. */
  readonly bytes: Uint8Array | undefined;
}

/** A path's two states, at most one of them absent. */
export interface FilePair {
  readonly path: string;
  readonly before: Version | undefined;
  readonly after: Version | undefined;
}

/**
 * A symbol's kind, where `module` is the top-level code that belongs to no other unit; or
 * - `import`: one name that the top level imports, or one import that binds none;
 * - `file`: a file as a whole. It stands for the content of a file that is not source or cannot be
 *   read, and for any file's mode.
 */
export type UnitKind = DefinitionKind | "import" | "file";

/** A unit in one state of its file. */
export interface Unit {
  readonly kind: UnitKind;
  readonly path: string;
  /** A symbol's `qualifiedName`, or the name that an import binds. Empty for `module` and `file`. */
  readonly name: string;
  /** The names of the units written around it, innermost first, without the module. */
  readonly within: readonly string[];
  /** Its definition in that state's facts, for `Graph.symbolAt`. NONE for `import` and `file`. */
  readonly definition: DefinitionId;
  readonly line: number;
  readonly endLine: number;
}

/**
 * The part of a unit that differs.
 * - `signature`: all that precedes the body but its name and decorators, `export` and `async` too.
 * - `body`: also a variable's value, where an import points, and a `file`'s content.
 * - `docstring`: Python's, which a program or a doctest can read.
 * - `order`: its own code is the same, but the units inside it stand in other places.
 * - `mode`: a `file` became executable, a link, or the reverse.
 */
export type Aspect = "signature" | "decorators" | "body" | "docstring" | "order" | "mode";

/** A unit's tokens, by the aspect that they belong to. */
export type UnitTokens = Readonly<
  Record<"signature" | "decorators" | "body" | "docstring", readonly Token[]>
>;

/** One unit that differs. What lies inside an added, removed or renamed unit is listed too. */
export interface UnitChange {
  readonly status: Status;
  readonly before: Unit | undefined;
  readonly after: Unit | undefined;
  /** Empty where it was added, removed, or only renamed. */
  readonly aspects: readonly Aspect[];
  /** Its tokens in each state, less those of its inline members. A `file` has none. */
  readonly tokens?: { readonly before?: UnitTokens; readonly after?: UnitTokens };
  /**
   * Where nothing but its body changed: all the tokens of that, with one word in place of each unit
   * inside it that both states have.
   */
  readonly bodies?: { readonly before: readonly Token[]; readonly after: readonly Token[] };
  /**
   * For an import that binds a name: the units of its file that use the name, before and after the
   * change, with "" for the top level. Undefined for `import *`, `import "x"` and `__future__`,
   * which can affect anything.
   */
  readonly users?: { readonly before: readonly string[]; readonly after: readonly string[] };
}

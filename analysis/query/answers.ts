/**
 * What the graph's questions take and give. Answers are plain JSON, printed as they are, so their
 * fields are in snake case. An optional field is left out where it would be empty.
 * @module
 */

import type { DefinitionKind } from "../collect/facts.ts";
import type { Certainty, Proof, ReferenceKind } from "../graph/model.ts";
import type { Reason } from "../resolve/reasons.ts";

/** Which part of each list in an answer is wanted. */
export interface PageArguments {
  /** The most entries of each list; 100 by default. */
  readonly limit?: number;
  /** How many entries of each list to pass over. */
  readonly offset?: number;
  /** Keeps only the entries in files whose path starts with this. */
  readonly path?: string;
}

/** The arguments of a question about one symbol. */
export interface SymbolArguments extends PageArguments {
  /** An id, a suffix of one, a bare name, `file::Qualified.name` or `file:line`. */
  readonly symbol: string;
}

/** The arguments of `callers`. */
export interface UsesArguments extends SymbolArguments {
  /** Whether to list the lines on which the name is proved to mean something else. */
  readonly namesakes?: boolean;
  /** Whether to search as far as the gate does for calls through parameters. */
  readonly thorough?: boolean;
}

/** The arguments of `impact`. */
export interface ImpactArguments extends UsesArguments {
  /** How many calls to follow backwards; 5 by default. */
  readonly depth?: number;
}

/** The arguments of `path`. */
export interface PathArguments {
  /** The symbol at which the chain of calls starts. */
  readonly source: string;
  /** The symbol at which it ends. */
  readonly target: string;
}

/** A line of source. */
export interface Line {
  /** The file in which it stands. */
  readonly file: string;
  /** Its number, from 1. */
  readonly line: number;
  /** Its text, trimmed and bounded. */
  readonly code: string;
}

/** A line of source that has to do with a symbol. */
export interface Located extends Line {
  /** The id of the symbol at the other end. */
  readonly symbol: string;
}

/** A call whose target is known. */
export interface Site extends Located {
  /** Whether the source names the target, or it is one of those that can arrive. */
  readonly certainty: Certainty;
  /** The rule that found it. */
  readonly via: string;
}

/** A call that may reach code of the repository that ripple cannot name. `symbol` makes the call. */
export interface UnresolvedSite extends Located {
  /** The called name, or null for `handlers[key]()`. */
  readonly name: string | null;
  /** Why it is unresolved. */
  readonly reason: Reason;
}

/** A use that is not a call. `symbol` is the code that uses it. */
export interface ReferenceSite extends Located {
  /** How it is used. */
  readonly kind: ReferenceKind;
}

/** A symbol that something outside the repository calls: a route, a command, a task. */
export interface EntryPointSite {
  /** Its id. */
  readonly symbol: string;
  /** What sort of entry point it is. */
  readonly kind: string;
  /** The route, command or name by which it is reached. */
  readonly label?: string;
}

/** What an answer says of its own limits. */
export interface Caveats {
  /** Stated where the main list is empty: true if ripple knows of nothing that it could miss. */
  readonly complete?: boolean;
  /** Each skipped or unparsed file that could change the answer, and other things to know. */
  readonly warnings?: readonly string[];
}

/** What a page of an answer says of the rest. Each `omitted_` count includes what `offset` passed. */
export interface Paged {
  /** Whether `limit` or `offset` left anything out. */
  readonly truncated?: boolean;
  /** The `offset` of the next page. */
  readonly next_offset?: number;
  /** How many entries `path` left out. */
  readonly outside_path?: number;
}

/** The symbol that was asked about. */
export interface Subject {
  /** Its id. */
  readonly symbol: string;
  /** Where it is defined, as `file:line`. */
  readonly defined_at: string;
  /** Present where the answer is a language server's word, and not the graph's. */
  readonly source?: "language_server";
  /** That server's name in the user's config. */
  readonly language_server?: string;
}

/** A line on which a symbol's name means something else. */
export interface NamesakeLine extends Line {
  /** What it is there. */
  readonly proof: Proof;
}

/** The lines that hold a symbol's name and are no known use of it. */
export interface Mentions {
  /** Those that the graph tied neither to this symbol nor to another, the likeliest use first. */
  readonly mentions: readonly Line[];
  /** The others, where they were asked for. */
  readonly namesakes?: readonly NamesakeLine[];
  /** How many `mentions` are not listed. */
  readonly omitted_mentions?: number;
  /** How many `namesakes` are not listed. */
  readonly omitted_namesakes?: number;
}

/** Who calls a symbol directly. */
export interface CallersAnswer extends Subject, Mentions, Caveats, Paged {
  /** The calls: exact ones first, then by file and line. */
  readonly callers: readonly Site[];
  /** Unresolved calls of the same name. */
  readonly possible_missed_callers: readonly UnresolvedSite[];
  /** Uses that are not calls. */
  readonly references: readonly ReferenceSite[];
  /** How the symbol itself is called from outside. */
  readonly entry_points?: readonly EntryPointSite[];
  /** How many `callers` are not listed. */
  readonly omitted_callers?: number;
  /** How many `possible_missed_callers` are not listed. */
  readonly omitted_possible_missed_callers?: number;
  /** How many `references` are not listed. */
  readonly omitted_references?: number;
}

/** What a symbol calls. */
export interface CalleesAnswer extends Subject, Caveats, Paged {
  /** Its calls into the repository, in source order. */
  readonly callees: readonly Site[];
  /** The names that it calls outside the repository, each once. */
  readonly external: readonly string[];
  /** Its calls that may have targets beyond `callees`. */
  readonly unresolved: readonly UnresolvedSite[];
  /** How many `callees` are not listed. */
  readonly omitted_callees?: number;
  /** How many `external` names are not listed. */
  readonly omitted_external?: number;
  /** How many `unresolved` calls are not listed. */
  readonly omitted_unresolved?: number;
}

/** A call on the way to the symbol: every direct one, and beyond those one for each caller. */
export interface ImpactSite extends Site {
  /** How many calls lie between it and the symbol, itself included. */
  readonly hops: number;
  /** How the line uses the symbol before it, where that is not by a call. */
  readonly kind?: ReferenceKind;
}

/** A test's own call of the symbol. */
export interface TestCall extends Line {
  /** Left out where it is `exact`. */
  readonly certainty?: "possible";
}

/** Everything that reaches a symbol. */
export interface ImpactAnswer extends Subject, Mentions, Caveats, Paged {
  /** Present for a value or a type, whose direct "callers" are the lines that name it. */
  readonly is_data?: true;
  /** The callers that are not tests, nearest first, grouped by file. */
  readonly files: readonly { readonly file: string; readonly callers: readonly ImpactSite[] }[];
  /** The ids of the tests that a change to it can fail, the likeliest first. */
  readonly tests: readonly string[];
  /** Says why `tests` is most of the suite, or that it holds only the tests among the callers. */
  readonly tests_note?: string;
  /** The lines at which tests call it directly. */
  readonly test_calls?: readonly TestCall[];
  /** The lines at which it calls itself. */
  readonly recursive_calls?: readonly Line[];
  /** Unresolved calls of the symbol's name. */
  readonly possible_missed_callers: readonly UnresolvedSite[];
  /** The entry points among the symbol and its callers. */
  readonly entry_points?: readonly EntryPointSite[];
  /** The members of bases and interfaces that it replaces, at their definitions. */
  readonly overrides?: readonly Located[];
  /** The members that override or implement it, at their definitions. */
  readonly overridden_by?: readonly Located[];
  /** The lines that name one of `overridden_by`, and not the symbol itself. */
  readonly override_uses?: readonly Line[];
  /** Uses of the symbol itself that are neither calls nor imports. */
  readonly references?: readonly ReferenceSite[];
  /** The lines that import or export it. */
  readonly imports?: readonly Line[];
  /** Whether `limit` or `offset` left anything out. */
  readonly truncated: boolean;
  /** How many callers are not listed. */
  readonly omitted_callers: number;
  /** How many `tests` are not listed. */
  readonly omitted_tests: number;
  /** How many `possible_missed_callers` are not listed. */
  readonly omitted_possible_missed_callers?: number;
  /** How many `test_calls` are not listed. */
  readonly omitted_test_calls?: number;
  /** How many `recursive_calls` are not listed. */
  readonly omitted_recursive_calls?: number;
  /** How many `overrides` are not listed. */
  readonly omitted_overrides?: number;
  /** How many of `overridden_by` are not listed. */
  readonly omitted_overridden_by?: number;
  /** How many `override_uses` are not listed. */
  readonly omitted_override_uses?: number;
  /** How many `imports` are not listed. */
  readonly omitted_imports?: number;
  /** How many `entry_points` are not listed. */
  readonly omitted_entry_points?: number;
  /** How many `references` are not listed. */
  readonly omitted_references?: number;
  /** Whether more callers lie beyond `depth`. */
  readonly depth_reached: boolean;
  /** Given where the search stopped short of the default depth, or at `depth` with no test. */
  readonly note?: string;
}

/** The shortest chain of calls from one symbol to another. */
export interface PathAnswer extends Caveats {
  /** The id at which it starts. */
  readonly source: string;
  /** The id at which it ends. */
  readonly target: string;
  /** Whether there is one. */
  readonly found: boolean;
  /** Each call in order; its `symbol` is the one called. */
  readonly path: readonly Site[];
  /** Where none was found: unresolved calls that the source reaches, named like the target. */
  readonly unresolved?: readonly UnresolvedSite[];
}

/** The arguments of `explain`. */
export interface ExplainArguments {
  /** A line, as `file:line`. */
  readonly location: string;
  /** The most targets of each call; 20 by default. */
  readonly limit?: number;
}

/** What ripple makes of one call. */
export interface ExplainedCall {
  /** The called name, or null. */
  readonly name: string | null;
  /** The id of the symbol that makes the call. */
  readonly caller: string;
  /** Its targets in the repository. */
  readonly targets: readonly Pick<Site, "symbol" | "file" | "line" | "certainty" | "via">[];
  /** How many more it has. */
  readonly omitted_targets?: number;
  /** Whether it can reach code outside the repository. */
  readonly external: boolean;
  /** Why it may have other targets. */
  readonly reason?: Reason;
  /** That reason, in words. */
  readonly meaning?: string;
  /** How the called value was followed. */
  readonly steps?: readonly string[];
}

/** What ripple makes of each call on a line. */
export interface ExplainAnswer extends Caveats {
  /** The line's file. */
  readonly file: string;
  /** Its number. */
  readonly line: number;
  /** Its text. */
  readonly code: string;
  /** Its calls, from left to right. */
  readonly calls: readonly ExplainedCall[];
}

/** The arguments of `graphLines`. */
export interface GraphArguments {
  /** Keeps only the part around this symbol. */
  readonly symbol?: string;
  /** How many calls away from `symbol` that part reaches, in each direction; 2 by default. */
  readonly depth?: number;
  /** Keeps only the symbols and calls in files whose path starts with this. */
  readonly path?: string;
}

/** One line of the graph as JSON Lines. */
export type GraphLine =
  | {
    readonly type: "symbol";
    readonly id: string;
    readonly kind: DefinitionKind;
    readonly file: string;
    readonly line: number;
    readonly end_line: number;
  }
  | {
    readonly type: "call";
    readonly caller: string;
    readonly callee: string;
    readonly file: string;
    readonly line: number;
    readonly certainty: Certainty;
    readonly via: string;
  }
  | {
    readonly type: "unresolved";
    readonly caller: string;
    readonly name: string | null;
    readonly file: string;
    readonly line: number;
    readonly reason: Reason;
  }
  | {
    readonly type: "external";
    readonly caller: string;
    readonly name: string | null;
    readonly file: string;
    readonly line: number;
  };

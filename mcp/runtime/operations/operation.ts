/**
 * What an operation is. MCP tools, CLI commands and hooks are all views of operations.
 *
 * The launcher loads an operation's file to learn its profile, and a Worker loads it again to run
 * it. So that file imports only types and small modules: `run` imports its code with `import()`,
 * and the schemas are handed zod, which only the server loads.
 * @module
 */

import type { Repository } from "@ripple/analysis/internal/repository";
import type { Launcher } from "@ripple/gate/internal";
import type { z } from "zod";

/** Checks an operation's function against its input schema, and gives it the table's one type. */
export function defineOperation<Input extends z.ZodObject>(
  operation: Omit<Operation, "input" | "run"> & {
    input(zod: Zod): Input;
    run(input: z.input<Input>, context: Context): object | Promise<object>;
  },
): Operation {
  return operation as Operation;
}

/** The zod namespace. */
export type Zod = typeof z;

/** One row of the table. */
export interface Operation {
  /** Its name, and that of its tool. */
  readonly name: string;
  /** What it may read, write and start. */
  readonly profile: Profile;
  /** Whether the user's language servers are asked for a symbol that the graph lacks. */
  readonly asksServers?: boolean;
  /** Present where MCP clients may call it. */
  readonly tool?: Tool;
  /** Present where MCP clients offer it as a prompt, made of its answer's `text` or else its JSON. */
  readonly prompt?: { readonly name: string; readonly description: string };
  /**
   * Its arguments; the server adds `worktree`. Only MCP calls are checked against this, so defaults
   * belong in `run`.
   */
  input(zod: Zod): z.ZodObject;
  /** The main fields of its answer. Clients are told that each is optional, and more may come. */
  output?(zod: Zod): z.ZodObject;
  /** Answers with plain JSON, or throws a `RippleError`. It runs in a Worker. */
  run(input: Record<string, unknown>, context: Context): object | Promise<object>;
}

/** The permission profiles, which `sandbox/profiles.ts` spells out. */
export type Profile = "graph" | "git" | "check" | "lsp" | "servers" | "apply";

/** How an operation appears to an MCP client. */
export interface Tool {
  /** A few words for a menu. */
  readonly title: string;
  /** What the model reads, in every conversation: a sentence or two. */
  readonly description: string;
  /** `records` adds to ripple's own files; `runs` executes the repository's code. */
  readonly effect: "reads" | "records" | "runs";
  /** The tool's `_meta`, for hints to particular hosts. */
  readonly meta?: Readonly<Record<string, unknown>>;
}

/** All that an operation can reach. */
export interface Context {
  /** The absolute, real path of the work tree to answer about. */
  readonly root: string;
  /** Its index and graph, which stay warm between calls. */
  readonly repository: Repository;
  /** Starts git, and in the `check` profile a test command. */
  readonly launcher: Launcher;
  /** Where ripple keeps things. */
  readonly folders: Folders;
  /** The user's own `config.toml`, parsed; empty where there is none. */
  readonly userConfig: Readonly<Record<string, unknown>>;
  /** What the user typed after the command or after `serve`. No tool argument gets in here. */
  readonly trusted: Readonly<Record<string, unknown>>;
  /** Who is asking. */
  readonly caller: "cli" | "mcp";
  /** Aborted when the caller gives up. The launcher ends this call's processes by itself. */
  readonly signal: AbortSignal;
  /** Tells the caller how far the work is. */
  progress(progress: Progress): void;
  /** Hands the caller part of an answer that is too long to be held whole. */
  output(text: string): void;
  /** Asks the human, by MCP elicitation or on the terminal. Undefined where neither is there. */
  ask(question: Question): Promise<Reply | undefined>;
  /**
   * Starts a child that outlives this call, in `lsp` or `servers`. The command must be
   * `trusted.languageServer`, or the `command` of an `[lsp.<name>]` table in the user's config.
   */
  startLanguageServer(command: readonly string[]): Promise<Child>;
}

/** Absolute paths outside the repository, and git's own. */
export interface Folders {
  /** Safe to lose, and shared by all repositories. `graph` may write only the index in it. */
  readonly cache: string;
  /** Private and lasting, shared by all repositories; closed to `graph`. */
  readonly state: string;
  /** An empty folder, removed when the call ends. Only the `check` profile has one. */
  readonly temp?: string;
  /** This work tree's git directory, where there is one; closed to `graph`. */
  readonly git?: string;
  /** The git directory that all work trees of the repository share. */
  readonly gitCommon?: string;
}

/** How far an operation is. */
export interface Progress {
  /** What it is doing. */
  readonly message: string;
  /** How many steps are done, where they can be counted. */
  readonly done?: number;
  /** Out of how many. */
  readonly total?: number;
}

/** A yes-or-no question. */
export interface Question {
  /** All that the human needs to decide. */
  readonly message: string;
  /** What must be typed on a terminal to agree; `yes` by default. */
  readonly confirmation?: string;
}

/** What the human said. */
export interface Reply {
  /** False also where the question was dismissed. */
  readonly agreed: boolean;
  /** How they were asked. */
  readonly via: "elicitation" | "terminal";
}

/** A running program with piped input and output. It ends with the Worker at the latest. */
export interface Child {
  /** Its standard output. */
  readonly stdout: ReadableStream<Uint8Array>;
  /** Settles when it has ended, with the last of its messages. */
  readonly ended: Promise<{ readonly code: number | null; readonly stderr: string }>;
  /** Sends bytes to its standard input, in order. */
  write(bytes: Uint8Array): void;
  /** Ends it and all that it started. */
  kill(): void;
}

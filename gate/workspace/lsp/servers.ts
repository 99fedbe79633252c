/**
 * Which language server serves a file. Only the user's own config or a flag can name one, never the
 * repository. A server that was started is kept for as long as its Worker lives.
 *
 * A server may build the repository, so it starts *unasked*, for a hook or a bare name, only in the
 * repositories that its table lists.
 * @module
 */

import { isAbsolute } from "node:path";
import { RippleError } from "@ripple/analysis/internal/error";
import { realPath } from "../paths.ts";
import type { LanguageServer, ServerProcess } from "./client.ts";

type Tables = Readonly<Record<string, unknown>>;

/** What decides the server, and starts it. */
export interface ServerChoice {
  readonly root: string;
  readonly userConfig: Readonly<Record<string, unknown>>;
  /** `languageServer` is the command that a flag named, for any file. */
  readonly trusted: Readonly<Record<string, unknown>>;
  startLanguageServer(command: readonly string[]): Promise<ServerProcess>;
}

/** An `[lsp.<name>]` table, or the flag. */
export interface ServerSetting {
  readonly name: string;
  readonly command: readonly string[];
  /** With their dots. Undefined for the flag, which serves every file. */
  readonly extensions: readonly string[] | undefined;
  readonly initializationOptions?: unknown;
  /** How long one request may take. */
  readonly timeoutMs: number;
  /** Whether the user lets it start unasked in this repository. */
  readonly isAlwaysOn?: boolean;
}

/** The servers that the user named, the flag's last. */
export function configuredServers(
  { root, userConfig, trusted }: Omit<ServerChoice, "startLanguageServer">,
): ServerSetting[] {
  const tables = Object.entries(userConfig.lsp ?? {}).map(([name, table]) =>
    settingOf(name, table, root)
  );
  const flag = wordsOf(trusted.languageServer);
  return flag
    ? [...tables, {
      name: flag[0],
      command: flag,
      extensions: undefined,
      timeoutMs: TIMEOUT_SECONDS * 1000,
    }]
    : tables;
}

/** The user's config with real paths in `repositories`, which no Worker has the right to look up. */
export function withRealRepositories(config: Tables, home: string): Tables {
  const real = (typed: unknown) => {
    if (typeof typed !== "string") return typed;
    const path = typed.replace(/^~(?=$|[/\\])/, () => home);
    return isAbsolute(path) ? realPath(path) ?? path : path;
  };
  const tables = Object.entries(config.lsp ?? {}).map(([name, table]) => [
    name,
    Array.isArray(table?.repositories)
      ? { ...table, repositories: table.repositories.map(real) }
      : table,
  ]);
  return tables.length > 0 ? { ...config, lsp: Object.fromEntries(tables) } : config;
}

/** A config of only the servers that may start unasked in this repository. */
export function onlyAlwaysOn(config: Tables, root: string): { lsp: Tables } {
  const tables = Object.entries(config.lsp ?? {});
  return { lsp: Object.fromEntries(tables.filter(([, table]) => lists(table, root))) };
}

/** Whether a server is for this sort of file. */
export function serves({ extensions }: ServerSetting, path: string): boolean {
  return extensions?.some((ending) => path.endsWith(ending)) ?? true;
}

/** Whether the config names a server for this sort of file. */
export function isServed(choice: ServerChoice, path: string): boolean {
  return settingFor(choice, path)?.extensions !== undefined;
}

/** The running server for a file, if the user named one. */
export async function serverFor(
  choice: ServerChoice,
  path: string,
): Promise<LanguageServer | undefined> {
  const setting = settingFor(choice, path);
  return setting && await serverOf(choice, setting);
}

/** A server that died or hung, or whose setting has changed, is started again. */
export function serverOf(choice: ServerChoice, setting: ServerSetting): Promise<LanguageServer> {
  const key = JSON.stringify([choice.root, setting.name, setting.extensions === undefined]);
  const start = async () => {
    const { LanguageServer } = await import("./client.ts");
    return LanguageServer.start(
      await choice.startLanguageServer(setting.command),
      choice.root,
      setting,
    );
  };
  const keepOrStart = (kept: LanguageServer) => {
    if (JSON.stringify(kept.setting) !== JSON.stringify(setting)) {
      kept.stop("language_server", "its setting has changed");
    }
    return kept.isAlive ? kept : start();
  };
  const server = running.get(key)?.then(keepOrStart, start) ?? start();
  running.set(key, server);
  return server;
}

/**
 * Runs work that shows servers files, once all such work before it has ended. On `signal` it gives
 * up at once, though the work keeps its turn until its last request is answered.
 */
export function inTurn<Result>(signal: AbortSignal, work: () => Promise<Result>): Promise<Result> {
  const result = turn.then(() => {
    signal.throwIfAborted();
    return work();
  });
  turn = result.catch(() => {});
  return new Promise((resolve, reject) => {
    if (signal.aborted) reject(signal.reason);
    signal.addEventListener("abort", () => reject(signal.reason));
    result.then(resolve, reject);
  });
}

let turn: Promise<unknown> = Promise.resolve();

const TIMEOUT_SECONDS = 15;

const running = new Map<string, Promise<LanguageServer>>();

function settingFor(choice: ServerChoice, path: string): ServerSetting | undefined {
  return configuredServers(choice).find((setting) => serves(setting, path));
}

/** Only the root itself counts. A folder above it may also hold a stranger's clone. */
function lists(table: Tables | undefined, root: string): boolean {
  return Array.isArray(table?.repositories) && table.repositories.includes(root);
}

function settingOf(name: string, table: Tables, root: string): ServerSetting {
  const [command, extensions] = [wordsOf(table?.command), wordsOf(table?.extensions)];
  if (!command || !extensions) {
    const example = command ? 'extensions = [".go"]' : 'command = ["gopls"]';
    throw new RippleError(
      "invalid_config",
      `Cannot read the setting "lsp.${name}": expected a line like ${example}`,
    );
  }
  const { timeout = TIMEOUT_SECONDS, repositories = [] } = table;
  const isFull = (path: unknown) => typeof path === "string" && isAbsolute(path);
  if (!Array.isArray(repositories) || !repositories.every(isFull)) {
    throw new RippleError(
      "invalid_config",
      `Cannot read the setting "lsp.${name}.repositories": expected a list of full paths, like ["~/src/shop"]`,
    );
  }
  if (typeof timeout !== "number" || !(timeout > 0 && timeout <= 600)) {
    throw new RippleError(
      "invalid_config",
      `Cannot read the setting "lsp.${name}.timeout": expected a number of seconds, up to 600`,
    );
  }
  return {
    name,
    timeoutMs: timeout * 1000,
    command,
    isAlwaysOn: lists(table, root),
    extensions: extensions.map((ending) => ending.replace(/^\*?\.?/, ".")),
    initializationOptions: table.initialization_options,
  };
}

function wordsOf(value: unknown): string[] | undefined {
  const words = typeof value === "string" ? value.match(/\S+/g) : value;
  return Array.isArray(words) && words.length > 0 && words.every((word) => typeof word === "string")
    ? words
    : undefined;
}

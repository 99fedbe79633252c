/**
 * A client of the Language Server Protocol that only reads. It answers whatever a server asks, so
 * that none waits for ever, and gives a server up when it does not answer in time.
 * @module
 */

import { basename, extname, join } from "node:path";
import { Readable, Writable } from "node:stream";
import { setTimeout as delay } from "node:timers/promises";
import { fileURLToPath, pathToFileURL } from "node:url";
import { RippleError, type Snapshot } from "@ripple/analysis";
import { attempt } from "@ripple/analysis/internal/error";
import { decode } from "@ripple/analysis/internal/files";
import {
  CancellationTokenSource,
  createMessageConnection,
  type MessageConnection,
  ResponseError,
} from "vscode-jsonrpc/node";
import { isInside, relativePath } from "../paths.ts";
import type { Capabilities, Published } from "./protocol.ts";
import { type ServerSetting, serves } from "./servers.ts";

/** A running program with piped input and output. */
export interface ServerProcess {
  readonly stdout: ReadableStream<Uint8Array>;
  readonly ended: Promise<{ readonly code: number | null; readonly stderr: string }>;
  write(bytes: Uint8Array): void;
  kill(): void;
}

export class LanguageServer {
  /** When it was last told of files that it has to read. */
  busySince: number = Date.now();
  capabilities: Capabilities = {};
  /** What it calls itself, if it says. */
  product: string | undefined;
  /** Whether it has ever said which version of a file its diagnostics are about. */
  namesVersions = false;
  /** The last diagnostics that it sent for each open file, since that was opened. */
  readonly published: Map<string, Published & { readonly time: number }> = new Map();
  /** The files that changed on disk, and that it has not been shown since. */
  readonly unseen: Set<string> = new Set();
  readonly #connection: MessageConnection;
  readonly #gone = Promise.withResolvers<RippleError>();
  readonly #progress = new Set<unknown>();
  readonly #open = new Map<string, { text: string; version: number }>();
  #stamps: Map<string, string | undefined> | undefined;
  #isAlive = true;
  /** Versions rise across files and openings, so that a late message is never taken for a new one. */
  #version = 0;
  #hasSettled = false;

  private constructor(
    private readonly child: ServerProcess,
    readonly root: string,
    readonly setting: ServerSetting,
  ) {
    const input = new Writable({
      write: (bytes, _, done) => done(void child.write(new Uint8Array(bytes))),
    });
    this.#connection = createMessageConnection(Readable.from(child.stdout), input);
    this.#connection.onRequest((method, params) => this.#reply(method, params));
    this.#connection.onUnhandledProgress(({ token, value }) => {
      if (value?.kind === "begin") this.#progress.add(token);
      // pyright counts the open files that it will check only when asked, so that report never ends.
      const waitsToBeAsked = this.capabilities.diagnosticProvider &&
        /^\d+ files? to analyze/.test(value?.message ?? "");
      if (value?.kind === "end" || waitsToBeAsked) this.#progress.delete(token);
    });
    this.#connection.onNotification("textDocument/publishDiagnostics", (params: Published) => {
      const path = this.pathOf(params.uri);
      this.namesVersions ||= Boolean(params.version);
      if (path && this.#open.has(path)) this.published.set(path, { ...params, time: Date.now() });
    });
    // rust-analyzer pauses between its tasks, and says in this way when the last is done.
    this.#connection.onNotification("experimental/serverStatus", ({ quiescent }) => {
      if (quiescent) this.#progress.delete(STATUS);
      else this.#progress.add(STATUS);
    });
    this.#connection.onError(() =>
      this.stop("language_server", "it wrote something that is not LSP")
    );
    this.#connection.listen();
    child.ended.then(({ code, stderr }) => {
      const lastWords = stderr.trim().split("\n").at(-1);
      this.stop(
        "language_server",
        `it ended with status ${code}${lastWords ? `: ${lastWords}` : ""}`,
      );
    });
  }

  static async start(
    child: ServerProcess,
    root: string,
    setting: ServerSetting,
  ): Promise<LanguageServer> {
    const server = new LanguageServer(child, root, setting);
    try {
      await server.#initialize();
      return server;
    } catch (error) {
      server.stop("language_server", "it could not be initialized");
      throw error;
    }
  }

  get isAlive(): boolean {
    return this.#isAlive;
  }

  /** Whether it has reported work that has not ended. */
  get isWorking(): boolean {
    return this.#progress.size > 0;
  }

  uriOf(path: string): string {
    return pathToFileURL(join(this.root, path)).href;
  }

  /** The path from the root. Undefined for anything outside the repository. */
  pathOf(uri: string): string | undefined {
    const absolute = attempt(() => fileURLToPath(uri));
    return absolute && isInside(this.root, absolute)
      ? relativePath(this.root, absolute)
      : undefined;
  }

  /** Waits until it reports no work. A new server gets a moment in which to begin reporting. */
  async settled(signal: AbortSignal): Promise<void> {
    for (let quietSince = Date.now();; await delay(POLL_MS)) {
      signal.throwIfAborted();
      if (!this.#isAlive) throw await this.#gone.promise;
      if (this.isWorking) quietSince = Date.now();
      else if (this.#hasSettled || Date.now() - quietSince >= FIRST_QUIET_MS) break;
    }
    this.#hasSettled = true;
  }

  /** The same, but it gives up in the end. */
  async ready(signal: AbortSignal): Promise<void> {
    const late = AbortSignal.timeout(this.setting.timeoutMs * BUSY_FACTOR);
    await this.settled(AbortSignal.any([signal, late])).catch((error) => {
      throw error === late.reason ? this.error("timeout", STILL_READING) : error;
    });
  }

  /** The protocol lets a server drop a request when files change, so that one is sent again. */
  async request<Result>(method: string, params: object): Promise<Result | null> {
    const { timeoutMs } = this.setting;
    const cause = `it did not answer ${method} within its timeout of ${timeoutMs / 1000} s`;
    const cancellation = new CancellationTokenSource();
    const late = Promise.withResolvers<never>();
    let rounds = 0;
    const timer = setInterval(() => {
      // To end a server that is still reading would only make it start over.
      if (!this.isWorking) return this.stop("timeout", cause);
      if (++rounds < BUSY_FACTOR) return;
      late.reject(this.error("timeout", STILL_READING));
      cancellation.cancel();
    }, timeoutMs);
    try {
      for (let tries = 1;; tries++) {
        try {
          const sent = this.#connection.sendRequest<Result>(method, params, cancellation.token);
          return await Promise.race([sent, late.promise]);
        } catch (error) {
          if (error instanceof RippleError) throw error;
          // An error that the server did not send means that it is exiting, so report how it ended.
          if (!(error instanceof ResponseError) || !this.#isAlive) throw await this.#gone.promise;
          if (!DROPPED.has(error.code) || tries === MOST_TRIES) {
            throw this.error("language_server", `${method} failed: ${error.message}`);
          }
          await delay(POLL_MS * tries);
        }
      }
    } finally {
      clearInterval(timer);
    }
  }

  /** Brings it up to date with the files, and opens one. */
  show(snapshot: Snapshot, path: string): void {
    this.#announceChanges(snapshot);
    // Each open file costs a server memory, and work after every change.
    const open = [...this.#open.keys()];
    for (const old of open.splice(0, open.length - FILES_KEPT_OPEN)) this.sync(old, undefined);
    for (const kept of open) this.sync(kept, textOf(snapshot, kept));
    this.sync(path, textOf(snapshot, path));
  }

  versionOf(path: string): number | undefined {
    return this.#open.get(path)?.version;
  }

  /** Opens, changes or closes a file. A server ignores the disk for one that is open. */
  sync(path: string, text: string | undefined): void {
    const [uri, open] = [this.uriOf(path), this.#open.get(path)];
    if (text !== undefined) this.unseen.delete(path);
    if (open?.text === text) return;
    this.published.delete(path);
    if (text === undefined) {
      this.#open.delete(path);
      return this.#notify("textDocument/didClose", { textDocument: { uri } });
    }
    const version = ++this.#version;
    this.#open.set(path, { text, version });
    if (open) {
      return this.#notify("textDocument/didChange", {
        textDocument: { uri, version },
        contentChanges: [{ text }],
      });
    }
    const ending = extname(path).slice(1);
    const languageId = LANGUAGE_IDS.get(ending) ?? ending;
    this.busySince = Date.now();
    this.#notify("textDocument/didOpen", { textDocument: { uri, languageId, version, text } });
  }

  error(code: string, cause: string): RippleError {
    return new RippleError(code, `Cannot use language server "${this.setting.name}": ${cause}`);
  }

  /** Ends it. Requests that still wait fail with this cause. */
  stop(code: string, cause: string): void {
    if (!this.#isAlive) return;
    this.#isAlive = false;
    this.#gone.resolve(this.error(code, cause));
    this.#connection.dispose();
    this.child.kill();
  }

  async #initialize(): Promise<void> {
    const answer = await this.request<
      { capabilities?: Capabilities; serverInfo?: { name: string } }
    >("initialize", {
      processId: Deno.pid,
      clientInfo: { name: "ripple" },
      rootUri: this.uriOf(""),
      workspaceFolders: this.#folders(),
      initializationOptions: this.setting.initializationOptions,
      capabilities: {
        window: { workDoneProgress: true },
        workspace: { configuration: true, workspaceFolders: true, symbol: {} },
        experimental: { serverStatusNotification: true },
        textDocument: {
          documentSymbol: { hierarchicalDocumentSymbolSupport: true },
          references: {},
          definition: {},
          callHierarchy: {},
          publishDiagnostics: { versionSupport: true },
          diagnostic: { dynamicRegistration: true },
        },
      },
    });
    if (!answer?.capabilities?.documentSymbolProvider || !answer.capabilities.referencesProvider) {
      throw this.error("language_server", "it does not offer both documentSymbol and references");
    }
    this.capabilities = answer.capabilities;
    this.product = answer.serverInfo?.name;
    this.#notify("initialized", {});
    // Some servers read no file until they have been told that the settings changed.
    this.#notify("workspace/didChangeConfiguration", { settings: {} });
  }

  #announceChanges(snapshot: Snapshot): void {
    const listing = snapshot.list();
    const [had, has] = [
      this.#stamps,
      new Map(listing.paths.map((path) => [path, listing.stamp(path)])),
    ];
    this.#stamps = has;
    if (!had) return;
    const changed = [...new Set([...had.keys(), ...has.keys()])]
      .filter((path) => has.get(path) === undefined || has.get(path) !== had.get(path));
    for (const path of changed) if (serves(this.setting, path)) this.unseen.add(path);
    const changes = changed.map((path) => ({
      uri: this.uriOf(path),
      type: !had.has(path) ? 1 : has.has(path) ? 2 : 3,
    }));
    if (changes.length === 0) return;
    this.busySince = Date.now();
    this.#notify("workspace/didChangeWatchedFiles", { changes });
  }

  #notify(method: string, params: object): void {
    try {
      this.#connection.sendNotification(method, params).catch(() => {});
    } catch {
      // The server has exited. The next request reports the reason.
    }
  }

  #reply(method: string, params: unknown): unknown {
    if (method === "workspace/configuration") {
      return (params as { items: unknown[] }).items.map(() => null);
    }
    if (method === "client/registerCapability") {
      const { registrations } = params as { registrations: { method: string }[] };
      if (registrations.some(({ method }) => method === "textDocument/diagnostic")) {
        this.capabilities = { ...this.capabilities, diagnosticProvider: true };
      }
    }
    if (method === "workspace/workspaceFolders") return this.#folders();
    if (method === "workspace/applyEdit") return { applied: false };
    if (/^(client|window)\/|\/refresh$/.test(method)) return null;
    return new ResponseError(METHOD_NOT_FOUND, `ripple does not answer ${method}`);
  }

  #folders() {
    return [{ uri: this.uriOf(""), name: basename(this.root) }];
  }
}

/** A file's text, with `\n` for each line break. */
export function textOf(snapshot: Snapshot, path: string): string | undefined {
  const bytes = snapshot.read(path);
  return bytes && decode(path, bytes)?.text;
}

export const STILL_READING = "it is still reading the repository; ask again, or raise its timeout";

const METHOD_NOT_FOUND = -32601;
/** `ContentModified` and `ServerCancelled`. */
const DROPPED = new Set([-32801, -32802]);
/** A server that reports work gets this many times as long, which a host still waits for. */
const BUSY_FACTOR = 3;
const MOST_TRIES = 10;
const POLL_MS = 20;
const FIRST_QUIET_MS = 400;
const FILES_KEPT_OPEN = 8;
const STATUS = Symbol("status");

/** The protocol's names for languages, where they are not the file's extension. */
const LANGUAGE_IDS = new Map(
  Object.entries({
    python: "py pyi",
    typescript: "ts mts cts",
    typescriptreact: "tsx",
    javascript: "js mjs cjs",
    javascriptreact: "jsx",
    rust: "rs",
    ruby: "rb",
    csharp: "cs",
    kotlin: "kt",
    c: "h",
    cpp: "cc cxx hh hpp hxx",
    elixir: "ex exs",
    haskell: "hs",
    ocaml: "ml",
    shellscript: "sh",
  }).flatMap(([id, endings]) => endings.split(" ").map((ending) => [ending, id] as const)),
);

/**
 * For tests: a temporary repository with its own cache, config and state, and three ways to ask
 * ripple about it.
 * @module
 */

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import type { Client } from "@modelcontextprotocol/sdk/client";
import type { ClientCapabilities } from "@modelcontextprotocol/sdk/types";
import { type CallOptions, PERMISSION_FLAGS, Sandbox } from "@ripple/mcp/internal";

/** File contents by path. Null deletes the file. */
export type Files = Record<string, string | Uint8Array | null>;

// deno-lint-ignore no-explicit-any
type Json = any;

/** The command that runs ripple from source, with the permissions that it ships with. */
export const RIPPLE: readonly string[] = [
  Deno.execPath(),
  "run",
  "--quiet",
  "--no-prompt",
  ...PERMISSION_FLAGS,
  `--config=${fileURLToPath(new URL("../deno.json", import.meta.url))}`,
  fileURLToPath(new URL("./mod.ts", import.meta.url)),
];

/** Makes the repository; with `git`, its files are committed. Hold it with `await using`. */
export async function testRepository(files: Files = {}, { git = false } = {}) {
  const repository = new TestRepository(await Deno.realPath(await Deno.makeTempDir()));
  repository.write(files);
  if (git) {
    repository.git("init", "-q", "-b", "main");
    repository.commit();
  }
  return repository;
}

export class TestRepository {
  readonly root: string;
  /** What every run of ripple gets. Change it before the first. */
  readonly env: Record<string, string>;
  /** How ripple is started. */
  command = RIPPLE;
  readonly #clients: Client[] = [];
  #sandbox: Sandbox | undefined;

  /** `scratch` holds the repository and, beside it, ripple's folders. */
  constructor(readonly scratch: string) {
    this.root = join(scratch, "repo");
    Deno.mkdirSync(this.root);
    const inherited = Object.entries(Deno.env.toObject())
      .filter(([name]) =>
        !/^(GIT_|GITHUB_|RIPPLE_|CLAUDE|CODEX_|GEMINI_CLI|OPENCODE|CURSOR_AGENT|COPILOT_)/.test(
          name,
        )
      );
    this.env = {
      ...Object.fromEntries(inherited),
      RIPPLE_CACHE_DIR: join(scratch, "cache"),
      XDG_CONFIG_HOME: join(scratch, "config"),
      XDG_STATE_HOME: join(scratch, "state"),
      GIT_CONFIG_GLOBAL: "/dev/null",
      GIT_CONFIG_NOSYSTEM: "1",
      NO_COLOR: "1",
    };
  }

  /** Gives ripple an empty home folder, for tests that touch the user's own files. */
  withOwnHome(): this {
    Object.assign(this.env, { HOME: join(this.scratch, "home"), DENO_DIR: denoDir() });
    return this;
  }

  /** Paths are from the root; `../config/ripple/config.toml` is the user's config. */
  write(files: Files): void {
    for (const [name, content] of Object.entries(files)) {
      const path = join(this.root, name);
      Deno.mkdirSync(dirname(path), { recursive: true });
      if (content === null) Deno.removeSync(path, { recursive: true });
      else if (typeof content === "string") Deno.writeTextFileSync(path, content);
      else Deno.writeFileSync(path, content);
    }
  }

  read(path: string): string {
    return new TextDecoder("utf-8", { ignoreBOM: true }).decode(
      Deno.readFileSync(join(this.root, path)),
    );
  }

  /** Waits for a file that another process will make. */
  appears(path: string): Promise<void> {
    return until(() => existsSync(join(this.root, path)), `${path} did not appear`);
  }

  /** Waits for the end of the process whose id this file holds. */
  ends(pidFile: string): Promise<void> {
    const pid = this.read(pidFile).trim();
    assert.match(pid, /^\d+$/);
    return until(() => !isRunning(pid), `the process in ${pidFile} still runs`);
  }

  /** Runs git, which must succeed, and gives its output. */
  git(...args: string[]): string {
    const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
    const options = { cwd: this.root, env: this.env, clearEnv: true };
    const run = new Deno.Command("git", { args: [...identity, ...args], ...options }).outputSync();
    assert.ok(run.success, new TextDecoder().decode(run.stderr));
    return new TextDecoder().decode(run.stdout).trimEnd();
  }

  commit(message = "Change"): void {
    this.git("add", "-A");
    this.git("commit", "-q", "--allow-empty", "-m", message);
  }

  /** The quickest way: runs an operation in its sandbox, from this process. */
  call(operation: string, input: object = {}, options: CallOptions = {}): Promise<Json> {
    return this.sandbox.call(operation, input, options);
  }

  get sandbox(): Sandbox {
    return this.#sandbox ??= new Sandbox(this.root, this.env);
  }

  /** Runs the command line in the root. */
  cli(...args: string[]) {
    return this.run(args);
  }

  /** The same, with input or in another folder. */
  async run(args: readonly string[], { stdin = "", cwd = "." } = {}) {
    const child = this.spawn(args, cwd);
    const input = new Blob([stdin]).stream().pipeTo(child.stdin).catch(() => {});
    const [{ code, stdout, stderr }] = await Promise.all([child.output(), input]);
    const decoder = new TextDecoder();
    return { code, stdout: decoder.decode(stdout), stderr: decoder.decode(stderr) };
  }

  /** Starts the command line, with all three streams piped. */
  spawn(args: readonly string[], cwd = "."): Deno.ChildProcess {
    return new Deno.Command(this.command[0], {
      args: [...this.command.slice(1), ...args],
      cwd: join(this.root, cwd),
      env: this.env,
      clearEnv: true,
      stdin: "piped",
      stdout: "piped",
      stderr: "piped",
    }).spawn();
  }

  /** What the command line prints with `--json`, whatever its status. */
  async json(...args: string[]): Promise<Json> {
    const { stdout, stderr } = await this.cli(...args, "--json");
    assert.ok(stdout, stderr);
    return JSON.parse(stdout);
  }

  /** The SDK's client, connected to `ripple serve`. It checks answers against their schemas. */
  async mcp(args: readonly string[] = [], capabilities: ClientCapabilities = {}): Promise<Client> {
    const { Client } = await import("@modelcontextprotocol/sdk/client/index.js");
    const { StdioClientTransport } = await import("@modelcontextprotocol/sdk/client/stdio.js");
    const client = new Client({ name: "test", version: "0" }, { capabilities });
    this.#clients.push(client);
    await client.connect(
      new StdioClientTransport({
        command: this.command[0],
        args: [...this.command.slice(1), "serve", "--repo", this.root, ...args],
        env: this.env,
        // Each edit analysis logs there, which would bury the results of the tests.
        stderr: "ignore",
      }),
    );
    await client.listTools();
    return client;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await Promise.all([this.#sandbox?.close(), ...this.#clients.map((client) => client.close())]);
    await Deno.remove(this.scratch, { recursive: true });
  }
}

/** Runs Deno, which must succeed, and gives all that it printed. */
export async function runDeno(args: string[], options: Deno.CommandOptions): Promise<string> {
  const run = await new Deno.Command(Deno.execPath(), { args, ...options }).output();
  const said = [run.stdout, run.stderr].map((bytes) => new TextDecoder().decode(bytes)).join("");
  assert.ok(run.success, said);
  return said;
}

let knownDenoDir = Deno.env.get("DENO_DIR");

/** Deno's module cache, which would otherwise move with `HOME`. */
export function denoDir(): string {
  const info = new Deno.Command(Deno.execPath(), { args: ["info", "--json"] });
  return knownDenoDir ??= JSON.parse(new TextDecoder().decode(info.outputSync().stdout)).denoDir;
}

async function until(isMet: () => boolean, complaint: string): Promise<void> {
  for (let tries = 0; !isMet(); tries++) {
    assert.ok(tries < 600, complaint);
    await delay(50);
  }
}

/** A zombie has ended, though in a container nothing may ever collect it. */
function isRunning(pid: string): boolean {
  const script = 'kill -0 "$0" && ! grep -qs "^State:.Z" "/proc/$0/status"';
  return new Deno.Command("sh", { args: ["-c", script, pid] }).outputSync().success;
}

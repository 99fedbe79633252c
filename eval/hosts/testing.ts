/**
 * For the tests in real hosts: a repository whose user has ripple on PATH, a host, and nothing else.
 * @module
 */

import assert from "node:assert/strict";
import { appendFileSync, existsSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { type Files, TestRepository } from "../../cli/testing.ts";
import { programOnPath } from "@ripple/mcp/internal";
import { ROOT } from "../../scripts/project.ts";
import { VENV } from "../../scripts/test_tools.ts";
import { runProgram } from "../program.ts";
import { heardFile, isolated } from "./isolated.ts";
import type { Call, Heard, Scripts } from "./model.ts";
import { installHost, prepareHome, PROGRAMS, type RealHost } from "./programs.ts";

/** A function with two callers and a test. */
export const SHOP = {
  "tax.py": "def rate(region):\n    return 1\n",
  "cart.py": "from tax import rate\n\n\ndef total():\n    return rate(1)\n",
  "test_cart.py": "from cart import total\n\n\ndef test_total():\n    assert total() == 1\n",
  ".gitignore": ".venv\n__pycache__\n.pytest_cache\n",
};

/** Registers tests only under `deno task test:hosts`, which builds ripple and names the hosts. */
export function testsIn(host: RealHost): (name: string, test: () => Promise<void>) => void {
  const isChosen = Deno.env.get("RIPPLE_TEST_HOSTS")?.split(",").includes(host);
  return (name, test) => isChosen && Deno.test(`${host}: ${name}`, test);
}

/** Such a test, in a fresh copy of `SHOP`. */
export function hostTest(
  host: RealHost,
  name: string,
  test: (project: HostedProject) => Promise<void>,
): void {
  testsIn(host)(name, async () => {
    await using project = await HostedProject.create(host);
    await test(project);
  });
}

export interface SessionOptions {
  /** More arguments for the host. */
  readonly flags?: readonly string[];
  /** Where it is started, from the root. */
  readonly folder?: string;
  /** A command that is given the host's command line, and starts it. */
  readonly through?: string[];
  /** The turns of each subagent, by its prompt. */
  readonly subagents?: Readonly<Record<string, readonly Call[][]>>;
}

export interface Session {
  /** What the model had been told before its first turn. */
  readonly opening: string;
  /** The tools that it was offered then. */
  readonly tools: readonly string[];
  /** What it was told after each turn. One more than the script has means that it could not stop. */
  readonly after: readonly string[];
  /** Every request, those of subagents too. */
  readonly heard: readonly Heard[];
  /** What the host printed for the user. */
  readonly output: string;
}

const PROMPT = "Follow the script.";

export class HostedProject extends TestRepository {
  private constructor(readonly host: RealHost, scratch: string) {
    super(scratch);
    const bin = join(scratch, "bin");
    mkdirSync(bin);
    symlinkSync(Deno.env.get("RIPPLE_BIN")!, join(bin, "ripple"));
    const folders = ["git", "node"].map((name) => dirname(programOnPath(name, this.env)!));
    for (const name of Object.keys(this.env)) delete this.env[name];
    Object.assign(this.env, prepareHome(host, this.root, scratch), {
      PATH: [...new Set([bin, ...folders, "/usr/bin", "/bin"])].join(delimiter),
      LANG: "C.UTF-8",
      SHELL: "/bin/bash",
      // A test must end the same way on a busy machine.
      RIPPLE_HOOK_TIMEOUT_MS: "120000",
    });
    // Codex starts a login shell, which sets PATH anew.
    this.write({ "../home/.profile": `PATH=${this.env.PATH}\n` });
    this.command = [join(bin, "ripple")];
  }

  static async create(host: RealHost, files: Files = SHOP): Promise<HostedProject> {
    const project = new HostedProject(host, await Deno.realPath(await Deno.makeTempDir()));
    project.write(files);
    project.git("init", "-q", "-b", "main");
    symlinkSync(VENV, project.path(".venv"));
    project.commit();
    return project;
  }

  path(file: string): string {
    return join(this.root, file);
  }

  /** Runs `ripple setup`, commits what it wrote, and gives what it said. */
  async setUp(...flags: string[]): Promise<string> {
    const said = await this.succeed("setup", this.host, ...flags);
    this.bePatient();
    this.commit();
    return said;
  }

  /** Has the host wait ten times as long for each hook, as a busy machine needs. */
  bePatient(): void {
    for (const file of HOOK_FILES.filter((file) => existsSync(this.path(file)))) {
      this.write({ [file]: this.read(file).replace(/"timeout": ?[13]0(000)?\b/g, "$&0") });
    }
  }

  /** Runs ripple as the user, and gives what it printed. */
  async succeed(...args: string[]): Promise<string> {
    const { code, stdout, stderr } = await this.run(args);
    assert.equal(code, 0, stdout + stderr);
    return stdout;
  }

  /** Makes this the machine of a teammate who has no ripple. */
  uninstallRipple(): void {
    Deno.removeSync(this.command[0]);
  }

  /** One headless session, in which the model makes these calls, turn by turn. */
  async session(turns: readonly Call[][], options: SessionOptions = {}): Promise<Session> {
    const scripts = Object.fromEntries(
      Object.entries({ [PROMPT]: turns, ...options.subagents })
        .map(([prompt, turns]) => [prompt, turns.map((calls) => ({ calls }))]),
    );
    const args = [...PROGRAMS[this.host].headless(PROMPT), ...options.flags ?? []];
    const output = await this.runHost(args, { ...options, scripts });
    const heard: Heard[] = readFileSync(heardFile(this.scratch), "utf8").split("\n")
      .filter(Boolean).map((line) => JSON.parse(line));
    const [first, ...rest] = heard.filter(({ prompt }) => prompt === PROMPT);
    const log = Deno.env.get("RIPPLE_TEST_HOSTS_LOG");
    if (log) appendFileSync(log, `${JSON.stringify({ heard, output })}\n`);
    assert.ok(first && rest.length >= turns.length, `the script was cut short:\n${output}`);
    const after = rest.map(({ text }) => text);
    return { opening: first.text, tools: first.tools, after, heard, output };
  }

  /** Runs the host, which must succeed, and gives all that it printed. */
  async runHost(
    args: readonly string[],
    { scripts = {} as Scripts, folder = ".", through = [] as string[] } = {},
  ): Promise<string> {
    const command = [...through, installHost(this.host), ...args];
    const { code, stdout, stderr } = await runProgram(
      isolated({ command, env: this.env, scripts }, this.scratch),
      { cwd: this.path(folder), env: this.env, seconds: 900 },
    );
    assert.equal(code, 0, stdout + stderr);
    return stdout + stderr;
  }
}

const HOOK_FILES = [
  ".claude/settings.json",
  ".claude/settings.local.json",
  ".codex/hooks.json",
  ".gemini/settings.json",
];

/** The files that `ripple setup` of the first release wrote. */
export function releasedSetUp(host: string): Files {
  return JSON.parse(readFileSync(join(ROOT, "fixtures/hosts/released_setup.json"), "utf8"))[host];
}

/** How often a text holds a pattern. */
export function timesIn(text: string, pattern: RegExp): number {
  return text.match(new RegExp(pattern, "g"))?.length ?? 0;
}

/**
 * `verify --run`: runs a typed command and records how it ended. A plain call of a test runner gets
 * ripple's reporter, so that its tests are known. Any other line goes to the shell.
 * @module
 */

import { join } from "node:path";
import { RUNNERS, workTree } from "@ripple/analysis/internal";
import { lastLines } from "../../check/job.ts";
import { runnerOf } from "../../check/projects/projects.ts";
import { packagesOf } from "../../check/projects/python.ts";
import { checkSettings, parseCommand } from "../../check/projects/settings.ts";
import { runTests } from "../../check/run_tests.ts";
import { packageAt } from "../../check/runners/scripts/package.ts";
import { repositoryConfig } from "../../workspace/config.ts";
import type { GateContext } from "../../workspace/context.ts";
import type { Evidence } from "../intent/evidence.ts";
import { IntentStore } from "../intent/store.ts";
import { contentAfterRun, evidenceOf } from "./executed.ts";
import { addEvidence, commandOf, contentOf, pathsIn, type RecordedEvidence } from "./record.ts";

export interface VerifyRequest {
  readonly run: string;
  readonly note?: string;
  readonly intentPath?: string;
}

export async function addRun(
  request: VerifyRequest,
  context: GateContext,
): Promise<RecordedEvidence> {
  const command = commandOf(request.run);
  const { root } = context;
  const { path, binding: intent } = new IntentStore(context).active(request.intentPath);
  const timeoutMs = checkSettings(repositoryConfig(root)).timeoutSeconds * 1000;
  const before = await contentOf(context, intent);
  const started = performance.now();
  const result = await asRunner(context, command)?.(before.pairs.map(({ path }) => path));
  const shell = result ? undefined : await inShell(context, command, timeoutMs);
  const durationMs = Math.round(performance.now() - started);
  const content = await contentAfterRun(context, intent, before);
  const entry = result ? await evidenceOf(context, intent, content, result, false) : shell!.entry;
  const output = (result?.runs.at(-1) ?? shell!).output.slice(-MAX_OUTPUT_LINES).join("\n")
    .slice(-MAX_TAIL).toWellFormed();
  const recorded = addEvidence(context, path, intent, content, {
    ...entry,
    command,
    note: request.note ?? entry.note,
    durationMs,
    isVouchedFor: true,
    namedPaths: pathsIn(command, root),
    // An intent may be committed, and output may hold secrets: keep only what explains a failure.
    stdoutTail: entry.status === "failed" ? output : undefined,
  });
  return { ...recorded, output };
}

const MAX_OUTPUT_LINES = 30;
const MAX_TAIL = 4000;
/** A shell's status for a program that is not there, or may not be run. */
const NOT_RUN = [126, 127];
/** How Python, package managers and test runners say that they were asked for what is not there. */
const NOT_FOUND =
  /python[\d.]*: (No module named|can't open file)|Missing script|Unknown command|Command ".*" not found|file or directory not found|^Could not find '|No test(s| files) found/im;
/** What may stand before a runner's name, and still hands it the options at the end of the line. */
const WRAPPER =
  /^((uv|poetry|pdm|pipenv|hatch) run |npx |(pnpm|yarn) (exec )?)?(python[\d.]* (-m )?)?/;

/** Runs a line that plainly starts a test runner, or a package's script that does. */
function asRunner(context: GateContext, line: string) {
  if (/[$`*?;&|<>(){}~\n]|^\w+=/.test(line.replace(/'[^']*'|"[^"$`]*"/g, ""))) return undefined;
  const { root, launcher, folders } = context;
  const command = parseCommand(line);
  const name = /^(?:(?:npm|pnpm|yarn|bun) run|pnpm|yarn|npm(?= test$)) (\S+)$/.exec(line)?.[1];
  const script = name && packageAt(root, "").scripts[name];
  const call = [command[0].replace(/.*[/\\]/, ""), ...command.slice(1)].join(" ")
    .replace(WRAPPER, "");
  const runner = script
    ? RUNNERS.find((conventions) => conventions.command.test(script))?.name
    : /^(?:py\.?test|(?:\S*\/)?manage\.py test|django(?:-admin)? test|unittest)(?: |$)/.test(call)
    ? runnerOf({ command })
    : RUNNERS.find((conventions) => conventions.command.exec(call)?.index === 0)?.name;
  if (!runner) return undefined;
  const snapshot = workTree(root);
  const project = {
    runner,
    folder: "",
    ...script ? { script } : { command },
    env: {},
    interpreters: [],
    packages: packagesOf(snapshot.list().paths, ""),
  };
  return (changed: readonly string[]) =>
    runTests({ project }, {
      root,
      snapshot,
      launcher,
      temp: folders.temp!,
      changed: () => Promise.resolve(changed),
    });
}

async function inShell({ root, launcher, folders }: GateContext, line: string, timeoutMs: number) {
  const outputFile = join(folders.temp!, "verify.txt");
  // Windows would quote the line again on its way to `cmd /c`.
  const script = Deno.build.os === "windows" && join(folders.temp!, "verify.cmd");
  if (script) Deno.writeTextFileSync(script, `@${line}\r\n`);
  const command = script ? [script] : ["sh", "-c", line];
  const { exitCode, timedOut, startError } = await launcher.run(
    { command, cwd: root, env: { NO_COLOR: "1" }, outputFile, timeoutMs },
  );
  const output = lastLines(outputFile);
  const isNotFound = exitCode !== 0 && output.length <= MAX_OUTPUT_LINES &&
    NOT_FOUND.test(output.join("\n"));
  const entry: Omit<Evidence, "recordedAt"> = {
    command: line,
    status: exitCode === 0 ? "passed" : "failed",
    source: "executed",
    note: timedOut ? "timed out" : startError,
    exitCode,
    neverStarted: NOT_RUN.includes(exitCode!) || isNotFound || undefined,
  };
  return { entry, output };
}

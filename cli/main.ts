/**
 * Runs one command line: finds the command, gives it a session, and turns its end into a status.
 * @module
 */

import { RippleError } from "@ripple/analysis/internal/error";
import { asRippleError, errorJson } from "@ripple/mcp/internal";
import { COMMAND_FILES, type ListedCommand, loadCommands } from "./commands/list.ts";
import { printJson, Session } from "./session.ts";
import { safeCopy } from "./terminal/safe_text.ts";
import { writeAll } from "./terminal/streams.ts";
import { styleFor } from "./terminal/style.ts";

const COULD_NOT_ANSWER = 2;
const REPO_FLAG = /^--(repo|workspace)$/;
/** The signals that stop ripple, with the status that a shell would report. */
const SIGNALS = { SIGHUP: 129, SIGINT: 130, SIGTERM: 143 } as const;
/** How long a command may take to clear up after a signal. */
const STOP_MS = 2000;

/**
 * Runs `ripple` with these arguments, and gives its exit status: 0 answered, 1 the answer is no,
 * 2 could not answer. It gives up this process's `net` and `ffi` permissions, and handles its signals.
 */
export async function main(given: readonly string[]): Promise<number> {
  const args = spelledOut(given);
  const words = commandWords(args);
  const stop = new AbortController();
  let commands: ListedCommand[] = [];
  let isHook = false;
  const session = new Session({ json: false, trusted: {}, repo: namedRepo(args) }, stop.signal);
  try {
    settlePermissions();
    restoreNodeOptions();
    const { warms } = COMMAND_FILES.find((file) => file.words.includes(words[0])) ?? {};
    if (warms) await session.warm(warms);
    // An agent pays for a hook at every step, and reading its two words takes no library.
    const { HOOK_HOSTS } = args[0] === "hook" && args.length === 2
      ? await import("./hooks/hosts.ts")
      : {};
    if (HOOK_HOSTS && Object.hasOwn(HOOK_HOSTS, args[1])) {
      isHook = true;
      await (await import("./hooks/run_hook.ts")).runHook(HOOK_HOSTS[args[1]], session);
      return 0;
    }
    commands = await loadCommands(words[0]);
    const { readCommandLine } = await import("./arguments.ts");
    const invocation = readCommandLine(args, commands);
    if (!invocation) return 0;
    stopOnSignals(stop);
    const status = await invocation.command.run(invocation.input, session.with(invocation));
    return stop.signal.reason ?? status ?? 0;
  } catch (error) {
    if (stop.signal.aborted) return stop.signal.reason;
    report(asRippleError(error), args.includes("--json") || args.includes("-j"));
    return isHook || neverFails(commands, words, args) ? 0 : COULD_NOT_ANSWER;
  } finally {
    await session.close();
  }
}

/** The arguments that may be a command's words: not flags, nor the folder after `--repo`. */
function commandWords(args: readonly string[]): string[] {
  return args.filter((arg, at) => !arg.startsWith("-") && !REPO_FLAG.test(args[at - 1]));
}

/** A guess, made before the arguments are read; a wrong one costs only an unused Worker. */
function namedRepo(args: readonly string[]): string | undefined {
  return args.find((_, at) => REPO_FLAG.test(args[at - 1]));
}

/** No arguments mean `--help`; `--workspace` with no command is how some hosts start the server. */
function spelledOut(args: readonly string[]): readonly string[] {
  if (args[0]?.startsWith("--workspace") && commandWords(args).length === 0) {
    return ["serve", ...args];
  }
  return args.length === 0 || args[0] === "help" ? [...args.slice(1), "--help"] : args;
}

function neverFails(commands: ListedCommand[], words: string[], args: readonly string[]): boolean {
  const named = commands.find(({ name }) =>
    name.split(" ").every((word, at) => word === words[at])
  );
  // A host that this version does not know would read a failure as a block, too.
  if (!named) return commands.length > 0 && words[0] === "hook";
  const { neverFails = false } = named;
  return typeof neverFails === "function" ? neverFails(args) : neverFails;
}

/** Whatever flags ripple was installed with, it holds what it hands to Workers and no more. */
function settlePermissions(): void {
  const missing = (["read", "write", "env", "sys", "run"] as const)
    .filter((name) => Deno.permissions.querySync({ name }).state !== "granted")
    .map((name) => `--allow-${name}`);
  if (missing.length > 0) {
    const cause = `Deno was not given ${missing.join(" ")}; install or run it again with that`;
    throw new RippleError("permissions", `Cannot start "ripple": ${cause}`);
  }
  for (const name of ["net", "ffi"] as const) Deno.permissions.revokeSync({ name });
}

/** The launcher hides `NODE_OPTIONS` from Deno. The programs that ripple starts must still get it. */
function restoreNodeOptions(): void {
  const options = Deno.env.get("RIPPLE_NODE_OPTIONS");
  if (!options) return;
  Deno.env.set("NODE_OPTIONS", options);
  Deno.env.delete("RIPPLE_NODE_OPTIONS");
}

function stopOnSignals(stop: AbortController): void {
  for (const [signal, status] of Object.entries(SIGNALS)) {
    if (Deno.build.os === "windows" && signal !== "SIGINT") continue;
    Deno.addSignalListener(signal as Deno.Signal, () => {
      if (stop.signal.aborted) Deno.exit(status);
      stop.abort(status);
      setTimeout(() => Deno.exit(status), STOP_MS);
    });
  }
}

function report(error: RippleError, asJson: boolean): void {
  if (asJson) return printJson({ error: errorJson(error) });
  const { message, candidates } = safeCopy(errorJson(error));
  const listed = Array.isArray(candidates) ? candidates : [];
  const lines = [
    `${styleFor(Deno.stderr).bad("error:")} ${message}`,
    ...listed.map((each) => `  ${typeof each === "string" ? each : JSON.stringify(each)}`),
  ];
  writeAll(Deno.stderr, `${lines.join("\n")}\n`);
}

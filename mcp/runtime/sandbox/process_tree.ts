/**
 * Starts a program so that it, and all that it starts, can be ended together.
 *
 * The program leads its own process group. A descendant that leaves the group, as a daemon does, is
 * found by a mark in its environment. The ending is done by a small shell that waits for its input
 * to close, so it happens even where ripple itself is killed outright.
 * @module
 */

import { type ChildProcess, spawn, type SpawnOptions, type StdioOptions } from "node:child_process";
import { once } from "node:events";
import type { Environment } from "../places.ts";
import { programOnPath } from "./programs.ts";

/** A running program. */
export interface ProcessTree {
  readonly child: ChildProcess;
  /** The program's own exit status; null where a signal ended it. */
  readonly exited: Promise<number | null>;
  /** Ends whatever is left of the tree. */
  end(): Promise<void>;
}

/** `$1` is the mark; the group comes as input. The search is repeated, as a process may be forking. */
const REAPER = `
read group && { read _; kill -s KILL -- "-$group"; }
for round in 1 2 3; do
  if [ -d /proc/self ]; then marked=$(grep -las "$1=1" /proc/[0-9]*/environ | cut -d/ -f3)
  else marked=$(ps axeww -o pid= -o command= | MARK="$1" awk 'index($0, ENVIRON["MARK"] "=1") { print $1 }')
  fi
  [ -n "$marked" ] || break
  kill -s KILL $marked
done`;

/** Starts the command, without a shell. Rejects with the system's error where it cannot. */
export async function startTree(
  [program, ...args]: readonly string[],
  options: { cwd: string; env: Environment; stdio: StdioOptions },
): Promise<ProcessTree> {
  const isWindows = Deno.build.os === "windows";
  const mark = `RIPPLE_RUN_${crypto.randomUUID().replaceAll("-", "")}`;
  const env = { ...options.env, [mark]: "1" };
  const start = isWindows ? await windowsSpawn(env) : spawn;
  // The watcher starts first, so that the program never runs without it.
  const reaper = isWindows ? undefined : startReaper(mark);
  let child: ChildProcess;
  let exited: Promise<number | null>;
  try {
    child = start(program, args, { ...options, env, detached: !isWindows, windowsHide: true });
    exited = new Promise((resolve) => child.once("exit", resolve));
    await once(child, "spawn");
  } catch (error) {
    await reaper?.reap();
    throw error;
  }
  reaper?.watch(child.pid!);
  const reap = reaper?.reap ?? (() => taskkill(child.pid!));
  let ending: Promise<unknown> | undefined;
  return { child, exited, end: async () => void await (ending ??= reap().then(() => exited)) };
}

function startReaper(mark: string): { watch(group: number): void; reap(): Promise<unknown> } {
  const reaper = new Deno.Command("/bin/sh", {
    args: ["-c", REAPER, "ripple-reaper", mark],
    clearEnv: true,
    env: { PATH: "/usr/bin:/bin:/run/current-system/sw/bin" },
    detached: true,
    stdin: "piped",
    stdout: "null",
    stderr: "null",
  }).spawn();
  const input = reaper.stdin.getWriter();
  return {
    watch: (group) => void input.write(new TextEncoder().encode(`${group}\n`)).catch(() => {}),
    reap: () => Promise.allSettled([input.close(), reaper.status]),
  };
}

/**
 * Only `cmd.exe` can start a `.cmd` shim, so its arguments need that shell's quoting. Windows would
 * also look for a bare name in the current folder first, which is the repository's.
 */
async function windowsSpawn(env: Environment) {
  const { default: crossSpawn } = await import("cross-spawn");
  return (name: string, args: string[], options: SpawnOptions): ChildProcess => {
    const program = /[/\\]/.test(name) ? name : programOnPath(name, env);
    if (!program) throw Object.assign(new Error(`"${name}" is not on PATH`), { code: "ENOENT" });
    return crossSpawn(program, args, options);
  };
}

function taskkill(pid: number): Promise<unknown> {
  const program = `${Deno.env.get("SystemRoot") ?? "C:\\Windows"}\\System32\\taskkill.exe`;
  return new Deno.Command(program, { args: ["/PID", String(pid), "/T", "/F"] }).output();
}

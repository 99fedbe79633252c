/**
 * Runs a real host where it can reach nothing but the scripted model: in a network namespace that
 * has loopback alone, with only the variables that it is given. There is no way to run one without.
 * @module
 */

import { spawnSync } from "node:child_process";
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { networkInterfaces } from "node:os";
import { join } from "node:path";
import { MODEL_PORT, scriptedModel, type Scripts } from "./model.ts";

export interface IsolatedRun {
  readonly command: readonly string[];
  /** The host's whole environment. */
  readonly env: Readonly<Record<string, string>>;
  readonly scripts: Scripts;
}

/** Root needs no namespace of users, which some systems forbid. */
const UNSHARE = ["unshare", "--net", ...Deno.uid() === 0 ? [] : ["--map-root-user"]];
const LOOPBACK_UP = 'PATH="$PATH:/usr/sbin:/sbin" ip link set lo up';

/** Why no host can be run on this machine, if none can. */
export function whyNotIsolated(): string | undefined {
  const { status, stderr } = spawnSync(UNSHARE[0], [...UNSHARE.slice(1), "sh", "-c", LOOPBACK_UP]);
  if (status === 0) return undefined;
  const said = stderr?.length ? ` (${String(stderr).trim()})` : "";
  return `it needs Linux, with \`unshare --net\` and \`ip\`${said}`;
}

/** The command for a run. It passes its streams on, and writes what the model heard to `heardFile`. */
export function isolated(run: IsolatedRun, scratch: string): string[] {
  writeFileSync(join(scratch, "run.json"), JSON.stringify(run));
  writeFileSync(heardFile(scratch), "");
  const deno = [Deno.execPath(), "run", "-A", "--quiet", "--no-config", import.meta.filename!];
  return [...UNSHARE, "sh", "-c", `${LOOPBACK_UP} && exec "$@"`, "sh", ...deno, scratch];
}

/** It has one `Heard` to a line. */
export function heardFile(scratch: string): string {
  return join(scratch, "heard.jsonl");
}

async function main(scratch: string): Promise<number> {
  if (Object.keys(networkInterfaces()).some((name) => name !== "lo")) {
    throw new Error("Cannot start a host: this network has more than loopback");
  }
  const run: IsolatedRun = JSON.parse(readFileSync(join(scratch, "run.json"), "utf8"));
  Deno.serve(
    { hostname: "127.0.0.1", port: MODEL_PORT, onListen() {} },
    scriptedModel(
      run.scripts,
      (heard) => appendFileSync(heardFile(scratch), `${JSON.stringify(heard)}\n`),
    ),
  );
  const [program, ...args] = run.command;
  const env = { ...run.env, PWD: Deno.cwd() };
  return (await new Deno.Command(program, { args, env, clearEnv: true }).spawn().status).code;
}

if (import.meta.main) Deno.exit(await main(Deno.args[0]));

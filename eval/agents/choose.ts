/**
 * Turns the value of `--agent` into an agent.
 * @module
 */

import { existsSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { split } from "shlex";
import { BenchError } from "../../bench/process.ts";
import type { Agent } from "./agent.ts";
import { claudeCode } from "./claude_code.ts";
import { scripted } from "./scripted.ts";

/** `claude[:COMMAND]`, `scripted[:SCRIPT]`, or the path of an adapter. */
export async function chooseAgent(choice: string): Promise<Agent> {
  const [, kind, detail] = /^(claude|scripted)(?::\s*(\S.*))?$/.exec(choice) ?? [];
  if (kind === "scripted") return scripted(detail ?? "succeed");
  try {
    return kind === "claude" ? claudeCode(split(detail ?? "claude")) : await adapterIn(choice);
  } catch (error) {
    throw new BenchError(`Cannot use agent "${choice}": ${(error as Error).message}`);
  }
}

async function adapterIn(file: string): Promise<Agent> {
  const adapter = existsSync(file) && (await import(pathToFileURL(file).href)).default;
  if (typeof adapter?.launch !== "function" || typeof adapter.read !== "function") {
    throw new Error(
      "expected claude[:COMMAND], scripted[:SCRIPT], or a module whose default export is an Agent",
    );
  }
  return {
    // One that does not say is taken to cost money.
    isModel: adapter.isModel !== false,
    program: adapter.program,
    launch: (request) => adapter.launch(request),
    read: (stdout) => adapter.read(stdout),
  };
}

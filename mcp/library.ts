/**
 * The library's way in: the tools and the server, so that the sandbox, and the operations that only
 * commands may call, are promised to nobody.
 * @module
 */

import { RippleError } from "@ripple/analysis/internal/error";
import { GROUPS, operationNamed } from "./runtime/operations/table.ts";
import { type CallOptions, Sandbox } from "./runtime/sandbox/sandbox.ts";
import { serve as runServer } from "./server/serve.ts";
import { isTool, readArguments } from "./server/tools.ts";

/** One repository's tools. Its graph stays warm between calls. */
export interface Tools extends AsyncDisposable {
  /**
   * Gives the JSON of the MCP tool of that name, without the server's cap on size, or throws a
   * `RippleError`. Aborting `signal` ends the call and its processes.
   */
  call<Answer>(
    tool: string,
    input?: Record<string, unknown>,
    options?: { signal?: AbortSignal },
  ): Promise<Answer>;
  /** Ends every Worker and process. `await using` does the same. */
  close(): Promise<void>;
}

/** What to serve. */
export interface ServeOptions {
  /** The repository. By default the checkout above the current folder, else the client's root. */
  readonly root?: string;
  /** The groups of tools to offer; all by default. */
  readonly tools?: readonly ("graph" | "edits" | "gate")[];
  /** Abort it to stop the server. */
  readonly signal?: AbortSignal;
}

/**
 * The tools of the repository at `root`, each in its sandbox and without the protocol. `env` stands
 * in for the process's environment.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * import { openTools } from "@ripple/mcp";
 *
 * const root = await Deno.makeTempDir();
 * await Deno.writeTextFile(`${root}/tax.py`, "def rate(): ...\ndef total(): rate()\n");
 * const tools = openTools(root, { RIPPLE_CACHE_DIR: `${root}/.cache` });
 * const answer = await tools.call<{ found: boolean }>("path", { source: "total", target: "rate" });
 * assert.equal(answer.found, true);
 * await assert.rejects(tools.call("gate_approve"), { code: "usage" });
 * await tools.close();
 * await Deno.remove(root, { recursive: true });
 * ```
 */
export function openTools(root: string, env?: Readonly<Record<string, string>>): Tools {
  const sandbox = new Sandbox(root, env);
  const close = () => sandbox.close();
  let lastOfGate: Promise<unknown> = Promise.resolve();
  return {
    async call<Answer>(
      tool: string,
      given?: Record<string, unknown>,
      { signal }: CallOptions = {},
    ) {
      const operation = operationNamed(tool);
      if (!isTool(operation)) {
        throw new RippleError("usage", `Cannot call "${tool}": it is no tool`);
      }
      const { worktree, ...input } = readArguments(operation, given);
      const call = () => sandbox.call<Answer>(tool, input, { worktree, signal, caller: "mcp" });
      if (!GROUPS.gate.includes(operation)) return await call();
      // A caller may send a plan and a question about it without waiting.
      const answer = lastOfGate.then(call);
      lastOfGate = answer.catch(() => {});
      return await answer;
    },
    close,
    [Symbol.asyncDispose]: close,
  };
}

/** Serves MCP on standard input and output, until the client hangs up. */
export function serve({ root, tools, signal }: ServeOptions = {}): Promise<void> {
  return runServer({ root, tools, signal });
}

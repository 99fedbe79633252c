/**
 * ripple's MCP server, and the sandbox in which it runs each operation. Both start Workers with
 * narrowed permissions, for which Deno needs `--unstable-worker-options`.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * import { Sandbox } from "@ripple/mcp";
 *
 * const root = await Deno.makeTempDir();
 * await Deno.writeTextFile(`${root}/tax.py`, "def rate(): ...\ndef total(): rate()\n");
 * const sandbox = new Sandbox(root, { RIPPLE_CACHE_DIR: `${root}/.cache` });
 * const { found } = await sandbox.call<{ found: boolean }>("path", { source: "total", target: "rate" });
 * assert.equal(found, true);
 * await sandbox.close();
 * await Deno.remove(root, { recursive: true });
 * ```
 * @module
 */

export type { Progress, Question, Reply } from "./operations/operation.ts";
export type { Listener } from "./sandbox/cell.ts";
export type { FileEdit } from "./sandbox/file_edits.ts";
export type { Environment } from "./sandbox/places.ts";
export type { Grants } from "./sandbox/profiles.ts";
export { type CallOptions, Sandbox } from "./sandbox/sandbox.ts";
export { serve, type ServeOptions } from "./server/serve.ts";

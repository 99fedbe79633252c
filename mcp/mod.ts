/**
 * ripple's MCP server, and its tools as functions. Both start Workers with narrowed permissions, for
 * which Deno needs `--unstable-worker-options`.
 * @module
 */

export { openTools, serve, type ServeOptions, type Tools } from "./library.ts";

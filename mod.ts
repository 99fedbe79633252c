/**
 * ripple as a library, in one import: the graph, the gate, and the sandbox and server.
 * @module
 */

export * from "@ripple/analysis";
export * from "@ripple/gate";
export * from "@ripple/mcp";

/**
 * ripple as a library, in one import: the graph, the policy, the tools and the server.
 * @module
 */

export * from "@ripple/analysis";
export * from "@ripple/gate";
export * from "@ripple/mcp";

/**
 * Git snapshots, test runs and the authorization gate. It starts no process itself: it asks a
 * `Launcher`, which `@ripple/mcp` provides.
 * @module
 */

export type { GitOptions, GitResult, Launcher, RunRequest, RunResult } from "./launcher.ts";

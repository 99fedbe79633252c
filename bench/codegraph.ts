/**
 * Runs codegraph, the peer that the benchmarks measure beside ripple, off the network and without
 * its daemon.
 * @module
 */

import { join } from "node:path";
import process from "node:process";
import { cachePath } from "./cache.ts";
import { npmInstall } from "./corpus.ts";
import { type Finished, run } from "./process.ts";

/** The release that is measured. */
export const CODEGRAPH = { name: "@colbymchenry/codegraph", version: "1.6.1" };

/** The environment to run it in. */
export const CODEGRAPH_ENV = {
  HOME: cachePath("codegraph-home"),
  DO_NOT_TRACK: "1",
  CODEGRAPH_TELEMETRY: "0",
  CODEGRAPH_NO_UPDATE_CHECK: "1",
  CODEGRAPH_NO_DOWNLOAD: "1",
  CODEGRAPH_NO_DAEMON: "1",
  CODEGRAPH_NO_INSTALL_REFRESH: "1",
};

/** The path of its executable for this platform, installed on first use. */
export async function codegraphProgram(): Promise<string> {
  await Deno.mkdir(CODEGRAPH_ENV.HOME, { recursive: true });
  const platformPackage = `${CODEGRAPH.name}-${process.platform}-${process.arch}`;
  return join(await npmInstall(CODEGRAPH), "node_modules", platformPackage, "bin", "codegraph");
}

/** Runs one command in a repository. It writes its index there, so hand it a copy. */
export async function codegraph(repository: string, args: readonly string[]): Promise<Finished> {
  return run([await codegraphProgram(), ...args], { cwd: repository, env: CODEGRAPH_ENV });
}

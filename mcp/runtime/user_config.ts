/**
 * The user's own `config.toml`, as the launcher reads it for each call.
 * @module
 */

import { realPath } from "@ripple/gate/internal/paths";
import type { ServerSetting } from "@ripple/gate/internal/servers";
import { type Environment, homeFolder, userFolders } from "./places.ts";

/** Its tables; none where there is no such file, which costs no parser. */
export async function readUserConfig(env: Environment): Promise<Readonly<Record<string, unknown>>> {
  const path = userFolders(env).configFile;
  if (!realPath(path)) return {};
  const { tables } = (await import("@ripple/gate/internal/config")).configFile(path);
  return tables.lsp ? (await servers()).withRealRepositories(tables, homeFolder(env)) : tables;
}

/** The language servers that it names, and whether each is always on in this repository. */
export async function userServers(env: Environment, root: string): Promise<ServerSetting[]> {
  const userConfig = await readUserConfig(env);
  return userConfig.lsp
    ? (await servers()).configuredServers({ root, userConfig, trusted: {} })
    : [];
}

/** Only the tables of the servers that may start unasked in this repository. */
export async function alwaysOnConfig(env: Environment, root: string): Promise<{ lsp: object }> {
  return (await servers()).onlyAlwaysOn(await readUserConfig(env), root);
}

function servers() {
  return import("@ripple/gate/internal/servers");
}

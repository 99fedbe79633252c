/**
 * A look at the vault that is quick enough for the hook before every edit.
 * @module
 */

import { join } from "node:path";
import { nameFor } from "../../workspace/state/store.ts";
import { POLICY_PATH } from "../policy/policy_path.ts";

/** The vault's copy of the last record that was written at each intent's path. */
export const KEPT = "intents.json";

/** Whether the work tree has a policy, or may have had a plan. */
export async function isGateInUse(stateFolder: string, root: string): Promise<boolean> {
  return mayExist(join(root, POLICY_PATH)) || await mayHoldIntent(stateFolder, root);
}

/**
 * False only where it is sure that no intent was ever saved in this work tree. It names the folder as
 * `Vault` does, but without loading `node:crypto`.
 */
export async function mayHoldIntent(stateFolder: string, root: string): Promise<boolean> {
  return mayExist(join(stateFolder, "gate", await nameFor(JSON.stringify(root)), KEPT));
}

function mayExist(path: string): boolean {
  try {
    Deno.statSync(path);
    return true;
  } catch (error) {
    return !(error instanceof Deno.errors.NotFound);
  }
}

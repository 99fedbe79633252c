/**
 * Remembers that the gate was open, so that the commit hooks need not work it out again. A *pass*
 * is a digest of all that the decision rested on. Any difference, or any doubt, means a new decision.
 * @module
 */

import type { FilePair } from "@ripple/analysis/internal";
import { attempt } from "@ripple/analysis/internal/error";
import type { Checkout } from "../../workspace/git/checkout.ts";
import { differences, versionKey, workSince } from "../../workspace/state/baseline.ts";
import { Store } from "../../workspace/state/store.ts";
import { digest, type Vault } from "../../workspace/state/vault.ts";
import type { IntentStart } from "../intent/start.ts";

/**
 * The pass for the work tree's content. `terms` are the decision's inputs besides the files. Files
 * that were edited before the plan count too, since the graph reads them.
 */
export async function passFor(
  checkout: Checkout,
  start: IntentStart,
  terms: unknown,
): Promise<string> {
  const { pairs } = await workSince(checkout, start);
  const all = await differences(checkout, start, "worktree");
  return digest([terms, start.commit, pairs.map(keyOf), all.map(keyOf)]);
}

/** Whether there is a change and the index holds just that, so that one verdict fits both. */
export async function isAllStaged(checkout: Checkout, start: IntentStart): Promise<boolean> {
  const { pairs } = await workSince(checkout, start);
  const staged = await differences(checkout, start, "index");
  const listed = (pairs: readonly FilePair[]) => pairs.map(keyOf).join("\0");
  return pairs.length > 0 && listed(staged) === listed(pairs) &&
    (await differences(checkout, "index", "worktree")).length === 0;
}

/** Without a pass, forgets the last one. */
export function keepPass(vault: Vault, pass: string | undefined): void {
  const store = new Store(vault.folder);
  store.remove(NAME);
  // A pass only saves time, so a state folder that cannot be written stops no decision.
  if (pass) attempt(() => store.write(NAME, vault.signed({ pass, at: Date.now() })));
}

export function isLastPass(vault: Vault, pass: string): boolean {
  const last = new Store(vault.folder).read<{ pass: string; at: number }>(NAME);
  return last?.pass === pass && vault.isAuthentic(last) &&
    Math.abs(Date.now() - last.at) < MAX_AGE_MS;
}

const NAME = "last-pass";
/** A pass does not cover a config file that git ignores, so it lasts only briefly. */
const MAX_AGE_MS = 10 * 60 * 1000;

function keyOf({ path, before, after }: FilePair): string {
  return `${path} ${versionKey(before)} ${versionKey(after)}`;
}

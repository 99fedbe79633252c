/**
 * The commands that an agent's host runs around its edits.
 * @module
 */

import type { Command } from "../command.ts";
import { HOOK_HOSTS } from "../hooks/hosts.ts";
import { runHook } from "../hooks/run_hook.ts";

export const commands: readonly Command[] = Object.entries(HOOK_HOSTS).map(([name, host]) => ({
  name: `hook ${name}`,
  summary: `Answer one of ${host.title}'s hook events, read from standard input`,
  description:
    `\`ripple setup ${name}\` registers it. It prints nothing when nothing broke, and always exits 0.`,
  examples: [`ripple hook ${name} < event.json`],
  neverFails: true,
  run: (_, cli) => runHook(host, cli),
}));

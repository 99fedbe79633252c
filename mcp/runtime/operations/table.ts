/**
 * The table of operations. Each file in it exports `operations`; a group is what `serve --tools`
 * turns on.
 * @module
 */

import { RippleError } from "@ripple/analysis/internal/error";
import { operations as check } from "./check.ts";
import { operations as edits } from "./edits.ts";
import { operations as files } from "./files.ts";
import { operations as gate } from "./gate.ts";
import { operations as gateCommands } from "./gate_commands.ts";
import { operations as graph } from "./graph.ts";
import { operations as review } from "./review.ts";
import { operations as served } from "./served.ts";
import { operations as tests } from "./tests.ts";
import type { Operation } from "./operation.ts";

/** A set of tools that can be offered by itself. */
export type Group = "graph" | "edits" | "gate";

/** Every operation, by group, in the order that clients list them. */
export const GROUPS: Readonly<Record<Group, readonly Operation[]>> = {
  graph: [...graph, ...check, ...tests],
  edits,
  gate,
};

/** What only commands call. */
const UNLISTED: readonly Operation[] = [...files, ...gateCommands, ...review, ...served];

/** Whether it gives the gate's verdict, or saves a plan. */
export function isOfTheGate(operation: Operation): boolean {
  return [...gate, ...gateCommands, ...review].includes(operation) ||
    operation.name === "hook_gate";
}

/** The operation of that name. */
export function operationNamed(name: string): Operation {
  const all = [...Object.values(GROUPS).flat(), ...UNLISTED];
  const found = all.find((operation) => operation.name === name);
  if (!found) throw new RippleError("usage", `Cannot run "${name}": there is no such operation`);
  return found;
}

/**
 * Celery keeps each task in a table, and importing a task does not run it. Code that names the
 * function is linked like any other. These are the ways to take a task out of the table.
 * @module
 */

import { lastName } from "../../collect/children.ts";
import type { CallExpr, MemberExpr } from "../../collect/facts.ts";
import type { SourceFile } from "../../resolve/source_file.ts";
import type { FileLinker } from "./file_linker.ts";
import type { Node } from "./web.ts";

/**
 * What a test must reach to run a task without naming its function. Undefined for any other
 * decorator, and for a task with a name of its own, which data or a setting may hold.
 */
export function sendersOfTask(
  { file: { exprs }, targets, builder: { nodes } }: FileLinker,
  decorator: CallExpr,
): Node[] | undefined {
  const made = exprs[decorator.callee];
  const head = made.kind === "call" ? made.callee : decorator.callee;
  const mayBeNamed = made.kind === "call" &&
    made.arguments.some(({ name }) => !name || name === "name");
  if (targets.externalNameOf(head) !== "celery.shared_task" || mayBeNamed) return undefined;
  return [nodes.sendsTasks, nodes.spawns];
}

/** Whether it is a member by which Celery's application gives a task, as `celery_app.tasks` is. */
export function findsTask({ exprs }: SourceFile, { name, object }: MemberExpr): boolean {
  return name === "send_task" ||
    (/^(signature|tasks)$/.test(name) && /app$|celery/i.test(lastName(exprs, object) ?? ""));
}

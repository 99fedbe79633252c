/**
 * Tells an edit inside `app.get("/a", (request) => …)` from one of the code around it. A handler
 * without a name is no unit of its own, and that code runs for every test that has the application.
 * @module
 */

import type { UnitChange } from "../change/model.ts";
import { areSameTokens, type Token } from "../change/tokens.ts";
import type { Definition } from "../resolve/source_file.ts";
import type { WebBuilder } from "./web/builder.ts";

/** The handlers in which a unit changed. Undefined where anything else of it did. */
export function changedHandlers(
  builder: WebBuilder,
  { after, bodies }: UnitChange,
): Definition[] | undefined {
  if (!after || !bodies) return undefined;
  const linker = builder.linkerOf(builder.graph.program.file(after.path));
  const handlers = new Map(
    linker.file.definitions.filter((one) => builder.requests.isInline(linker, one))
      .map((one) => [one.fact.start, one]),
  );
  const changed: Definition[] = [];
  const { before: old, after: now } = bodies;
  let [was, at] = [0, 0];
  while (was < old.length && at < now.length) {
    const handler = handlers.get(now[at].start);
    const isHandler = now[at].role === "open" && now[at].end === handler?.fact.end;
    const [had, has] = isHandler ? [groupAt(old, was), groupAt(now, at)] : [[old[was]], [now[at]]];
    if (!areSameTokens([had[0]], [has[0]])) return undefined;
    if (!areSameTokens(had, has)) changed.push(handler!);
    was += had.length;
    at += has.length;
  }
  return was === old.length && at === now.length && changed.length > 0 ? changed : undefined;
}

/** From an opening token to the one that closes it. */
function groupAt(tokens: readonly Token[], start: number): readonly Token[] {
  let [end, depth] = [start, 0];
  do depth += DEPTH[tokens[end++].role] ?? 0; while (depth > 0 && end < tokens.length);
  return tokens.slice(start, end);
}

const DEPTH: Partial<Record<Token["role"], number>> = { open: 1, close: -1 };

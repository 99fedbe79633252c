/**
 * What FastAPI and Starlette run when the application starts and stops. A test client starts it
 * only as a context manager, so a plain request runs none of that code.
 * https://www.starlette.io/lifespan/#running-lifespan-in-tests
 * @module
 */

import { lastName } from "../../collect/children.ts";
import type { CallExpr, ExprId } from "../../collect/facts.ts";
import type { Definition } from "../../resolve/source_file.ts";
import type { WebBuilder } from "./builder.ts";
import type { FileLinker } from "./file_linker.ts";
import type { Node } from "./web.ts";

/** Whether the expression is handed to an application as in `FastAPI(lifespan=start)`. */
export function isLifespan({ layout, targets }: FileLinker, id: ExprId): boolean {
  const call = layout.callGiven(id);
  const isGiven = ({ name, value }: CallExpr["arguments"][number]) =>
    KEYWORD.test(name) && (value === id || value === layout.parentIdOf(id));
  return call !== undefined && call.arguments.some(isGiven) &&
    /^(fastapi|starlette)\./.test(targets.externalNameOf(call.callee) ?? "");
}

/** Whether it has the decorator `@app.on_event("startup")` or its twin. */
export function handlesStart({ file: { exprs }, fact }: Definition): boolean {
  return fact.decorators.some((id) => {
    const made = exprs[(exprs[id] as CallExpr).callee];
    if (made.kind !== "call" || lastName(exprs, made.callee) !== "on_event") return false;
    const event = exprs[made.arguments[0]?.value];
    return event?.kind === "string" && /^(startup|shutdown)$/.test(event.text);
  });
}

/** Stands for some code in its application, which a test runs only if it starts that. */
export function onStart(builder: WebBuilder, code: Node): Node {
  const { web, spawns } = builder.nodes;
  const waiting = web.node();
  for (const when of [starts(builder), spawns]) web.link(waiting, code, { when });
  return waiting;
}

/** Links the code of a file that may start an application. */
export function linkStarts(builder: WebBuilder, linker: FileLinker): void {
  const { file, targets } = linker;
  const isTestSide = builder.isTestSide(file.path);
  file.exprs.forEach((expr, id) => {
    const mayStart = expr.kind === "operator"
      ? /^__a?enter__$/.test(expr.method) && mayBeClient(linker, expr.left, isTestSide)
      : (expr.kind === "name" || expr.kind === "member") &&
        (STARTER.test(expr.name) || (isTestSide && SERVER.test(targets.externalNameOf(id) ?? "")));
    if (mayStart) linker.reachFrom(id, starts(builder));
  });
}

function starts({ nodes }: WebBuilder): Node {
  return nodes.web.named("the start of the application");
}

/** In a test, anything may be one that is not known to be something else. */
function mayBeClient({ file, targets }: FileLinker, id: ExprId, isTestSide: boolean): boolean {
  const expr = file.exprs[id];
  const head = expr.kind === "call" ? expr.callee : id;
  const name = lastName(file.exprs, head) ?? "";
  if (/testclient|lifespan/i.test(`${name} ${targets.externalNameOf(head)}`)) return true;
  if (!isTestSide || name === "open") return false;
  if (targets.externalNameOf(head) !== undefined) return /client/i.test(name);
  // A generator's own `with` counts where it stands.
  const called = targets.definitionsOf(head);
  return called.length === 0 || called.some(({ fact }) => fact.yields.length === 0);
}

const KEYWORD = /^(lifespan|on_startup|on_shutdown)$/;
const STARTER = /^(lifespan_context|LifespanManager|startup|enter_(async_)?context|__a?enter__)$/;
const SERVER = /^(uvicorn|hypercorn|daphne|granian|mangum|asgi_lifespan|schemathesis)\b/;

/**
 * How a Python test may come to a handler though none of its requests was read. Many tests hold the
 * application only for its database, and do none of these things.
 * @module
 */

import { lastName } from "../../collect/children.ts";
import type { CallExpr, Expr, ExprId } from "../../collect/facts.ts";
import type { FileLinker } from "./file_linker.ts";

export const CLIENT = /(client|^app|^api|^agent|^browser|^server)$/i;
export const CLIENT_METHOD =
  /^(a?(get|post|put|patch|delete|head|options)|trace|request|generic|open|stream|send|inject|fetch|websocket_connect|openapi)$/;

/** Whether an expression of test code may run a handler. */
export function mayRunHandlers(linker: FileLinker, id: ExprId): boolean {
  const expr = linker.file.exprs[id];
  if (expr.kind === "call") return mayAsk(linker, expr) || handsOnClient(linker, expr);
  return (expr.kind === "member" || expr.kind === "name") && WAYS_IN.test(expr.name);
}

/** `it.get(url)`, whatever `it` is. `row.get("name")` and `session.get(User, 1)` ask for no URL. */
function mayAsk({ file: { exprs }, targets }: FileLinker, call: CallExpr): boolean {
  const callee = exprs[call.callee];
  if (callee.kind !== "member" || !CLIENT_METHOD.test(callee.name)) return false;
  const first = exprs[call.arguments[0]?.value];
  const isKey = callee.name === "get" && first?.kind === "string" && !first.partial &&
    !first.text.includes("/");
  return first !== undefined && !isKey && !targets.isLiteral(callee.object) &&
    !STORES.test(lastName(exprs, callee.object) ?? "");
}

/**
 * A narrower `mayAsk`, for tests that otherwise reach no route: the receiver is named like a client,
 * as in `self.client_class().post(…)`, or the argument like a URL, as in `as_user(u).get(url)`.
 */
export function seemsToAsk({ file: { exprs }, targets }: FileLinker, call: CallExpr): boolean {
  const callee = exprs[call.callee];
  if (callee.kind !== "member" || !VERB.test(callee.name) || call.arguments.length === 0) {
    return false;
  }
  const [holder, given] = [callee.object, call.arguments[0].value].map((id) => wordAt(exprs, id));
  if (NO_CLIENT.test(holder) || targets.externalNameOf(callee.object)) return false;
  return /client/i.test(holder) || /url$|^path$|endpoint$|^reverse/i.test(given);
}

/** `agent`, or `request(app)`. */
export function looksLikeClient(exprs: readonly Expr[], id: ExprId): boolean {
  const name = wordAt(exprs, id);
  return CLIENT.test(name) || /^(req|request|supertest)$/.test(name);
}

/** The last name of an expression, or of what it calls. */
function wordAt(exprs: readonly Expr[], id: ExprId): string {
  const expr = exprs[id];
  return lastName(exprs, expr?.kind === "call" ? expr.callee : id) ?? "";
}

const VERB = /^a?(get|post|put|patch|delete|head|options)$/;
const NO_CLIENT = /factory$|mock|^(rf|self|objects|cache)$/i;

/** The application or its client is called, or goes to code that may request anything. */
function handsOnClient({ file: { exprs } }: FileLinker, call: CallExpr): boolean {
  const isClient = (id: ExprId) =>
    exprs[id]?.kind !== "call" && /client$|^app(lication)?$/i.test(lastName(exprs, id) ?? "");
  const callee = lastName(exprs, call.callee) ?? "";
  if (/Client$|Transport$|^(test_client|init_app|setattr)$/.test(callee)) return false;
  return isClient(call.callee) || call.arguments.some(({ value }) => isClient(value));
}

const STORES = /^(session|query|objects|environ|config|cache)$/;

/** An application's table of routes, its own ways to serve a request, and real servers. */
const WAYS_IN = new RegExp(
  "^(routes?|router|url_map|view_functions|[aw]sgi_app|(full_)?dispatch_request|openapi|" +
    "preprocess_request|process_response|handle_(user_|http_)?exception|run|urlopen|live_server)$",
);

/**
 * A file's errors, as a language server sees them now. A server's silence is never read as "none":
 * it is asked where it can be, and else made to speak by opening the file afresh.
 * @module
 */

import { setTimeout as delay } from "node:timers/promises";
import type { LanguageServer } from "./client.ts";
import type { Diagnostic } from "./protocol.ts";

/** The errors in this text of a file, without warnings and hints. It waits until `signal`. */
export async function errorsIn(
  server: LanguageServer,
  path: string,
  text: string,
  signal: AbortSignal,
): Promise<Diagnostic[]> {
  signal.throwIfAborted();
  const { diagnosticProvider, executeCommandProvider } = server.capabilities;
  const ask = diagnosticProvider
    ? pulled
    : executeCommandProvider?.commands?.includes(TSSERVER_REQUEST)
    ? fromTsserver
    : pushed;
  if (ask === pushed) server.sync(path, undefined);
  server.sync(path, text);
  return (await ask(server, path, signal)).filter(({ severity }) => (severity ?? ERROR) === ERROR);
}

const ERROR = 1;
const POLL_MS = 5;
/** Without a version, the last word on a closed file looks like the first on the opened one. */
const QUIET_MS = 300;
const TSSERVER_REQUEST = "typescript.tsserverRequest";

async function pulled(server: LanguageServer, path: string): Promise<readonly Diagnostic[]> {
  const report = await server.request<{ items?: Diagnostic[] }>("textDocument/diagnostic", {
    textDocument: { uri: server.uriOf(path) },
  });
  if (report?.items) return report.items;
  throw server.error("language_server", `it gave no diagnostics for ${path}`);
}

async function pushed(
  server: LanguageServer,
  path: string,
  signal: AbortSignal,
): Promise<readonly Diagnostic[]> {
  for (;; await delay(POLL_MS)) {
    const last = server.published.get(path);
    const isCurrent = server.namesVersions
      ? last?.version === server.versionOf(path)
      : last && Date.now() - last.time >= QUIET_MS;
    if (last && isCurrent) return last.diagnostics;
    await server.settled(signal);
  }
}

interface TsserverDiagnostic {
  readonly start: { readonly line: number; readonly offset: number };
  readonly text: string;
  readonly code?: number;
  readonly category: string;
}

/** typescript-language-server publishes syntax errors first, and never says that it has finished. */
async function fromTsserver(server: LanguageServer, path: string): Promise<readonly Diagnostic[]> {
  const found: TsserverDiagnostic[] = [];
  for (const command of ["syntacticDiagnosticsSync", "semanticDiagnosticsSync"]) {
    const reply = await server.request<{ body?: TsserverDiagnostic[] }>(
      "workspace/executeCommand",
      { command: TSSERVER_REQUEST, arguments: [command, { file: server.uriOf(path) }] },
    );
    if (!reply?.body) throw server.error("language_server", `it gave no diagnostics for ${path}`);
    found.push(...reply.body);
  }
  return found.filter(({ category }) => category === "error").map(({ start, text, code }) => {
    const position = { line: start.line - 1, character: start.offset - 1 };
    return { range: { start: position, end: position }, code, message: text };
  });
}

/**
 * What language servers say of an edit, for the hooks: who uses the symbols that it touched, and
 * which errors it added to those files.
 *
 * The server is shown the edited files as they were, and then as they are. So the edit may have been
 * made by any tool, and the answer does not depend on what the server was asked before.
 * @module
 */

import { overlay, RippleError, type Snapshot } from "@ripple/analysis";
import { languageOf } from "@ripple/analysis/internal/files";
import { excerptOf } from "@ripple/analysis/internal/query";
import type { Repository } from "@ripple/analysis/internal/repository";
import { addedErrors, type PlacedError } from "../../check/types/added_errors.ts";
import { type LanguageServer, textOf } from "../../workspace/lsp/client.ts";
import { errorsIn } from "../../workspace/lsp/diagnostics.ts";
import { linesIn, type Use, usesOf } from "../../workspace/lsp/references.ts";
import {
  configuredServers,
  inTurn,
  type ServerChoice,
  serverOf,
  type ServerSetting,
  serves,
} from "../../workspace/lsp/servers.ts";
import { type DocumentSymbol, isBlock, symbolsIn } from "../../workspace/lsp/symbols.ts";
import { isCodeOf, isHeader } from "./find.ts";
import type { ServerFindings, ServerQuestion, TouchedSymbol } from "./findings.ts";

type Context = ServerChoice & { readonly repository: Repository; readonly signal: AbortSignal };

/** What each server that is always on here finds by the deadline. */
export async function reviewEdit(
  question: ServerQuestion,
  context: Context,
): Promise<{ findings: ServerFindings[] }> {
  const settings = alwaysOn(context);
  const settingOf = (path: string) => settings.find((setting) => serves(setting, path));
  const reviews = [...Map.groupBy(question.files, ({ path }) => settingOf(path))].flatMap((
    [setting, files],
  ) => setting ? new EditReview(setting, { ...question, files }) : []);
  const late = AbortSignal.timeout(Math.max(0, question.deadline - Date.now()));
  const signal = AbortSignal.any([late, context.signal]);
  await inTurn(signal, () => Promise.all(reviews.map((review) => review.run(context, signal))))
    .catch((error) => {
      if (!signal.aborted) throw error;
    });
  return { findings: reviews.map((review) => review.findings()) };
}

/** Has each server that is always on here read the repository, ahead of the first edit. */
export async function startServers(context: Context): Promise<{ started: string[] }> {
  const snapshot = context.repository.files();
  const started: string[] = [];
  for (const setting of alwaysOn(context)) {
    const paths = snapshot.list().paths.filter((path) => serves(setting, path));
    // A file in the middle is more likely a part of the main project than the first.
    const path = paths[paths.length >> 1];
    if (!path) continue;
    try {
      const server = await serverOf(context, setting);
      await inTurn(context.signal, () => Promise.resolve(server.show(snapshot, path)));
      await server.ready(context.signal);
      started.push(setting.name);
    } catch (error) {
      // The first hook or question that needs this server reports the cause.
      if (!(error instanceof RippleError)) throw error;
    }
  }
  return { started };
}

function alwaysOn(context: Context): ServerSetting[] {
  return configuredServers(context).filter(({ isAlwaysOn }) => isAlwaysOn);
}

const MOST_SYMBOLS = 20;
const MOST_FILES = 20;
const MOST_SPELLING = 5;

interface Touch extends Omit<TouchedSymbol, "uses"> {
  readonly file: string;
  readonly symbol: DocumentSymbol;
}

/** One server's work. Whenever it is cut short, it can say what it has and what it lacks. */
class EditReview {
  readonly #touched: TouchedSymbol[] = [];
  readonly #errors: PlacedError[] = [];
  readonly #checked: string[] = [];
  /** Undefined until the references are known. */
  #files: string[] | undefined;
  #unaskedSymbols = 0;
  #failure: string | undefined;

  constructor(private readonly setting: ServerSetting, private readonly question: ServerQuestion) {}

  findings(): ServerFindings {
    return {
      server: this.setting.name,
      touched: [...this.#touched],
      errors: [...this.#errors],
      checked: [...this.#checked],
      unchecked: this.#files?.filter((file) => !this.#checked.includes(file)),
      unaskedSymbols: this.#unaskedSymbols,
      failure: this.#failure,
    };
  }

  async run(context: Context, signal: AbortSignal): Promise<void> {
    try {
      const server = await serverOf(context, this.setting);
      await this.#review(server, context.repository, signal);
    } catch (error) {
      if (error instanceof RippleError) this.#failure = error.message;
      else if (!signal.aborted) throw error;
    }
  }

  async #review(
    server: LanguageServer,
    repository: Repository,
    signal: AbortSignal,
  ): Promise<void> {
    const disk = repository.files();
    const edited = this.question.files.map(({ path }) => path);
    const [before, after] = (["before", "after"] as const).map((side) =>
      overlay(
        disk,
        new Map(this.question.files.map(({ path, [side]: content }) => [
          path,
          typeof content === "string" ? Uint8Array.fromBase64(content) : undefined,
        ])),
      )
    );
    server.show(disk, edited[0]);
    const has = await symbolsOf(server, after, edited, signal);
    await server.settled(signal);
    const touches = touchesOf(await symbolsOf(server, before, edited, signal), has);
    const users = await this.#findUsers(server, touches, { before, after }, signal);
    const files = [...new Set([...users, ...this.question.users, ...edited])]
      .filter((file) => serves(this.setting, file) && after.read(file));
    this.#files = files;
    const spelling = await this.#filesSpellingUnused(repository, touches);

    const had = new Map<string, PlacedError[]>();
    // Half of the time goes to the state before, so that a slow server finishes some files.
    const halfway = (Date.now() + this.question.deadline) / 2;
    for (const file of [...new Set([...files, ...spelling])].slice(0, MOST_FILES)) {
      if (had.size > 0 && Date.now() > halfway) break;
      had.set(file, await placedErrors(server, before, file, signal));
    }
    for (const path of edited) server.sync(path, textOf(after, path));
    const isBlind = !seesUnsavedImports(server);
    const names = touches.map(({ symbol }) => symbol.bareName);
    const isOld = ({ source }: PlacedError) => !isBlind || !names.some((it) => source.includes(it));
    for (const [file, old] of had) {
      const now = await placedErrors(server, after, file, signal);
      this.#errors.push(...addedErrors(old.filter(isOld), now));
      this.#checked.push(file);
    }
  }

  /**
   * An index that was made after the edit has lost the uses that the edit broke. So where a server
   * knows of none in another file, the first few files that spell the name are checked as well.
   */
  async #filesSpellingUnused(repository: Repository, touches: readonly Touch[]): Promise<string[]> {
    const unused = touches.filter(({ file }, index) =>
      !languageOf(file) && this.#touched[index]?.uses.every((use) => use.file === file)
    );
    if (unused.length === 0) return [];
    const graph = await repository.graph();
    const places = unused.flatMap(({ symbol }) => graph.occurrencesOf(symbol.bareName));
    const files = new Set(
      places.filter((it) => isCodeOf(this.setting, it)).map(({ path }) => path),
    );
    return [...files.difference(new Set(this.#files))].slice(0, MOST_SPELLING);
  }

  /** The server has to be in the state before the edit, since no server knows a name that is gone. */
  async #findUsers(
    server: LanguageServer,
    touches: readonly Touch[],
    { before, after }: Record<"before" | "after", Snapshot>,
    signal: AbortSignal,
  ): Promise<string[]> {
    const [linesBefore, linesAfter] = [linesIn(before), linesIn(after)];
    this.#unaskedSymbols = Math.max(0, touches.length - MOST_SYMBOLS);
    const users = [];
    for (const { file, symbol, ...touch } of touches.slice(0, MOST_SYMBOLS)) {
      await server.settled(signal);
      const uses = await usesOf(server, linesBefore, { ...symbol, file });
      // The definition of what a header declares is no use of it, and must fit it all the same.
      const declared = isHeader(file)
        ? await usesOf(server, linesBefore, { ...symbol, file }, { includeDeclaration: true })
        : [];
      users.push(...[...uses, ...declared].map(({ file }) => file).sort());
      const lines = new Map(
        uses.flatMap((use) => movedTo(use, linesBefore(use.file), linesAfter(use.file)) ?? [])
          .map(({ file, line, text, column }) => [
            `${file}:${String(line).padStart(9)}`,
            { file, line, code: excerptOf(text, column) },
          ]),
      );
      this.#touched.push({
        ...touch,
        uses: [...lines.keys()].sort().map((key) => lines.get(key)!),
      });
    }
    return users;
  }
}

/** Shows the server these files in one state. One that is absent there has no symbols. */
async function symbolsOf(
  server: LanguageServer,
  state: Snapshot,
  paths: readonly string[],
  signal: AbortSignal,
): Promise<Map<string, DocumentSymbol[]>> {
  const symbols = new Map<string, DocumentSymbol[]>();
  for (const path of paths) {
    signal.throwIfAborted();
    const text = textOf(state, path);
    const all = text === undefined ? [] : await symbolsIn(server, path, text);
    symbols.set(path, all.filter((symbol) => !isBlock(symbol)));
  }
  return symbols;
}

/** What is gone comes first, since its uses are the likeliest to be broken. */
function touchesOf(
  had: ReadonlyMap<string, DocumentSymbol[]>,
  has: ReadonlyMap<string, DocumentSymbol[]>,
): Touch[] {
  const now = Map.groupBy([...has.values()].flat(), ({ plainName }) => plainName);
  const touches = [...had].flatMap(([file, symbols]) =>
    symbols.flatMap((symbol): Touch | [] => {
      const alike = now.get(symbol.plainName) ?? [];
      const here = alike.filter((other) => has.get(file)!.includes(other));
      if (here.some(({ ownShape }) => ownShape === symbol.ownShape)) return [];
      const change = here.length > 0 ? "changed" : alike.length > 0 ? "moved" : "gone";
      return { file, symbol, id: `${file}::${symbol.plainName}`, change };
    })
  );
  return touches.sort((a, b) => Number(a.change === "changed") - Number(b.change === "changed"));
}

/** Where a line stands after the edit. Undefined where the edit changed it. */
function movedTo(use: Use, before: readonly string[], after: readonly string[]): Use | undefined {
  const numbersOf = (lines: readonly string[]) =>
    lines.flatMap((text, index) => text === use.text ? index + 1 : []);
  const line = numbersOf(after)[numbersOf(before).indexOf(use.line)];
  return line === undefined ? undefined : { ...use, line };
}

async function placedErrors(
  server: LanguageServer,
  state: Snapshot,
  file: string,
  signal: AbortSignal,
): Promise<PlacedError[]> {
  const text = textOf(state, file);
  if (text === undefined) return [];
  const lines = text.split("\n");
  return (await errorsIn(server, file, text, signal)).map((
    { range: { start }, code, message },
  ) => ({
    file,
    line: start.line + 1,
    code: String(code ?? ""),
    message: message.split("\n")[0],
    source: excerptOf(lines[start.line] ?? "", start.character),
  }));
}

/**
 * By default clangd reads headers from the disk, so it finds the edit's errors in the state before
 * too. There an error on a line that names a touched symbol counts as new.
 */
function seesUnsavedImports({ product, setting }: LanguageServer): boolean {
  return product !== "clangd" || setting.command.includes("--use-dirty-headers");
}

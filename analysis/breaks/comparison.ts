/**
 * The graphs on both sides of a change, and the way from a symbol or a place in one to its
 * counterpart in the other.
 * @module
 */

import { countWhile } from "../base/order.ts";
import type { Change, FileChange, Unit, UnitChange } from "../change/model.ts";
import { type Expr, type ExprId, Flag, NONE, type Place } from "../collect/facts.ts";
import { Source } from "../collect/syntax.ts";
import { edgeTo } from "../graph/edges.ts";
import { lastName } from "../collect/children.ts";
import { callsNamed } from "../resolve/written_calls.ts";
import type { Graph } from "../graph/graph.ts";
import type { CodeSymbol, Edge, Mention } from "../graph/model.ts";
import type { Meanings } from "../graph/meanings.ts";
import { spellingsOfName } from "../graph/uses/spellings.ts";
import { append, memo } from "../base/maps.ts";
import type { Definition, SourceFile } from "../resolve/source_file.ts";

/** An expression that stands somewhere. */
export interface PlacedExpr {
  readonly file: SourceFile;
  readonly id: ExprId;
  readonly expr: Extract<Expr, Place>;
}

/** A file that has no symbols, such as a template. Its id is its path. */
export interface TextFile {
  readonly kind: "file";
  readonly id: string;
  readonly path: string;
}

/** A symbol's change. `before` is absent where it was added, `after` where it was removed. */
export interface SymbolChange extends Pick<UnitChange, "status" | "aspects" | "tokens"> {
  readonly before: CodeSymbol | undefined;
  readonly after: CodeSymbol | undefined;
}

/** One graph, with what both sides are asked. */
export class Side {
  readonly meanings: Meanings;
  /** What `isOnlyOfItsName` has answered. */
  readonly loneMembers: Map<CodeSymbol, boolean> = new Map();
  readonly #lines = new Map<string, string[]>();
  readonly #lineStarts = new Map<string, number[]>();
  readonly #linesByCode = new Map<string, Map<string, number[]>>();
  readonly #sources = new Map<string, Source>();
  readonly #texts = new Map<string, string>();
  readonly #names = new Map<string, Map<string, CodeSymbol>>();
  readonly #namesakes = new Map<string, readonly CodeSymbol[]>();
  readonly #places = new Map<SourceFile, Map<string, PlacedExpr[]>>();
  readonly #byOwner = new Map<readonly PlacedExpr[], Map<CodeSymbol, PlacedExpr[]>>();
  readonly #calls = new Map<SourceFile, Map<Definition, PlacedExpr[]>>();

  constructor(readonly graph: Graph) {
    this.meanings = graph.meanings;
  }

  file(path: string): SourceFile | undefined {
    return this.graph.index.isIndexed(path) ? this.graph.program.file(path) : undefined;
  }

  text(path: string): string {
    return memo(this.#texts, path, () => this.graph.index.text(path) ?? "");
  }

  lines(path: string): readonly string[] {
    return memo(this.#lines, path, () => this.text(path).split("\n"));
  }

  /** A line's text, trimmed. */
  code(path: string, line: number): string {
    return this.lines(path)[line - 1]?.trim() ?? "";
  }

  /** The offset at which a line's trimmed text starts. */
  codeStart(path: string, line: number): number {
    const lines = this.lines(path);
    const starts = memo(this.#lineStarts, path, () => {
      let end = 0;
      return lines.map(({ length }) => (end += length + 1) - length - 1);
    });
    return starts[line - 1] + Math.max(0, lines[line - 1].search(/\S/));
  }

  /** The numbers of the lines whose trimmed text is `code`. */
  linesReading(path: string, code: string): readonly number[] {
    const byCode = () =>
      Map.groupBy(this.lines(path).map((_, index) => index + 1), (line) => this.code(path, line));
    return memo(this.#linesByCode, path, byCode).get(code) ?? [];
  }

  lineAt(path: string, offset: number): number {
    return memo(this.#sources, path, () => new Source(this.text(path))).lineAt(offset);
  }

  symbol(path: string, qualifiedName: string): CodeSymbol | undefined {
    if (!this.graph.index.isIndexed(path)) return undefined;
    const byName = () =>
      new Map(
        [...this.graph.inlineMembersIn(path), ...this.graph.symbolsIn(path)].map((
          symbol,
        ) => [symbol.qualifiedName, symbol]),
      );
    return memo(this.#names, path, byName).get(qualifiedName);
  }

  /** Rules ask this once for each place that has the name. */
  symbolsNamed(name: string): readonly CodeSymbol[] {
    return memo(this.#namesakes, name, () => this.graph.symbolsNamed(name));
  }

  symbolOf({ file, id }: Definition): CodeSymbol {
    return this.graph.symbolAt(file.path, id);
  }

  definitionOf(symbol: CodeSymbol): Definition {
    return this.graph.definitionOf(symbol);
  }

  /** The edges into a symbol. For a class, also those to its constructor. */
  edgesTo(symbol: CodeSymbol): readonly Edge[] {
    return affordableCalls(this.graph, symbol);
  }

  /** The places that name a symbol, whether they call it or not. */
  placesNaming(symbol: CodeSymbol): PlacedExpr[] {
    return this.graph.usesOf(symbol).spellings
      .filter(([file, id]) => this.meanings.referents(file, id).includes(symbol))
      .map(([file, id]) => placedExpr(file, id)!);
  }

  /** The places that spell a name in `peer`'s language, whatever they mean. */
  placesSpelling(name: string, peer: SourceFile): PlacedExpr[] {
    return spellingsOfName(this.graph.program, name, peer)
      .map(([file, id]) => placedExpr(file, id)!);
  }

  /** The symbol whose code holds a place. */
  owner({ file, expr }: PlacedExpr): CodeSymbol {
    return this.graph.symbolAt(file.path, expr.owner);
  }

  /** The innermost symbol around an offset, or the file where the graph does not read it. */
  holderAt(path: string, at: number): CodeSymbol | TextFile {
    const file = this.file(path);
    if (!file) return { kind: "file", id: path, path };
    const holder = file.definitions.findLast(({ fact }) => fact.start <= at && at < fact.end);
    return this.symbolOf((holder ?? file.module).codeOwner);
  }

  /** The places of a file that are written like this one, in source order. */
  spelledAs(file: SourceFile, place: PlacedExpr): readonly PlacedExpr[] {
    return this.#spelled(file, spelling(place.file, place.id));
  }

  /** The bare uses of a name within the text of a definition's body. */
  namesInBody({ file, fact }: Definition, name: string): readonly PlacedExpr[] {
    const all = this.#spelled(file, name);
    const countBefore = (offset: number) => countWhile(all, ({ expr }) => expr.at < offset);
    return all.slice(countBefore(fact.bodyStart), countBefore(fact.end));
  }

  #spelled(file: SourceFile, written: string): readonly PlacedExpr[] {
    const places = memo(this.#places, file, () => {
      const bySpelling = new Map<string, PlacedExpr[]>();
      file.exprs.forEach((expr, id) => {
        if ("at" in expr) append(bySpelling, spelling(file, id), { file, id, expr });
      });
      for (const list of bySpelling.values()) list.sort((a, b) => a.expr.at - b.expr.at);
      return bySpelling;
    });
    return places.get(written) ?? [];
  }

  /** The same, in one symbol's own code. */
  spelledIn(owner: CodeSymbol, place: PlacedExpr): readonly PlacedExpr[] {
    const file = this.file(owner.path);
    const alike = file ? this.spelledAs(file, place) : [];
    if (alike.length === 0) return alike;
    const byOwner = () => Map.groupBy(alike, (other) => this.owner(other));
    return memo(this.#byOwner, alike, byOwner).get(owner) ?? [];
  }

  /** The calls in a symbol's own code. */
  callsIn(symbol: Definition): readonly PlacedExpr[] {
    const { file } = symbol;
    const bySymbol = () =>
      Map.groupBy(
        file.exprs.flatMap((expr, id) => expr.kind === "call" ? { file, id, expr } : []),
        ({ expr }) => file.definitions[expr.owner].symbol,
      );
    return memo(this.#calls, file, bySymbol).get(symbol) ?? [];
  }
}

export class Comparison {
  readonly before: Side;
  readonly after: Side;
  readonly symbols: SymbolChange[] = [];
  readonly #files = new Map<string, FileChange>();
  readonly #byOldPath = new Map<string, FileChange>();
  readonly #byBefore = new Map<CodeSymbol, SymbolChange>();
  readonly #byAfter = new Map<CodeSymbol, SymbolChange>();

  /** Each graph answers at its own effort. */
  constructor(before: Graph, after: Graph, readonly change: Change) {
    this.before = new Side(before);
    this.after = new Side(after);
    for (const file of change.files) {
      this.#files.set(file.path, file);
      this.#byOldPath.set(file.oldPath, file);
    }
    const symbolOf = (side: Side, unit: Unit | undefined) =>
      unit && unit.definition !== NONE ? side.symbol(unit.path, unit.name) : undefined;
    const units = change.files.flatMap(({ units }) => units);
    for (const unit of new Set([...units, ...change.files.flatMap(({ members }) => members)])) {
      const [before, after] = [
        symbolOf(this.before, unit.before),
        symbolOf(this.after, unit.after),
      ];
      // A class's field was renamed, and a `self.x = …` that is left now defines the old name.
      if (before && this.#byBefore.has(before)) continue;
      const symbol = before ?? after;
      // What a mock defines stands in for another module's symbols, and has no users of its own.
      if (symbol && !(symbol.fact.flags & Flag.mock)) this.#add({ ...unit, before, after });
    }
  }

  #add(entry: SymbolChange): void {
    this.symbols.push(entry);
    if (entry.before) this.#byBefore.set(entry.before, entry);
    if (entry.after) this.#byAfter.set(entry.after, entry);
  }

  /** What a symbol of the old graph is now. */
  successor(symbol: CodeSymbol): CodeSymbol | undefined {
    const entry = this.#byBefore.get(symbol);
    return entry ? entry.after : this.after.symbol(symbol.path, symbol.qualifiedName);
  }

  /** What a symbol of the new graph was. */
  predecessor(symbol: CodeSymbol): CodeSymbol | undefined {
    const entry = this.#byAfter.get(symbol);
    return entry ? entry.before : this.before.symbol(symbol.path, symbol.qualifiedName);
  }

  /**
   * Whether an override of the old graph was renamed as its base was. The base then answers for the
   * places that may mean either, so that a thousand overrides do not each look at all of them.
   */
  followsItsBase(old: CodeSymbol): boolean {
    const name = old.kind === "method" ? this.successor(old)?.name : undefined;
    return name !== undefined && name !== old.name &&
      this.before.graph.overriddenBy(old).some((base) => this.successor(base)?.name === name);
  }

  /** Whether a removed method handed all that it took to its base's, which now gets the calls. */
  leavesItsBase(old: CodeSymbol): boolean {
    if (old.kind !== "method" || this.successor(old) || !this.successor(old.parent!)) return false;
    const bases = this.before.graph.overriddenBy(old);
    if (bases.some((base) => this.successor(base)?.name !== old.name)) return false;
    const method = this.before.definitionOf(old);
    const { file, fact: { parameters } } = method;
    const own = parameters.slice(Number(file.language.bindsReceiver));
    return callsNamed(file, old.name).some(({ receiver, expr }) =>
      file.exprs[receiver]?.kind === "super" && method.contains(file.definitions[expr.owner]) &&
      own.every(({ name }) =>
        expr.arguments.some(({ value }) => lastName(file.exprs, value) === name)
      )
    );
  }

  /** How a symbol of the new graph changed, if it did. */
  changeOf(symbol: CodeSymbol): SymbolChange | undefined {
    return this.#byAfter.get(symbol);
  }

  /** Whether a file of the new graph differs from what it was. */
  isChanged(path: string): boolean {
    return this.#files.has(path);
  }

  /** Where a file of the new graph was. */
  oldPath(path: string): string {
    return this.#files.get(path)?.oldPath ?? path;
  }

  /** Whether a file has lines that do not parse and had none, so that symbols may be missing. */
  isNewlyBroken(path: string): boolean {
    const file = this.#files.get(path);
    if (!file || !this.after.file(path)?.facts.errors.length) return false;
    return !this.before.file(file.oldPath)?.facts.errors.length;
  }

  /** The same place before the change: written alike, in the same symbol, and in the same turn. */
  counterpart(place: PlacedExpr): PlacedExpr | undefined {
    const { path } = place.file;
    if (!this.isChanged(path)) {
      const file = this.before.file(path);
      return file && placedExpr(file, place.id);
    }
    const owner = this.after.owner(place);
    const oldOwner = this.predecessor(owner);
    if (!oldOwner) return undefined;
    const had = this.before.spelledIn(oldOwner, place);
    const has = this.after.spelledIn(owner, place);
    if (had.length === has.length) {
      let turn = countWhile(has, ({ expr }) => expr.at < place.expr.at);
      while (turn < has.length && has[turn].id !== place.id) turn++;
      return had[turn];
    }
    return had.find((other) => this.isSameLine(other, place)) ?? had[0];
  }

  /** Where a mention of the old graph stands now: on each line of its file that reads as its own did. */
  carried(mention: Mention): Mention[] {
    const file = this.#byOldPath.get(mention.path);
    if (!file) return [mention];
    const { path } = file;
    const code = this.before.code(mention.path, mention.line);
    const column = mention.at - this.before.codeStart(mention.path, mention.line);
    return this.after.linesReading(path, code).map((line) => {
      const at = this.after.codeStart(path, line) + column;
      return { ...mention, path, line, at, end: at + mention.end - mention.at };
    });
  }

  /** Whether a line of the new graph reads as none of its file did. */
  isNewLine(path: string, line: number): boolean {
    return this.isChanged(path) &&
      this.before.linesReading(this.oldPath(path), this.after.code(path, line)).length === 0;
  }

  /** The counterpart, or for new code any place that its file had and that was written alike. */
  precedent(place: PlacedExpr): PlacedExpr | undefined {
    const file = this.before.file(this.oldPath(place.file.path));
    return this.counterpart(place) ?? (file && this.before.spelledAs(file, place)[0]);
  }

  /** Whether a call's arguments are written as they were, on however many lines. */
  isSameCall(before: PlacedExpr, after: PlacedExpr): boolean {
    return argumentText(this.before, before) === argumentText(this.after, after);
  }

  /** Whether a place was there before the change, on a line that reads the same. */
  isUnedited(place: PlacedExpr): boolean {
    const old = this.counterpart(place);
    return old !== undefined && this.isSameLine(old, place);
  }

  isSameLine(before: PlacedExpr, after: PlacedExpr): boolean {
    return this.before.code(before.file.path, before.expr.line) ===
      this.after.code(after.file.path, after.expr.line);
  }
}

/**
 * A symbol's `calls`. For a special method on which too much depends for the graph's effort, only
 * those that spell its name.
 */
export function affordableCalls(graph: Graph, symbol: CodeSymbol): readonly Edge[] {
  const uses = graph.usesOf(symbol);
  return graph.isSlowToTrace(symbol)
    ? uses.sitesNaming.flatMap((site) => {
      const edge = edgeTo(site, symbol);
      return edge ? { site, ...edge } : [];
    })
    : uses.calls;
}

/** Whether a symbol's body is code that runs, so that what it defines is its own. */
export function hasLocals({ kind }: CodeSymbol): boolean {
  return kind === "function" || kind === "method" || kind === "test" || kind === "suite";
}

export function isClassOrInterface(symbol: CodeSymbol | undefined): boolean {
  return symbol?.kind === "class" || symbol?.kind === "interface";
}

export function placedExpr(file: SourceFile, id: ExprId): PlacedExpr | undefined {
  const expr = file.exprs[id];
  return expr && "at" in expr ? { file, id, expr } : undefined;
}

function argumentText(side: Side, { file, expr }: PlacedExpr): string {
  const tokens = /"[^"\n]*"|'[^'\n]*'|[^\s,]/g;
  const text = side.text(file.path);
  let [written, depth] = ["", 0];
  tokens.lastIndex = text.indexOf("(", expr.at);
  do {
    const token = tokens.exec(text)?.[0];
    depth += token === "(" ? 1 : token === ")" ? -1 : token ? 0 : -depth;
    written += token;
  } while (depth > 0);
  return written;
}

/** Chains longer than this are told apart by their last links. */
const SPELLED_LINKS = 6;

function spelling(file: SourceFile, id: ExprId, links = SPELLED_LINKS): string {
  const expr = file.exprs[id];
  if (!expr || links === 0) return "";
  switch (expr.kind) {
    case "name":
      return expr.name;
    case "member":
      return `${spelling(file, expr.object, links - 1)}.${expr.name}`;
    case "call":
      return `${spelling(file, expr.callee, links - 1)}()`;
    case "import":
      return `import ${expr.module} ${expr.name}`;
    case "string":
      return `"${expr.text}`;
    default:
      return `<${expr.kind}>`;
  }
}

/**
 * What a container that the code makes holds: its written entries, and what is put in later through
 * the variable or field that it was assigned to. It misses what a function puts into its argument.
 * @module
 */

import { type Entry, type ExprId, NONE } from "../../collect/facts.ts";
import { isNamed } from "../children.ts";
import { type Fill, fillsOf } from "../fills.ts";
import { Key } from "../keys.ts";
import { append, memo } from "../maps.ts";
import type { Frame } from "../solver/frame.ts";
import type { Query } from "../solver/query.ts";
import type { Solver } from "../solver/solver.ts";
import { isContainer, type LiteralValue, type Value, type Values } from "../solver/values.ts";
import type { SourceFile } from "../source_file.ts";
import { type Container, contents, iterate } from "./containers.ts";
import { evaluate, queryOf } from "./evaluate.ts";
import { rawMember } from "./members.ts";
import { storedOn } from "./stores.ts";

/** A container's parts, as its shape lays them out. */
export function partsOf(value: Container): readonly Query[] {
  if (value.kind === "collection") return value.parts;
  const { frame, origin, shape } = value;
  const held = frame.query(`held ${origin}`, (s) => [...written(s, value), ...added(s, value)]);
  if (shape !== "mapping" && shape !== "record") return [held];
  const keys = frame.query(`keys ${origin}`, (s) => [
    s.make.result,
    ...entriesOf(value).flatMap(({ key }) => key === NONE ? [] : evaluate(s, frame, key)),
  ]);
  return [keys, held];
}

/** The entry at a position, where the literal fixes one. */
export function entryAt(s: Solver, value: LiteralValue, position: number): Values | undefined {
  const expr = value.frame.file.exprs[value.origin];
  const isFixed = expr.kind === "container" && expr.ordered &&
    expr.entries.every(({ key, spread }) => key === NONE && !spread);
  const entry = isFixed ? expr.entries.at(position) : undefined;
  return entry && evaluate(s, value.frame, entry.value);
}

/** What the literal holds under a key or a property's name. */
export function entryNamed(s: Solver, value: LiteralValue, name: string): Values {
  const { frame, frame: { file }, origin } = value;
  return s.read(frame.query(`entry ${origin} ${name}`, (s) => {
    const found: Value[] = [...value.shape === "record" ? storedOn(s, value, name) : []];
    if (file.exprs[origin].kind === "call") found.push(...written(s, value));
    for (const { key, value: id, spread } of entriesOf(value).toReversed()) {
      const literal = file.exprs[key];
      if (spread) {
        found.push(
          ...evaluate(s, frame, id).flatMap((source) => spreadEntry(s, frame, source, name)),
        );
      } else if (literal?.kind !== "string" || literal.partial) {
        if (value.shape !== "record") found.push(...evaluate(s, frame, id));
      } else if (literal.text === name) {
        found.push(...evaluate(s, frame, id));
        // A getter and its setter are two entries; anything else replaces what came before it.
        if (file.exprs[id].kind !== "definition") return found;
      }
    }
    return value.shape === "record" ? found : [...found, ...added(s, value)];
  }));
}

/** The expressions that make the containers into which a file puts `value`. */
export function containersFilledWith(s: Solver, file: SourceFile, value: ExprId): LiteralValue[] {
  return s.ground.service(Fills).of(file).byValue.get(value)?.flatMap(({ holder }) =>
    evaluate(s.ground, s.root(file), holder).filter((held) => held.kind === "literal")
  ) ?? [];
}

function spreadEntry(s: Solver, frame: Frame, source: Value, name: string): Values {
  if (source.kind === "literal") return entryNamed(s, source, name);
  return frame.file.isPython ? contents(s, source) : rawMember(s, frame, source, name);
}

function entriesOf({ frame, origin }: LiteralValue): readonly Entry[] {
  const expr = frame.file.exprs[origin];
  return expr.kind === "container" ? expr.entries : [];
}

function written(s: Solver, literal: LiteralValue): Values {
  const { frame, origin } = literal;
  const expr = frame.file.exprs[origin];
  if (expr.kind === "call") {
    return expr.arguments.flatMap(({ kind, value }) =>
      evaluate(s, frame, value).flatMap((given) => {
        // `defaultdict(Cart)` makes its own values.
        if (given.kind === "class") {
          return s.make.instance({ definition: given.definition, open: false });
        }
        if (given.kind === "external" && given.grade === "named") return s.make.result;
        return kind === "keyword" ? given : poured(s, literal, given);
      })
    );
  }
  return entriesOf(literal).flatMap(({ value, spread }) => {
    const values = evaluate(s, frame, value);
    return spread ? values.flatMap((source) => poured(s, literal, source)) : values;
  });
}

/** What `literal` takes from another container that is spread into it. */
function poured(s: Solver, { frame, shape }: LiteralValue, source: Value): Values {
  if (shape !== "mapping" && shape !== "record") return iterate(s, frame, source);
  if (!isContainer(source) || source.shape === "mapping" || source.shape === "record") {
    return contents(s, source);
  }
  return contents(s, source).flatMap((pair) => contents(s, pair));
}

function added(s: Solver, literal: LiteralValue): Values {
  const { frame, frame: { file }, origin } = literal;
  const fills = s.ground.service(Fills);
  const valuesOf = (at: Frame, { value, spread, nested }: Fill): Values => {
    const query = queryOf(at, value);
    if (nested) return [s.make.collection("sequence", query)];
    return spread ? s.read(query).flatMap((source) => poured(s, literal, source)) : s.read(query);
  };
  const found: Value[] = [];
  const reads = [origin];
  for (const id of reads) {
    for (const { kind, by } of file.usesOf(id)) {
      const user = file.exprs[by];
      if (kind === "read" && user.kind === "name") {
        const at = frame.around(file.definitions[user.owner]);
        for (const fill of fills.of(file).byHolder.get(by) ?? []) found.push(...valuesOf(at, fill));
      } else if (kind === "part" && (user.kind === "either" || user.kind === "typed")) {
        reads.push(by);
      }
      const name = kind === "variable" && file.facts.variables[by].space !== "local"
        ? file.facts.variables[by].name
        : kind === "store" && user.kind === "member" && user.name;
      for (const { at, fill } of name ? fills.named(name, file) : []) {
        const isOurs = evaluate(s.ground, at, fill.holder).some((held) =>
          held.kind === "literal" && held.origin === origin && held.frame.file === file
        );
        if (isOurs) found.push(...valuesOf(at, fill));
      }
    }
  }
  return found;
}

class Fills {
  readonly #files = new Map<SourceFile, Record<"byHolder" | "byValue", Map<ExprId, Fill[]>>>();
  readonly #named = new Map<string, { at: Frame; fill: Fill }[]>();

  constructor(private readonly s: Solver) {}

  of(file: SourceFile): Record<"byHolder" | "byValue", Map<ExprId, Fill[]>> {
    return memo(this.#files, file, () => {
      const tables = { byHolder: new Map(), byValue: new Map() };
      for (const fill of fillsOf(file.facts)) {
        append(tables.byHolder, fill.holder, fill);
        append(tables.byValue, fill.value, fill);
      }
      return tables;
    });
  }

  /** The fills of whatever is held under a name, other than a function's own variable. */
  named(name: string, peer: SourceFile): { at: Frame; fill: Fill }[] {
    return memo(
      this.#named,
      `${peer.isPython} ${name}`,
      () =>
        this.s.program.filesWith(Key.filled(name), peer).flatMap((file) =>
          [...this.of(file).byHolder].flatMap(([holder, fills]) => {
            const expr = file.exprs[holder];
            const isLocal = expr.kind === "name" && file.facts.variables[expr.variable]?.owner > 0;
            const matches = isNamed(expr) && expr.name === name && !isLocal;
            return matches ? fills.map((fill) => ({ at: this.s.root(file), fill })) : [];
          })
        ),
    );
  }
}

/**
 * What a container that the code makes holds: its written entries, and what is put in later through
 * the variable or field that it was assigned to. It misses what a function puts into its argument.
 * @module
 */

import { type Entry, type ExprId, NONE } from "../../collect/facts.ts";
import { isNamed } from "../../collect/children.ts";
import { type Fill, fillsOf } from "../../collect/fills.ts";
import { Key } from "../../store/keys.ts";
import { append, memo } from "../../base/maps.ts";
import type { Frame } from "../solver/frame.ts";
import type { Query } from "../solver/query.ts";
import type { Solver } from "../solver/solver.ts";
import {
  allOf,
  isContainer,
  type LiteralValue,
  type Value,
  type Values,
} from "../solver/values.ts";
import type { SourceFile } from "../source_file.ts";
import { schemaEntry } from "../types/schemas.ts";
import { type Container, contents, iterate } from "./containers.ts";
import { evaluate, queryOf } from "./evaluate.ts";
import { rawMember } from "./members.ts";
import { isUnknownObject, storedOn } from "./stores.ts";

/** A container's parts, as its shape lays them out. */
export function partsOf(value: Container): readonly Query[] {
  if (value.kind === "collection") return value.parts;
  const { frame, origin, shape } = value;
  if (value.isSchema) {
    const results = frame.query("schema parts", (s) => [s.make.result]);
    return [results, results];
  }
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
  if (value.isSchema) return schemaEntry(s, value, name);
  const { frame, frame: { file }, origin } = value;
  return s.read(frame.query(`entry ${origin} ${name}`, (s) => {
    const found: Value[] = [...value.shape === "record" ? storedOn(s, value, name) : []];
    const made = file.exprs[origin];
    if (made.kind === "call") {
      // `dict(a=1, b=2)` says which value each key has.
      const isKeyed = made.arguments.length > 0 &&
        made.arguments.every(({ kind }) => kind === "keyword");
      const own = made.arguments.filter((it) => it.name === name);
      found.push(
        ...isKeyed ? own.flatMap((it) => evaluate(s, frame, it.value)) : written(s, value),
      );
    }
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
    return value.shape === "record" ? found : [...found, ...added(s, value, name)];
  }));
}

/** The expressions that make the containers into which a file puts `value`. */
export function containersFilledWith(s: Solver, file: SourceFile, value: ExprId): LiteralValue[] {
  return s.ground.service(Fills).of(file).byValue.get(value)?.flatMap((fill) => {
    const level = hasUnknownOwner(s, s.root(file), fill) ? s : s.ground;
    return evaluate(level, s.root(file), fill.holder).filter((held) => held.kind === "literal");
  }) ?? [];
}

function spreadEntry(s: Solver, frame: Frame, source: Value, name: string): Values {
  if (source.kind === "literal") return entryNamed(s, source, name);
  // In `{ ...first, ...second }`, a module may well lack the name.
  const isAbsent = source.kind === "module" && !s.program.exports.lookup(source.module, name) &&
    !s.program.exports.whole(source.module);
  if (isAbsent) return [];
  return frame.file.language.itemsAreMembers
    ? rawMember(s, frame, source, name)
    : contents(s, source);
}

/**
 * A registry is filled in one or two places. A container that more places fill holds plain data, so
 * the arguments that reach those places are not followed.
 */
const MAX_FILLS_WITH_FLOW = 12;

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
        return kind === "keyword" ? given : spreadFrom(s, literal, given);
      })
    );
  }
  return allOf(entriesOf(literal), ({ value, spread }) => {
    const values = evaluate(s, frame, value);
    return spread ? values.flatMap((source) => spreadFrom(s, literal, source)) : values;
  });
}

/** What `literal` takes from another container that is spread into it. */
function spreadFrom(s: Solver, { frame, shape }: LiteralValue, source: Value): Values {
  if (shape !== "mapping" && shape !== "record") return iterate(s, frame, source);
  if (!isContainer(source) || source.shape === "mapping" || source.shape === "record") {
    return contents(s, source);
  }
  return contents(s, source).flatMap((pair) => contents(s, pair));
}

/** What is put into the literal later: anywhere, or under one key. */
function added(s: Solver, literal: LiteralValue, key?: string): Values {
  const { frame, origin } = literal;
  const fills = s.ground.service(Fills).into(literal);
  const valuesOf = (top: Solver, wanted: (fill: Fill) => boolean): Values =>
    allOf(fills, ({ at, fill, isSure }) => {
      const s = fills.length > MAX_FILLS_WITH_FLOW ? top.ground : top;
      if (!wanted(fill)) return [];
      const isOpen = !isSure && !frame.file.isTyped && hasUnknownOwner(s, at, fill);
      const doubt = isOpen ? s.make.unknown().alone : [];
      if (!isSure && !holds(isOpen ? s : s.ground, at, fill.holder, literal)) return doubt;
      const query = queryOf(at, fill.value);
      if (fill.nesting > 0) return [...doubt, nested(s, query, fill.nesting, fill.isKeyed)];
      return doubt.concat(
        fill.spread
          ? s.read(query).flatMap((source) => spreadFrom(s, literal, source))
          : s.read(query),
      );
    });
  if (fills.length === 0) return [];
  const unkeyed = frame.query(
    `added ${origin}`,
    (s) => valuesOf(s, (fill) => fill.key === undefined),
  );
  return [
    ...s.read(unkeyed),
    ...valuesOf(s, (fill) => fill.key !== undefined && fill.key === (key ?? fill.key)),
  ];
}

/** The containers around a value that was put in as `holder[a][b] = value`. */
function nested(s: Solver, value: Query, nesting: number, isKeyed: boolean): Value {
  const inner = isKeyed
    ? s.make.collection("mapping", s.make.results, value)
    : s.make.collection("sequence", value);
  return nesting === 1
    ? inner
    : nested(s, value.query(`within ${isKeyed}`, () => [inner]), nesting - 1, true);
}

/** `stack.filters.append(…)` on a bare parameter may fill any object's `filters`. */
function hasUnknownOwner(s: Solver, at: Frame, { holder }: Fill): boolean {
  const expr = at.file.exprs[holder];
  return expr.kind === "member" && isUnknownObject(s, at, expr.object);
}

function holds(s: Solver, at: Frame, holder: ExprId, { origin, frame }: LiteralValue): boolean {
  return evaluate(s, at, holder).some((held) =>
    held.kind === "literal" && held.origin === origin && held.frame.file === frame.file
  );
}

interface PlacedFill {
  readonly at: Frame;
  readonly fill: Fill;
  /** False where only the holder's name matches, so that its value must still be checked. */
  readonly isSure: boolean;
}

class Fills {
  readonly #files = new Map<SourceFile, Record<"byHolder" | "byValue", Map<ExprId, Fill[]>>>();
  readonly #byName = new Map<string, PlacedFill[]>();

  readonly #into = new Map<LiteralValue, PlacedFill[]>();

  constructor(private readonly s: Solver) {}

  /** The fills of the variables and fields to which a literal is assigned. */
  into(literal: LiteralValue): PlacedFill[] {
    const { frame, frame: { file }, origin } = literal;
    return memo(this.#into, literal, () => {
      const found: PlacedFill[] = [];
      const sources = [origin];
      for (const id of sources) {
        for (const { kind, by } of file.consumersOf(id)) {
          const user = file.exprs[by];
          if (kind === "read" && user.kind === "name") {
            // An `export` passes it on under a name that other files can fill.
            const isExported = file.language.hasExports &&
              file.consumersOf(by).some((use) =>
                use.kind === "variable" && file.module.members.get(user.name)?.id === use.by
              );
            if (isExported) {
              found.push(...this.#named(user.name, file).filter(({ at }) => at.file !== file));
            }
            const at = frame.around(file.definitions[user.owner]);
            for (const fill of this.of(file).byHolder.get(by) ?? []) {
              found.push({ at, fill, isSure: true });
            }
          } else if (kind === "part" && (user.kind === "either" || user.kind === "typed")) {
            sources.push(by);
          } else if (kind === "variable" && file.facts.variables[by].space !== "local") {
            found.push(...this.#named(file.facts.variables[by].name, file));
          } else if (kind === "store" && user.kind === "member") {
            found.push(...this.#named(user.name, file));
          }
        }
      }
      return found;
    });
  }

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
  #named(name: string, peer: SourceFile): PlacedFill[] {
    return memo(
      this.#byName,
      `${peer.language.name} ${name}`,
      () =>
        this.s.program.filesWith(Key.filled(name), peer).flatMap((file) =>
          [...this.of(file).byHolder].flatMap(([holder, fills]) => {
            const expr = file.exprs[holder];
            const isLocal = expr.kind === "name" && file.facts.variables[expr.variable]?.owner > 0;
            const matches = isNamed(expr) && expr.name === name && !isLocal;
            return matches
              ? fills.map((fill) => ({ at: this.s.root(file), fill, isSure: false }))
              : [];
          })
        ),
    );
  }
}

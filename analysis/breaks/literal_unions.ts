/**
 * Tells which unions of strings lost a member: those that are written out, and the aliases that take
 * their members from keys or from a list.
 * @module
 */

import { contractOf } from "../change/contract.ts";
import { lastName } from "../collect/children.ts";
import type { UnitTokens } from "../change/model.ts";
import { type ExprId, NONE } from "../collect/facts.ts";
import type { CodeSymbol, Reference } from "../graph/model.ts";
import { surroundingsOf } from "../graph/source_line.ts";
import type { SourceFile } from "../resolve/source_file.ts";
import { namesAt, schemaFunction } from "../resolve/types/schemas.ts";
import type { Comparison, Side, SymbolChange } from "./comparison.ts";

export interface LostLiteral {
  /** The alias or field of the new graph whose type it was in. */
  readonly union: CodeSymbol;
  /** Present where `union` is not the type but has it as its keys: the uses of it under `keyof`. */
  readonly keyed?: readonly Reference[];
  readonly cause: CodeSymbol;
  readonly from: string;
  /** What took its place, if anything plainly did. */
  readonly to: string | undefined;
}

export function lostLiteralsOf(comparison: Comparison): LostLiteral[] {
  return comparison.symbols.flatMap((change) => [
    ...ofWrittenUnion(change),
    ...ofList(comparison, change),
    ...ofKey(comparison, change),
  ]);
}

/** The strings of a symbol's type, where that is nothing but strings and perhaps null. */
export function literalsOf(
  symbol: CodeSymbol,
  tokens: UnitTokens | undefined,
): string[] | undefined {
  if (!tokens) return undefined;
  const { declared, body } = contractOf(tokens);
  const isAlias = symbol.kind === "type" || tokens.body.some(({ text }) => text === "Literal");
  const options = [...isAlias ? body : declared]
    .filter((option) => !/^(null|undefined|None)$/.test(option));
  return options.length > 0 && options.every((option) => /^"[\w ./:-]+$/.test(option))
    ? options.map((option) => option.slice(1))
    : undefined;
}

function ofWrittenUnion({ before, after, tokens }: SymbolChange): LostLiteral[] {
  if (!before || !after || (after.kind !== "type" && after.kind !== "variable")) return [];
  return lostBetween(literalsOf(after, tokens?.before), literalsOf(after, tokens?.after))
    .map((loss) => ({ union: after, cause: before, ...loss }));
}

/** `type Mode = typeof MODES[number]`, or `z.infer<typeof mode>` of a `z.enum([…])`. */
function ofList(comparison: Comparison, { before, after }: SymbolChange): LostLiteral[] {
  if (before?.kind !== "variable" || after?.kind !== "variable") return [];
  const losses = lostBetween(
    listedBy(comparison.before, before),
    listedBy(comparison.after, after),
  );
  return (losses.length > 0 ? aliasesOf(comparison.after, after, ELEMENTS) : [])
    .flatMap((union) => losses.map((loss) => ({ union, cause: before, ...loss })));
}

/** `keyof Settings` or `keyof typeof TABLE`, as an alias or as the type of a parameter. */
function ofKey(comparison: Comparison, { before, after }: SymbolChange): LostLiteral[] {
  if (!before?.parent || before.name === after?.name) return [];
  const owner = comparison.successor(before.parent);
  if (!owner || !/^(variable|interface|type|enum)$/.test(owner.kind)) return [];
  const side = comparison.after;
  const { file, fact } = side.definitionOf(owner);
  if (!file.isTyped || !hasOnlyWrittenKeys(side, owner) || fact.bases.length > 0) return [];
  if (side.symbol(owner.path, `${owner.qualifiedName}.${before.name}`)) return [];
  const keyed = side.graph.usesOf(owner).references.filter(({ path, at }) =>
    /\bkeyof\s+(typeof\s+)?$/.test(surroundingsOf(side.text(path), at).lead)
  );
  if (keyed.length === 0) return [];
  const loss = { cause: before, from: before.name, to: after?.name };
  return [
    { union: owner, keyed, ...loss },
    ...aliasesOf(side, owner, KEYS).map((union) => ({ union, ...loss })),
  ];
}

function lostBetween(
  had: readonly string[] | undefined,
  has: readonly string[] | undefined,
): Pick<LostLiteral, "from" | "to">[] {
  if (!had || !has) return [];
  const gone = had.filter((text) => !has.includes(text));
  const heir = has[had.indexOf(gone[0])];
  const isReplaced = gone.length === 1 && had.length === has.length && !had.includes(heir);
  return gone.map((from) => ({ from, to: isReplaced ? heir : undefined }));
}

/** The strings of `[…] as const`, `z.enum([…])` or `picklist([…])`. */
function listedBy(side: Side, symbol: CodeSymbol): string[] | undefined {
  const [file, id] = soleValueOf(side, symbol);
  const value = file.exprs[id];
  if (value?.kind !== "call") {
    const isConstant = value?.kind === "container" && value.type === "list" &&
      /\bas\s+const\b[^\]]*$/.test(textOf(side, symbol));
    return isConstant ? namesAt(file, id) : undefined;
  }
  const isEnum = /^(enum|picklist)$/.test(lastName(file.exprs, value.callee) ?? "") &&
    schemaFunction(side.graph.program.externalNameOf(file, value.callee));
  return isEnum ? namesAt(file, value.arguments[0]?.value) : undefined;
}

/** Whether no spread, annotation, index signature or other type can give it the key all the same. */
function hasOnlyWrittenKeys(side: Side, owner: CodeSymbol): boolean {
  const definition = side.definitionOf(owner);
  if (owner.kind === "variable") {
    const [file, id] = soleValueOf(side, owner);
    const value = file.exprs[id];
    return value?.kind === "container" && !!namesAt(file, id);
  }
  const body = definition.file.exprs[owner.fact.declared];
  const type = body?.kind === "definition"
    ? definition.file.definitions[body.definition]
    : definition;
  return type.kind !== "type" && !type.instanceMembers.has("[]");
}

/** The one value of a variable whose type is inferred. */
function soleValueOf(side: Side, symbol: CodeSymbol): [SourceFile, ExprId] {
  const definition = side.definitionOf(symbol);
  const { file } = definition;
  const fact = file.isTyped ? file.variableOf(definition)?.fact : undefined;
  const values = fact?.values.filter((id) => file.exprs[id].kind !== "definition");
  const id = fact?.annotation === NONE && values?.length === 1 ? values[0] : NONE;
  const value = file.exprs[id];
  return [file, value?.kind === "typed" && value.how === "satisfies" ? value.value : id];
}

// The facts take `keyof T` for any string, so an alias's form is read off its text.
const KEYS = /^[^=<]*=\s*keyof\s+(typeof\s+)?[\w$.]+\s*;?$/;
const ELEMENTS =
  /^[^=<]*=\s*(\(?typeof\s+[\w$.]+\)?\[number\]|[\w.]*\b(infer|input|output|Infer(In|Out)put)<typeof\s+[\w$.]+>)\s*;?$/;

/** The aliases of this form that are made from a symbol. */
function aliasesOf(side: Side, source: CodeSymbol, form: RegExp): CodeSymbol[] {
  const users = new Set(side.graph.usesOf(source).references.map(({ within }) => within));
  return [...users].filter((user) => user.kind === "type" && form.test(textOf(side, user)));
}

function textOf(side: Side, { path, fact }: CodeSymbol): string {
  return side.text(path).slice(fact.start, fact.end);
}

/**
 * The keys under which the index files a source file. They let a question load only the files that
 * could bear on it, so a key may be too generous but must never be missing.
 * @module
 */

import { type Expr, type ExprId, type FileFacts, Flag, NONE } from "../collect/facts.ts";
import { LANGUAGES } from "../languages/languages.ts";
import { isNamed, lastName } from "../collect/children.ts";
import { fillsOf } from "../collect/fills.ts";
import { ownsCode } from "../collect/naming.ts";
import { patchesAt } from "../collect/patches.ts";

/** Spells each sort of key. A bare name is a key too: the file mentions that name. */
export const Key = {
  /** Defines a symbol of this name. */
  symbol: sort("symbol"),
  /** Defines an inline member of this name, which `symbol` leaves out: no bare name can mean it. */
  inline: sort("inline"),
  /** Gives a module, class or object a member of this name. */
  member: sort("member"),
  /** Defines a property of this name, so that reading it may run code. */
  accessor: sort("accessor"),
  /** Passes an argument under this keyword. */
  keyword: sort("keyword"),
  /** Assigns to `something.name`. */
  store: sort("store"),
  /** Replaces a member of this name through a call, such as `setattr`. */
  patch: sort("patch"),
  /** Puts something into a container that is held under this name. */
  filled: sort("filled"),
  /** Extends or implements something of this name. */
  base: sort("base"),
  /** Binds something of this name to another name. */
  alias: sort("alias"),
  /** Imports this outside package, or a module below it: `django`, `@nestjs/common`. */
  package: sort("package"),
  /** Computes a string that starts like this. */
  prefix: sort("prefix"),
  /** Gets at a class without naming it: `type(x)`, `x.__class__`, `type[Base]`. */
  classOf: "class *",
  /** Calls a member whose name it computes. */
  computed: "computed *",
  /** The same, on what may be a module. */
  computedOnModule: "computed module",
  /** Uses this name where no scope binds it, so that a build tool may import it. */
  free: sort("free"),
  /** Has a star import or export. */
  star: "star *",
} as const;

/** Gives the same string for the same name, since a new one must be joined and hashed to be looked up. */
function sort(label: string): (name: string) => string {
  const keys = new Map<string, string>();
  return (name) => {
    let key = keys.get(name);
    if (key === undefined) {
      if (keys.size === MOST_KEPT_KEYS) keys.clear();
      key = [label, name].join(" ");
      // A name may be a slice of a file's text, and would keep all of that alive.
      keys.set(key.slice(label.length + 1), key);
    }
    return key;
  };
}

const MOST_KEPT_KEYS = 20_000;

export function keysOf(facts: FileFacts): Set<string> {
  const keys = new Set<string>();
  const { exprs } = facts;
  const { hasAmbientNames } = LANGUAGES[facts.language];
  for (const expr of exprs) {
    addExpressionKeys(keys, exprs, expr);
    const library = expr.kind === "import" && packageKeyOf(expr.module);
    if (library) keys.add(library);
    if (hasAmbientNames && expr.kind === "name" && expr.variable === NONE) {
      keys.add(Key.free(expr.name));
    }
    if (givesClass(exprs, expr)) keys.add(Key.classOf);
    for (const patch of patchesAt(exprs, expr)) keys.add(Key.patch(patch.name));
    for (const owner of expr.kind === "call" ? computedOwners(facts, expr.callee) : []) {
      keys.add(Key.computed);
      if (mayBeModule(facts, owner)) keys.add(Key.computedOnModule);
    }
  }
  for (const definition of facts.definitions) {
    if (definition.flags & Flag.inline) keys.add(Key.inline(definition.name));
    else if (ownsCode(definition) && definition.name) keys.add(Key.symbol(definition.name));
    if (definition.flags & (Flag.getter | Flag.setter)) keys.add(Key.accessor(definition.name));
    for (const base of [...definition.bases, ...definition.conforms]) {
      for (const name of baseNames(exprs, base)) keys.add(Key.base(name));
    }
  }
  for (const { name, space, values } of facts.variables) {
    if (space !== "local") keys.add(Key.member(name));
    for (const value of values) {
      const expr = exprs[value];
      if (isNamed(expr) && expr.name !== name) keys.add(Key.alias(expr.name));
      if (expr.kind === "call" && lastName(exprs, expr.callee)?.endsWith("property")) {
        keys.add(Key.accessor(name));
      }
    }
  }
  for (const { target } of facts.stores) {
    const expr = exprs[target];
    if (expr.kind === "member") keys.add(Key.store(expr.name)).add(Key.member(expr.name));
  }
  for (const { holder } of fillsOf(facts)) {
    const expr = exprs[holder];
    if (isNamed(expr)) keys.add(Key.filled(expr.name));
  }
  if (facts.stars.length > 0) keys.add(Key.star);
  return keys;
}

/** The key of the files that import a module. A relative one has none. */
export function packageKeyOf(module: string): string | undefined {
  const name = PACKAGE.exec(module)?.[0];
  return name && Key.package(name);
}

/** The names of a base class: as written, and as imported where the class then takes that name. */
export function baseNames(exprs: readonly Expr[], id: ExprId): string[] {
  const expr = exprs[id];
  const sources = expr.kind === "name" ? expr.reaching ?? [] : [];
  return [id, ...sources.filter((source) => isNamed(exprs[source]))].map((named) =>
    lastName(exprs, named) ?? ""
  );
}

/** The modules that a file imports. Python's `from m import x` adds `m x`, as `x` may be a module. */
export function importsOf(facts: FileFacts): string[] {
  const specifiers = new Set<string>();
  for (const expr of facts.exprs) {
    if (expr.kind !== "import") continue;
    specifiers.add(expr.module);
    if (LANGUAGES[facts.language].hasDottedModules && expr.name) {
      specifiers.add(`${expr.module} ${expr.name}`);
    }
  }
  return [...specifiers];
}

export function symbolCount(facts: FileFacts): number {
  return facts.definitions.filter(ownsCode).length;
}

/** The names in a string such as `"save"`, `"shop.tax.rate"` or `"shop.cli:main"`. */
export function namesIn(text: string): readonly string[] {
  if (!DOTTED_NAME.test(text)) return [];
  return text.includes(".") || text.includes(":") ? text.split(/[.:]/).filter(Boolean) : [text];
}

/** Whether a key such as `aria-label` names a member, though `namesIn` does not give it whole. */
export function isOddKey(text: string): boolean {
  return namesIn(text)[0] !== text;
}

/** Whether a string may be a member's name wherever it stands: `Props["aria-label"]`. */
export function isHyphenated(text: string): boolean {
  return /^[A-Za-z]\w*(?:-\w+)+$/.test(text);
}

/** Whether an expression, or a type, may give a class that it does not name. */
export function givesClass(exprs: readonly Expr[], expr: Expr): boolean {
  if (expr.kind === "member") return CLASS_MEMBERS.has(expr.name);
  if (expr.kind === "index") return /^[tT]ype$/.test(lastName(exprs, expr.object) ?? "");
  return expr.kind === "typeof" ||
    (expr.kind === "call" && lastName(exprs, expr.callee) === "type");
}

/** The parts of Python's `getattr(object, key)` and `globals()[key]`, or JavaScript's `object[key]`. */
export function computedAccessAt(
  { exprs, language }: FileFacts,
  id: ExprId,
): { object: ExprId; key: ExprId } | undefined {
  const expr = exprs[id];
  const { itemsAreMembers } = LANGUAGES[language];
  if (expr.kind === "index") {
    const isMember = itemsAreMembers || isGlobals(exprs, expr.object);
    return isMember && expr.usage === "read"
      ? { object: expr.object, key: expr.keys[0] }
      : undefined;
  }
  const isGetattr = !itemsAreMembers && expr.kind === "call" && expr.arguments.length > 1 &&
    lastName(exprs, expr.callee) === "getattr";
  return isGetattr ? { object: expr.arguments[0].value, key: expr.arguments[1].value } : undefined;
}

/** Whether it is Python's `globals()`. */
export function isGlobals(exprs: readonly Expr[], id: ExprId): boolean {
  const expr = exprs[id];
  return expr.kind === "call" && lastName(exprs, expr.callee) === "globals";
}

/** Whether an expression is imported, or loads a module. */
export function mayBeModule(facts: FileFacts, id: ExprId): boolean {
  const { exprs } = facts;
  const written = exprs[id];
  if (written.kind === "member") return mayBeModule(facts, written.object);
  return sourcesOf(facts, id).some((source) => {
    const expr = exprs[source];
    const loader = expr.kind === "call" ? expr.callee : expr.kind === "index" && expr.object;
    return expr.kind === "import" || expr.kind === "await" ||
      (loader !== false && MODULE_LOADERS.has(lastName(exprs, loader) ?? ""));
  });
}

const MODULE_LOADERS = new Set(["import_module", "__import__", "modules", "globals", "require"]);

/** The objects of which a callee is a computed member. */
function computedOwners(facts: FileFacts, callee: ExprId): ExprId[] {
  return sourcesOf(facts, callee).flatMap((id) => computedAccessAt(facts, id)?.object ?? []);
}

function sourcesOf({ exprs, variables }: FileFacts, id: ExprId): readonly ExprId[] {
  const expr = exprs[id];
  return expr.kind === "name" ? expr.reaching ?? variables[expr.variable]?.values ?? [] : [id];
}

const CLASS_MEMBERS = new Set(["__class__", "__subclasses__", "constructor"]);

const PACKAGE = /^(?:@[\w.-]+\/)?[\w$#-]+/;

const DOTTED_NAME = /^[\p{ID_Continue}$.:]+$/u;

function addExpressionKeys(keys: Set<string>, exprs: readonly Expr[], expr: Expr): void {
  if (isNamed(expr)) {
    keys.add(expr.name);
  } else if (expr.kind === "string") {
    if (expr.partial) keys.add(Key.prefix(expr.text));
    else if (isHyphenated(expr.text)) keys.add(expr.text);
    else for (const name of namesIn(expr.text)) keys.add(name);
  } else if (expr.kind === "call") {
    for (const { kind, name } of expr.arguments) {
      if (kind === "keyword") keys.add(Key.keyword(name));
    }
  } else if (expr.kind === "container" && expr.type === "object") {
    for (const entry of expr.entries) {
      const key = exprs[entry.key];
      if (key?.kind === "string" && isOddKey(key.text)) keys.add(key.text);
      if (key?.kind === "string" && !isLiteral(exprs[entry.value])) keys.add(Key.member(key.text));
    }
  }
}

/** Whether it is a string or a constant, which hold no code. */
export function isLiteral(expr: Expr): boolean {
  return expr.kind === "constant" || expr.kind === "string";
}

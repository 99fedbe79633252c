/**
 * The members that are named without a dot: by a literal's key, a JSX attribute, a subscript, a
 * string in a type, or a keyword. A name counts only where a type or a value says whose it is.
 * @module
 */

import { lastName } from "../../collect/children.ts";
import type { CallExpr, ContainerExpr, ExprId, StringExpr } from "../../collect/facts.ts";
import { evaluate } from "../rules/evaluate.ts";
import { literalOf } from "../rules/strings.ts";
import { calleesOf, constructorsOf } from "../rules/targets.ts";
import type { Solver } from "../solver/solver.ts";
import type { Value, Values } from "../solver/values.ts";
import type { Definition, SourceFile } from "../source_file.ts";
import { isVague, typeOf } from "../types/annotations.ts";
import { expectedAt, expectedLater } from "../types/expected.ts";
import { maskedBy, schemaTag, waiving } from "../types/schemas.ts";
import { declaredSymbols, isSymbolName, memberSymbols } from "./member_symbols.ts";

/** The members that a string names where it stands. */
export function namedByString(
  s: Solver,
  file: SourceFile,
  id: ExprId,
  { text }: StringExpr,
): Definition[] {
  const declaredBy = (types: Values) => types.flatMap((type) => declaredSymbols(s, type, text));
  const root = s.root(file);
  const readOff = (object: ExprId) =>
    evaluate(s, root, object).flatMap((owner) => memberSymbols(s, file, owner, text));
  const itemOf = (object: ExprId) =>
    file.language.itemsAreMembers
      ? readOff(object)
      : evaluate(s, root, object).flatMap((owner) =>
        isTypedDict(s, owner) || isEnum(s, owner)
          ? declaredSymbols(s, owner, text)
          : fittedMembers(s, owner, text)
      );

  return usersOf(file, id).flatMap(([by, part]): Definition[] => {
    const user = file.exprs[by];
    switch (user.kind) {
      case "container": {
        if (!user.entries.some(({ key }) => key === id)) {
          return declaredBy([...classesListing(s, file, by), ...maskedSchemas(s, file, by)]);
        }
        if (!isSymbolName(s, text) || isImpliedChildren(s, file, id)) return [];
        const own = file.symbolOfKey(id);
        return [...own ? [own] : [], ...declaredBy(expectedOwners(s, file, by))];
      }
      case "lookup":
        return user.key === part ? declaredBy(typeOf(s, root, user.object)) : [];
      case "index":
        if (user.object === part) return [];
        if (user.usage !== "type") return itemOf(user.object);
        return user.keys[1] === part && isKeyedView(s, file, user.object)
          ? declaredBy(typeOf(s, root, user.keys[0]))
          : [];
      case "operator":
        return user.method === "__contains__" && user.right === part ? itemOf(user.left) : [];
      case "call": {
        const [first, second] = user.arguments;
        const callee = file.exprs[user.callee];
        const name = lastName(file.exprs, user.callee) ?? "";
        if (second?.value === part && NAMES_A_MEMBER.test(name)) return readOff(first.value);
        const isItem = first?.value === part && callee.kind === "member" &&
          !file.language.itemsAreMembers && NAMES_AN_ITEM.test(name);
        return isItem ? itemOf(callee.object) : [];
      }
      default:
        return [];
    }
  });
}

/** The types whose members the keys of an object, a dict or a JSX element's attributes are. */
export function expectedOwners(s: Solver, file: SourceFile, container: ExprId): Values {
  const root = s.root(file);
  const expected = [...expectedAt(s, root, container), ...expectedLater(s, root, container)];
  const { type, entries } = file.exprs[container] as ContainerExpr;
  const owners = type === "dict"
    ? [...expected.filter((owner) => isTypedDict(s, owner)), ...modelsFilledBy(s, file, container)]
    : [...expected, ...maskedSchemas(s, file, container)];
  if (owners.length < 2) return owners;
  // Of a union's options, a literal is one that has its tags, and then one with all of its keys.
  const keyed = entries.flatMap(({ key, value }) => {
    const name = literalOf(file, key);
    return name === undefined ? [] : { name, tag: tagAt(file, value) };
  });
  const tagged = owners.filter((owner) =>
    keyed.every(({ name, tag }) => !tag || !conflicts(tag, declaredTag(s, owner, name)))
  );
  const fitting = tagged.filter((owner) =>
    keyed.every(({ name }) => declaredSymbols(s, owner, name).length > 0)
  );
  return fitting.length > 0 ? fitting : tagged.length > 0 ? tagged : owners;
}

/** Whether a subscript's object, or a literal, has a type such as `dict[str, int]`. */
export function isPlainDict(s: Solver, file: SourceFile, id: ExprId): boolean {
  const expr = file.exprs[id];
  const root = s.root(file);
  const types = expr.kind === "index"
    ? evaluate(s, root, expr.object)
    : expr.kind === "container"
    ? expectedAt(s, root, id)
    : [];
  return types.length > 0 &&
    types.every((type) =>
      type.kind === "collection" && type.shape === "mapping" && !isVague(s, type)
    );
}

/** What a literal's key stands for in the types that it must fit, which a read of it then names too. */
export function fittedMembers(s: Solver, owner: Value, name: string): Definition[] {
  if (owner.kind !== "literal" || owner.isSchema) return [];
  const { frame: { file }, origin } = owner;
  const literal = file.exprs[origin];
  const hasKey = literal.kind === "container" &&
    literal.entries.some(({ key }) => literalOf(file, key) === name);
  return hasKey
    ? expectedOwners(s, file, origin).flatMap((type) => declaredSymbols(s, type, name))
    : [];
}

/** The fields that a keyword of this call sets: `Parcel(grams=3)`, `replace(parcel, grams=3)`. */
export function namedByKeyword(
  s: Solver,
  file: SourceFile,
  id: ExprId,
  keyword: string,
): Definition[] {
  const call = file.exprs[id] as CallExpr;
  return recordsMadeBy(s, file, id, call, keyword)
    .flatMap((record) => declaredSymbols(s, record, keyword))
    .filter(({ fact }) => fact.kind === "variable");
}

/** The functions whose second argument names a member of their first. */
const NAMES_A_MEMBER = /^([gs]etattr|hasattr|delattr|object|spyOn|stub|spy|method)$/;

/** The methods of a dict whose first argument is a key. */
const NAMES_AN_ITEM = /^(get|pop|setdefault)$/;

/** The functions that copy their first argument with some fields changed. */
const COPIERS = /^(dataclasses\.replace|copy\.replace|attrs?\.evolve|msgspec\.structs\.replace)$/;

/** The expressions that hold this one, each with its part that does: itself, or a choice around it. */
function usersOf(file: SourceFile, id: ExprId): [ExprId, ExprId][] {
  return file.consumersOf(id).flatMap(({ kind, by }): [ExprId, ExprId][] => {
    if (kind !== "part") return [];
    return file.exprs[by].kind === "either" ? usersOf(file, by) : [[by, id]];
  });
}

/** What tells a union's options apart: the string `"moved"`, or the `Moved` of `Kind.Moved`. */
interface Tag {
  /** The enum's name; empty for a string. */
  readonly family: string;
  readonly name: string;
}

function tagAt({ exprs }: SourceFile, id: ExprId): Tag | undefined {
  const expr = exprs[id];
  if (expr?.kind === "string") return expr.partial ? undefined : { family: "", name: expr.text };
  const family = expr?.kind === "member" ? lastName(exprs, expr.object) : undefined;
  return family && expr.kind === "member" ? { family, name: expr.name } : undefined;
}

function declaredTag(s: Solver, owner: Value, name: string): Tag | undefined {
  if (owner.kind === "literal") {
    return owner.isSchema ? tagAt(owner.frame.file, schemaTag(owner, name)) : undefined;
  }
  const [member] = declaredSymbols(s, owner, name);
  const variable = member?.file.variableOf(member);
  return variable && tagAt(variable.file, variable.fact.annotation);
}

function conflicts(written: Tag, declared: Tag | undefined): boolean {
  return written.family === declared?.family && written.name !== declared.name;
}

function isTypedDict(s: Solver, value: Value): boolean {
  return value.kind === "instance" &&
    s.program.hierarchy.extendsExternal(value.definition, /(^|\.)TypedDict$/);
}

function isEnum(s: Solver, value: Value): boolean {
  return value.kind === "class" && s.program.hierarchy.extendsExternal(value.definition, /^enum\./);
}

function isKeyedView(s: Solver, file: SourceFile, id: ExprId): boolean {
  return /^(Pick|Omit)$/.test(s.program.externalNameOf(file, id) ?? "");
}

/** What stands between two JSX tags is collected under the key `children`, which is not written. */
function isImpliedChildren(s: Solver, file: SourceFile, id: ExprId): boolean {
  const { text, at } = file.exprs[id] as StringExpr;
  return text === "children" && s.program.index.text(file.path)?.[at - 1] === ">";
}

/** The instances of the class whose `__slots__` or `__match_args__` a list is. */
function classesListing(s: Solver, file: SourceFile, list: ExprId): Values {
  return file.consumersOf(list).flatMap(({ kind, by }) => {
    const variable = kind === "variable" ? file.variable(by) : undefined;
    return variable?.owner.isClassLike && /^__(slots|match_args)__$/.test(variable.fact.name)
      ? s.make.instance({ definition: variable.owner, open: false })
      : [];
  });
}

/** The pydantic models whose fields a dict gives: `User.model_validate({…})`, `model_copy(update={…})`. */
function modelsFilledBy(s: Solver, file: SourceFile, dict: ExprId): Values {
  return usersOf(file, dict).flatMap(([by, part]) => {
    const call = file.exprs[by];
    const callee = call.kind === "call" ? file.exprs[call.callee] : undefined;
    if (call.kind !== "call" || callee?.kind !== "member") return [];
    const data = /^(model_validate|parse_obj)$/.test(callee.name)
      ? call.arguments[0]
      : callee.name === "model_copy" && call.arguments.find(({ name }) => name === "update");
    if (!data || data.value !== part) return [];
    return evaluate(s, s.root(file), callee.object).flatMap((model) =>
      model.kind === "class" || model.kind === "instance"
        ? s.make.instance({ definition: model.definition, open: false })
        : []
    );
  });
}

/** The schema of which `{ email: true }` picks some keys, as in `schema.pick({ email: true })`. */
function maskedSchemas(s: Solver, file: SourceFile, mask: ExprId): Values {
  return usersOf(file, mask).flatMap(([by]) => {
    const call = file.exprs[by];
    // A mask need not have any key.
    return call.kind === "call"
      ? maskedBy(s, file, call).map((it) => waiving(s, it, [], true))
      : [];
  });
}

function recordsMadeBy(
  s: Solver,
  file: SourceFile,
  id: ExprId,
  call: CallExpr,
  keyword: string,
): Values {
  const root = s.root(file);
  const callee = file.exprs[call.callee];
  const outside = s.program.externalNameOf(file, call.callee) ?? "";
  if (COPIERS.test(outside)) return evaluate(s, root, call.arguments[0].value);
  if (outside === "dict") return expectedAt(s, root, id).filter((type) => isTypedDict(s, type));
  if (callee.kind === "member" && (callee.name === "_replace" || callee.name === "update")) {
    return evaluate(s, root, callee.object).filter((value) =>
      callee.name === "_replace" || isTypedDict(s, value)
    );
  }
  return calleesOf(s, root, call).flatMap((cls) => {
    if (cls.kind !== "class") return [];
    // A written constructor takes the keyword itself, unless it hands it on to a library's.
    const takesItself = constructorsOf(s, cls).own.some(({ fact: { parameters } }) =>
      parameters.some(({ name }) => name === keyword) ||
      parameters.at(-1)?.kind !== "keyword_rest" ||
      !s.program.hierarchy.extendsExternal(cls.definition, /(Model|Settings)$/)
    );
    return takesItself ? [] : s.make.instance({ definition: cls.definition, open: false });
  });
}

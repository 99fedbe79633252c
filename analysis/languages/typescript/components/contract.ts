/**
 * What a component takes from the tags that render it: its props, or the events that it emits.
 * However they are declared, they become the members of the type of one of its parameters.
 * @module
 */

import type { Span } from "../../../collect/builder.ts";
import { type DefinitionId, type ExprId, Flag, NONE } from "../../../collect/facts.ts";
import type { SyntaxNode } from "../../../collect/syntax.ts";
import type { Context } from "../collect/context.ts";
import { keyName, nameStart, propertyOf, stringValue, unwrap } from "../collect/nodes.ts";
import { collectType } from "../collect/types.ts";
import { defineVariable } from "../collect/variables.ts";
import { camelCase, type Name } from "./view.ts";

export class Contract {
  /** The names that this file declares. */
  readonly names = new Set<string>();
  /** Whether a type in another file may declare more. */
  isOpen = false;
  readonly #types: ExprId[] = [];
  /** The type of the members that no written type holds. */
  #own: DefinitionId | undefined;

  constructor(readonly cx: Context, readonly component: DefinitionId) {}

  /** All of it as one type; NONE where nothing is declared. */
  get type(): ExprId {
    const options = [...this.#types];
    return options.length > 1 ? this.cx.add({ kind: "both", options }) : options[0] ?? NONE;
  }

  /** An object that has its members. */
  value(): ExprId {
    const { cx, type } = this;
    return type === NONE
      ? cx.opaque()
      : cx.add({ kind: "typed", how: "cast", type, value: cx.opaque() });
  }

  /** Adds a type that is collected already. */
  adopt(type: ExprId): void {
    this.#types.push(type);
  }

  /** Adds the `T` of `defineProps<T>()`. `declarations` are the file's types, by name. */
  addType(node: SyntaxNode, declarations: ReadonlyMap<string, SyntaxNode>): void {
    const { cx } = this;
    this.adopt(cx.within(this.component, () => collectType(cx, node)));
    const declared = declarations.get(node.text);
    const body = declared ? declared.child("body") ?? declared.child("value") : node;
    const isLiteral = body?.type === "object_type" || body?.type === "interface_body";
    this.isOpen ||= !isLiteral || declared?.find("extends_type_clause") !== undefined;
    for (const member of isLiteral ? body.children : []) {
      const key = member.child("name");
      if (key) this.names.add(keyName(key) ?? "");
    }
  }

  /** Adds `["a", "b"]` or `{ a: String, b: { required: true } }`, and collects the code in it. */
  addList(written: SyntaxNode, collect: (code: SyntaxNode) => void): void {
    const list = unwrap(written);
    if (list.type !== "array" && list.type !== "object") return collect(list);
    for (const entry of list.children) {
      const key = entry.child("key") ?? entry.child("name") ?? entry;
      const isNamed = key !== entry || entry.type === "string";
      const name = isNamed ? keyName(key) : undefined;
      if (name === undefined) {
        collect(entry);
        continue;
      }
      const value = entry.child("value");
      const isRequired = propertyOf(value, "required")?.type === "true" &&
        !propertyOf(value, "default");
      this.add({ name, at: nameStart(key) }, entry, isRequired, propTypeOf(value));
      if (entry.type !== "string") collect(value ?? entry);
    }
  }

  /** Adds the events of `defineEmits<{ (event: "saved"): void; closed: [] }>()`. */
  addEvents(body: SyntaxNode): void {
    for (const member of body.type === "function_type" ? [body] : body.children) {
      const named = member.child("name");
      const parameters = member.child("parameters")?.children ?? [];
      const keys = named ? [named] : stringsIn(parameters[0]?.child("type"));
      for (const key of keys) {
        const name = keyName(key);
        if (name) this.add({ name, at: nameStart(key) }, keys.length === 1 ? member : key, false);
      }
    }
  }

  /** Adds a member that the template hands out, perhaps in several places, with its value. */
  give(key: Name, value: ExprId): void {
    const { cx } = this;
    if (this.names.has(key.name)) cx.access(this.value(), key.name, key.at, "write");
    else this.add(key, { start: key.at, end: key.at + key.name.length }, false);
    // A member of a written type has that type, whatever it is given.
    if (this.#own !== undefined) cx.bind(cx.member(this.#own, "instance", key.name), value);
  }

  add({ name: written, at }: Name, whole: Span, isRequired: boolean, type?: SyntaxNode): void {
    const { cx } = this;
    const name = camelCase(written);
    if (this.#own === undefined) {
      this.#own = cx.define("interface", "", whole.start, whole, this.component);
      this.adopt(cx.definitionExpr(this.#own));
    }
    const variable = cx.member(this.#own, "instance", name);
    const id = defineVariable(cx, variable, at, whole, undefined, this.#own);
    cx.definitions[id].flags |= Flag.inline | (isRequired ? 0 : Flag.optional);
    if (type) variable.fact.annotation = cx.within(this.#own, () => collectType(cx, type));
    this.names.add(name);
  }
}

/** The `T` of `{ type: Object as PropType<T> }` or `Object as () => T`. */
function propTypeOf(value: SyntaxNode | undefined): SyntaxNode | undefined {
  const cast = propertyOf(value, "type") ?? value;
  const type = cast?.type === "as_expression" ? cast.children[1] : undefined;
  const held = type?.child("type_arguments")?.firstChild ?? type?.child("return_type");
  // It is collected again with its cast, which must not define a literal's members twice.
  return held?.text.includes("{") ? undefined : held;
}

function stringsIn(type: SyntaxNode | undefined, depth = 0): SyntaxNode[] {
  if (!type || depth > MAX_UNION_DEPTH) return [];
  if (stringValue(type) !== undefined) return [type];
  return type.children.flatMap((part) => stringsIn(part, depth + 1));
}

const MAX_UNION_DEPTH = 50;

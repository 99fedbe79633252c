/**
 * What Vue adds to a script and a template: the macros of `<script setup>`, the options of a plain
 * script, and the names that a template sees without a declaration.
 * See https://vuejs.org/api/sfc-script-setup.html and https://vuejs.org/api/options-state.html
 * @module
 */

import {
  type CallExpr,
  type Entry,
  type ExprId,
  Flag,
  NONE,
  type Usage,
} from "../../../collect/facts.ts";
import type { SyntaxNode } from "../../../collect/syntax.ts";
import { addCall, positional } from "../collect/calls.ts";
import { collectExpression } from "../collect/expressions.ts";
import { collectFunctionValue } from "../collect/functions.ts";
import { argumentsOf, isFunction, keyName, nameStart, propertyOf } from "../collect/nodes.ts";
import { stringValue, unwrap } from "../collect/nodes.ts";
import { collectType } from "../collect/types.ts";
import { ComponentCollector } from "./collect_component.ts";
import { Contract } from "./contract.ts";
import { camelCase, type Name, slotKey, type Tag, type View } from "./view.ts";
import { MAPS_STORE } from "./vue.ts";

export class VueCollector extends ComponentCollector {
  /** The names under which the script holds what `defineEmits` gives. */
  readonly #emitters = new Set(["$emit"]);
  /** Under the options API: `this`, and the components that `components` lists. */
  #instance: { readonly value: ExprId; readonly entries: Entry[] } | undefined;
  readonly #registered = new Map<string, SyntaxNode>();
  /** The store behind each name that `mapState(useCart, ["count"])` gives to the instance. */
  readonly #mapped = new Map<string, ExprId>();
  /** The calls that are collected already. */
  readonly #collected = new Set<SyntaxNode>();
  /** For each `ref="name"` on a component: what that exposes. The view fills it in. */
  readonly #handles = new Map(
    handlesIn(this.parts.view).map((name): [string, Entry[]] => [name, []]),
  );
  #options: SyntaxNode | undefined;

  expression(node: SyntaxNode): ExprId | undefined {
    if (node.type === "member_expression") return this.#member(node);
    if (node.type !== "call_expression") return undefined;
    if (this.#collected.has(node)) {
      return MAPS_STORE.includes(node.first!.text) ? this.cx.opaque() : undefined;
    }
    const callee = node.first!;
    const name = (callee.child("property") ?? callee).text;
    const [first, second] = argumentsOf(node);
    if (this.#emitters.has(name) && (callee.type === "identifier" || name === "$emit")) {
      this.#emit(first);
      return undefined;
    }
    if (callee.type !== "identifier" || this.isInView) return undefined;
    const type = node.child("type_arguments")?.firstChild;
    switch (name) {
      case "defineProps":
        if (type) this.props.addType(type, this.types);
        else if (first) this.#list("props", first);
        return this.props.value();
      case "withDefaults": {
        const props = collectExpression(this.cx, first);
        const value = collectExpression(this.cx, second);
        const type = this.props.type;
        if (type !== NONE) this.cx.add({ kind: "typed", how: "satisfies", type, value });
        return props;
      }
      case "defineEmits":
        return this.#defineEmits(node, type, first);
      case "defineModel":
        return this.#defineModel(node, type);
      case "defineSlots":
        return type?.type === "object_type" ? this.#defineSlots(type) : undefined;
      case "defineExpose":
        this.#expose(collectExpression(this.cx, first));
        return this.cx.opaque();
      case "useTemplateRef":
        return this.#templateRef(node, stringValue(first));
      case "ref":
      case "shallowRef":
        return this.#templateRef(node, holderOf(node));
      default:
        return undefined;
    }
  }

  name(name: string, at: number, usage: Usage): ExprId | undefined {
    const { cx, props } = this;
    if (!this.isInView || cx.isDeclared(name) || GLOBALS.test(name)) return undefined;
    if (name === "$props") return props.value();
    if (props.names.has(name)) return cx.access(props.value(), name, at, usage);
    if (name.startsWith("$")) return undefined;
    if (this.#mapped.has(name)) return cx.access(this.#mapped.get(name)!, name, at, usage);
    if (this.#instance) return cx.access(this.#instance.value, name, at, usage);
    // It is read as a prop in any case, so that a prop which was just renamed is found here.
    const prop = cx.access(props.value(), name, at, usage);
    return props.isOpen ? cx.either([prop, cx.scopedName(name, at, usage)]) : undefined;
  }

  receiverOf(object: SyntaxNode): ExprId | undefined {
    const holder = object.parent?.parent;
    return holder && holder === this.#options ? this.#instance?.value : undefined;
  }

  protected override component({ name, at }: Name): ExprId {
    const { cx } = this;
    const capital = name[0].toUpperCase() + name.slice(1);
    const listed = this.#registered.get(name) ?? this.#registered.get(capital);
    const declared = listed?.text ?? [name, capital].find((it) => cx.isDeclared(it));
    if (!declared && capital === cx.definitions[this.self].name) {
      return cx.definitionExpr(this.self);
    }
    return cx.scopedName(declared ?? capital, at, "read");
  }

  protected override statementsOf(statements: readonly SyntaxNode[]): readonly SyntaxNode[] {
    return statements.filter((statement) => {
      const value = statement.find("default") && statement.child("value");
      const exported = value && unwrap(value);
      const options = exported?.type === "call_expression" ? argumentsOf(exported)[0] : exported;
      if (options?.type !== "object") return true;
      this.#options = options;
      return false;
    });
  }

  protected override afterScripts(): void {
    const { cx } = this;
    const options = this.#options;
    if (!options) return;
    const [exprs, definitions] = [cx.exprs.length, cx.definitions.length];
    const call = options.parent?.type === "arguments" ? options.parent.parent : undefined;
    if (call) collectExpression(cx, call.first);
    const entries: Entry[] = [];
    const value = cx.add({ kind: "container", type: "object", entries, ordered: true });
    cx.holding(this.self, () => {
      for (const contract of ["props", "emits"] as const) {
        const list = propertyOf(options, contract);
        if (list) this.#list(contract, list);
      }
      this.#instance = { value, entries };
      for (const name of ["computed", "methods"]) this.#mapStores(propertyOf(options, name));
      for (const option of options.children) this.#option(option);
    });
    entries.push({ key: NONE, value: this.props.value(), spread: true });
    // Beside `<script setup>`, the options only name the component.
    if (this.parts.scripts.some(({ isSetup }) => isSetup)) this.#instance = undefined;
    else this.#expose(value);
    this.claim(exprs, definitions);
  }

  #option(option: SyntaxNode): void {
    const { cx } = this;
    const { value: instance, entries } = this.#instance!;
    const key = option.child("key") ?? option.child("name");
    const name = key && keyName(key);
    const node = option.child("value") ?? option;
    if (name === "props" || name === "emits") return;
    const spread = (value: ExprId) => entries.push({ key: NONE, value, spread: true });
    const next = cx.definitions.length;
    if (name && (node === option || isFunction(node))) {
      const receiver = { value: instance };
      const callee = collectFunctionValue(cx, node, {
        name,
        at: nameStart(key),
        whole: option,
        kind: "method",
        receiver,
      });
      const { parameters: [props], returns } = cx.definitions[next];
      if (name === "setup" && props?.annotation === NONE) {
        Object.assign(props, { annotation: this.props.type });
      }
      if (name === "data" || name === "setup") {
        // A result may hold `this`. A variable keeps the instance from being a part of itself.
        const result = `${name}()`;
        for (const value of returns) cx.bind(cx.declare(result), value, "add");
        if (returns.length > 0) spread(cx.name(result, option.start));
      }
      // Vue calls it, and so it is part of what the component runs.
      const given = [{ ...positional(cx.opaque()), kind: "spread" } as const];
      return void addCall(cx, "call", callee, given, nameStart(key));
    }
    if (name === "mixins" || name === "extends") {
      // The component's own options outrank them.
      const mixins = node.type === "array" ? node.children : [node];
      return void entries.unshift(...mixins.flatMap((mixin) => this.#mixedIn(mixin)));
    }
    const value = collectExpression(cx, node);
    if (name === "methods" || name === "computed") spread(value);
    for (const member of name === "computed" ? cx.definitions.slice(next) : []) {
      if (member.parent === this.self && member.kind === "method") member.flags |= Flag.getter;
    }
    for (const entry of name === "components" && node.type === "object" ? node.children : []) {
      const [label, target] = [entry.child("key"), entry.child("value")];
      if (label && target?.type === "identifier") {
        this.#registered.set(camelCase(keyName(label) ?? ""), target);
      }
    }
  }

  /** What an object of options adds to the instance. One that is made by a call may add anything. */
  #mixedIn(mixin: SyntaxNode): Entry[] {
    const { cx } = this;
    const options = collectExpression(cx, mixin);
    const [methods, computed, data] = ["methods", "computed", "data"]
      .map((name) => cx.access(options, name, mixin.end));
    return [cx.opaque(), methods, computed, addCall(cx, "call", data, [], mixin.end)]
      .map((value) => ({ key: NONE, value, spread: true }));
  }

  protected override tag(tag: Tag): void {
    super.tag(tag);
    for (const { name, at } of tag.component ? tag.handles ?? [] : []) {
      const value = this.cx.access(this.host, EXPOSED, at);
      this.#handles.get(name)!.push({ key: NONE, value, spread: true });
    }
  }

  #expose(value: ExprId): void {
    this.cx.bind(this.cx.member(this.self, "member", EXPOSED), value);
  }

  /** `this.count` of a store, or `this.$refs.dialog`. */
  #member(node: SyntaxNode): ExprId | undefined {
    const [object, property] = [node.child("object"), node.child("property")];
    if (!object || !property) return undefined;
    const store = object.type === "this" ? this.#mapped.get(property.text) : undefined;
    if (store !== undefined) return this.cx.access(store, property.text, property.start);
    const entries = this.#handles.get(property.text);
    return entries && /^(?:this\.)?\$refs$/.test(object.text)
      ? this.cx.either([this.#object(entries), this.cx.opaque()])
      : undefined;
  }

  /** A script reads it as `dialog.value.open`, and a template as `dialog.open`. */
  #templateRef(call: SyntaxNode, name: string | undefined): ExprId | undefined {
    const { cx } = this;
    const entries = this.#handles.get(name ?? "");
    if (!entries) return undefined;
    this.#collected.add(call);
    const value = this.#object(entries);
    const ref = this.#object([
      { key: NONE, value, spread: true },
      { key: cx.string("value", call.start), value, spread: false },
    ]);
    return cx.either([collectExpression(cx, call), ref]);
  }

  #object(entries: readonly Entry[]): ExprId {
    return this.cx.add({ kind: "container", type: "object", entries, ordered: true });
  }

  /** Reads each `...mapState(useCart, ["count"])` before the code that says `this.count`. */
  #mapStores(members: SyntaxNode | undefined): void {
    const { cx } = this;
    for (const member of members?.type === "object" ? members.children : members ? [members] : []) {
      const call = member.type === "spread_element" ? member.firstChild : member;
      if (call?.type !== "call_expression" || !MAPS_STORE.includes(call.first!.text)) continue;
      const [hook, names] = argumentsOf(call);
      if (hook?.type !== "identifier" || names?.type !== "array") continue;
      const made = cx.exprs[collectExpression(cx, call)] as CallExpr;
      this.#collected.add(call);
      const store = addCall(cx, "call", made.arguments[0].value, [], hook.start);
      for (const name of names.children) this.#mapped.set(stringValue(name) ?? "", store);
    }
  }

  /** Each member is a function that takes its slot's props. */
  #defineSlots(slots: SyntaxNode): ExprId {
    const { cx } = this;
    for (const member of slots.children) {
      const key = member.child("name");
      const signature = member.type === "method_signature"
        ? member
        : member.child("type")?.firstChild;
      const type = signature?.child("parameters")?.firstChild?.child("type")?.firstChild;
      const name = key && keyName(key);
      if (!name || !type) continue;
      const slot = new Contract(cx, this.self);
      slot.addType(type, this.types);
      this.slots.set(name, slot);
      cx.bind(cx.member(this.self, "member", slotKey(name)), slot.value());
    }
    return cx.opaque();
  }

  #list(contract: "props" | "emits", list: SyntaxNode): void {
    (contract === "props" ? this.props : this.events)
      .addList(list, (code) => collectExpression(this.cx, code));
  }

  #defineEmits(
    call: SyntaxNode,
    type: SyntaxNode | undefined,
    list: SyntaxNode | undefined,
  ): ExprId {
    const { cx, events } = this;
    this.#emitters.add(holderOf(call) ?? "$emit");
    if (list) this.#list("emits", list);
    if (type) {
      const declared = this.types.get(type.text);
      events.addEvents(declared?.child("body") ?? declared?.child("value") ?? type);
      // A literal's members are the events, and only their payloads name other types.
      const payloads = type.type !== "object_type"
        ? [type]
        : type.children.flatMap((member) =>
          member.child("parameters")?.children.slice(1).map((it) => it.child("type")) ??
            member.child("type")
        );
      for (const payload of payloads) collectType(cx, payload);
    }
    return cx.scopedName("defineEmits", call.start, "read");
  }

  /** A prop, and an event that updates it. It is held as a ref. */
  #defineModel(call: SyntaxNode, type: SyntaxNode | undefined): undefined {
    const given = argumentsOf(call);
    const written = stringValue(given[0]);
    const name = { name: written ?? "modelValue", at: written ? nameStart(given[0]) : call.start };
    const isRequired = propertyOf(given.at(-1), "required")?.type === "true";
    const whole = written ? given[0] : call.first!;
    this.props.add(name, whole, isRequired, type?.text.includes("{") ? undefined : type);
    return undefined;
  }

  #emit(event: SyntaxNode | undefined): void {
    const name = stringValue(event);
    if (!name || this.events.type === NONE) return;
    this.cx.access(this.events.value(), camelCase(name), nameStart(event!));
  }
}

/** The member of a component that holds what a ref to it has. No code can spell it. */
const EXPOSED = "<>";

function holderOf({ parent }: SyntaxNode): string | undefined {
  return parent?.type === "variable_declarator" ? parent.child("name")?.text : undefined;
}

function handlesIn(views: readonly View[]): string[] {
  return views.flatMap((view) => {
    if (view.kind === "scope") return handlesIn(view.children);
    return view.kind === "tag" && view.component
      ? (view.handles ?? []).map(({ name }) => name)
      : [];
  });
}

/** The globals that a template may use. */
const GLOBALS =
  /^(Infinity|NaN|isFinite|isNaN|parse(Float|Int)|(de|en)codeURI(Component)?|Math|Number|Date|Array|Object|Boolean|String|RegExp|Map|Set|JSON|Intl|BigInt|console|Error|Symbol)$/;

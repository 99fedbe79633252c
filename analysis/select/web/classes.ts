/**
 * Links classes to their members. A test reaches `Cart.total` if it reaches both `Cart` and some
 * `.total`. For a member that the language or a library calls unasked, such as `__eq__`, to reach
 * the class is enough.
 * @module
 */

import { type Expr, Flag } from "../../collect/facts.ts";
import { ownsCode } from "../../collect/naming.ts";
import { isDefinition } from "../../resolve/hierarchy.ts";
import { append, memo } from "../../base/maps.ts";
import type { Definition } from "../../resolve/source_file.ts";
import type { WebBuilder } from "./builder.ts";
import {
  CLASS_HOOKS,
  CONSTRUCTORS,
  LATE_SPECIAL_METHODS,
  PASSIVE_BASES,
  PICKLE_METHODS,
  PROTOCOL_METHODS,
} from "./conventions.ts";
import { mirrorsFields } from "./django.ts";
import { childrenByOwner, isInstanceField, isTopLevel } from "./layout.ts";
import { callersOfModelMethod, fieldNamed } from "./models.ts";
import type { Node } from "./web.ts";

/** The name under which an assignment to a member is known: it runs a setter, and no method. */
export function assigned(name: string): string {
  return `${name}=`;
}

export class Classes {
  /** Those of the file that is being linked. */
  readonly #ownMembers = new Map<Definition, Map<string, Node>>();
  readonly #members = new Map<Definition, Map<string, Definition[]>>();
  #heirs?: Map<string, string[]>;

  constructor(private readonly builder: WebBuilder) {}

  /**
   * The node for `self.name` inside a class. It leads only to that class, its bases and its
   * subclasses, unless none of them has the name. A name that ends in `*` is a prefix.
   */
  ownMember(cls: Definition | undefined, name: string): Node {
    if (!cls || !isLinked(cls)) return this.builder.nodes.member(name);
    const known = memo(this.#ownMembers, cls, () => new Map<string, Node>());
    return memo(known, name, () => this.builder.nodes.web.node());
  }

  /** `getattr(self, name)` in a class. */
  anyMember(cls: Definition): Node {
    return this.builder.nodes.hidden("any member", this.builder.nodes.keys.of(cls));
  }

  /** The class and its subclasses. */
  withHeirs(cls: Definition): Definition[] {
    const { keys } = this.builder.nodes;
    return [
      cls,
      ...this.#heirKeys.get(keys.of(cls))?.flatMap((key) => keys.definition(key) ?? []) ?? [],
    ];
  }

  /** Whether a class of this file is a base of one in another. */
  hasHeirsOutside(path: string): boolean {
    const isInside = (key: string) => key.startsWith(`${path}\0`);
    return this.#heirKeys.entries().some(([base, all]) => isInside(base) && !all.every(isInside));
  }

  get #heirKeys(): ReadonlyMap<string, string[]> {
    if (this.#heirs) return this.#heirs;
    const heirs = this.#heirs = new Map<string, string[]>();
    for (const outline of this.builder.outlines.values()) {
      for (const [heir, ...bases] of outline.heirs) {
        for (const one of bases) append(heirs, one, heir);
      }
    }
    return heirs;
  }

  /** Whether a decorator, a metaclass or a base may read all its attributes, as for a dataclass. */
  isDeclarative(cls: Definition): boolean {
    return this.#isReadOutside(cls) || this.hooksOf(cls).length > 0;
  }

  /** Whether a base outside the repository may bring tests of its own. */
  mayInheritTests(cls: Definition): boolean {
    return this.builder.nodes.program.hierarchy.orderOf(cls)
      .some((base) => !isDefinition(base) && base.includes(".") && callsSubclasses(base));
  }

  /** What runs when the class statement does: metaclasses, and the hooks of its bases. */
  hooksOf(cls: Definition): Definition[] {
    if (!cls.file.language.hasMetaclasses) return [];
    const { program } = this.builder.nodes;
    return this.#classesOf(cls).flatMap((one) => [
      ...one.fact.conforms.flatMap((id) => program.definitionsOf(one.file, id)),
      ...one === cls ? [] : [...CLASS_HOOKS].flatMap((name) => this.#named(one, name)),
    ]);
  }

  /** Links the classes of a file. It comes after the file's mentions. */
  link(classes: readonly Definition[]): void {
    const { nodes } = this.builder;
    for (const cls of classes) {
      nodes.web.link(nodes.value(cls), nodes.code(cls));
      for (const one of this.#familyOf(cls)) nodes.web.link(this.anyMember(cls), this.#open(one));
      if (isLinked(cls)) this.#linkMembers(cls);
    }
    for (const [cls, names] of this.#ownMembers) {
      const family = this.#familyOf(cls);
      for (const [name, node] of names) {
        if (name.endsWith("*")) this.builder.notes.prefixes.push(name.slice(0, -1));
        for (const one of family) this.#linkFrom(node, one, this.#named(one, name));
        // Else a `__getattr__` passes it on, or a mixin that is joined at run time has it.
        const isOwn = /[=*]$/.test(name) ||
          [...family].some((one) => one.members.has(name) || one.instanceMembers.has(name));
        if (!isOwn) nodes.web.link(node, nodes.member(name), { isRareOnLoading: true });
      }
    }
    this.#ownMembers.clear();
  }

  #linkMembers(cls: Definition): void {
    const { nodes, nodes: { web } } = this.builder;
    // A class's text names its bases, but not where they are merged or computed.
    for (const base of this.#classesOf(cls)) web.link(nodes.value(cls), nodes.value(base));
    web.link(nodes.code(cls), nodes.value(cls), { when: nodes.readsTypes, deferred: true });
    for (const base of this.#classesOf(cls).slice(1)) {
      const options = { when: nodes.value(base), deferred: true };
      web.link(nodes.member("__subclasses__"), nodes.value(cls), options);
    }
    const family = this.withHeirs(cls);
    const traits = {
      isCalledFromOutside: family.some((one) => this.#isCalledFromOutside(one)),
      isRead: family.some((one) => this.#isReadOutside(one)),
      hasHooks: family.some((one) => this.hooksOf(one).length > 0),
      isSuite: family.some(({ name, path }) => SUITE.test(name) && this.builder.isTestFile(path)),
    };
    const members = this.#membersOf(cls);
    for (const [name, named] of members) this.#linkFrom(nodes.member(name), cls, named);
    for (const member of new Set([...members.values()].flat())) {
      if (this.builder.isTest(member)) continue;
      this.#linkImplicit(cls, member, traits);
      // A private name is not built from outside input, so some string spells it.
      if (/^[_#]/.test(member.name)) continue;
      // A library that is handed a schema on loading keeps its validators for later.
      const isRareOnLoading = this.builder.registries.hasActiveDecorator(member);
      web.link(this.#open(cls), nodes.value(member), { when: nodes.value(cls), isRareOnLoading });
    }
  }

  /** Any public member that this very class defines. */
  #open(cls: Definition): Node {
    return this.builder.nodes.hidden("open members", this.builder.nodes.keys.of(cls));
  }

  #membersOf(cls: Definition): ReadonlyMap<string, Definition[]> {
    return memo(this.#members, cls, () => {
      const members = isLinked(cls) ? childrenByOwner(cls.file).get(cls) ?? [] : [];
      const byName = Map.groupBy(members, ({ fact }) => fact.name);
      for (const one of members.filter(isSettable)) append(byName, assigned(one.name), one);
      return byName;
    });
  }

  /** Links a member to what may use it without naming it: syntax, a library or a string. */
  #linkImplicit(cls: Definition, member: Definition, traits: FamilyTraits): void {
    const { nodes } = this.builder;
    const { name } = member.fact;
    const [object, node] = [nodes.value(cls), nodes.value(member)];

    // No template is handed a suite, so only a string that is just this name can mean its helper.
    if (!traits.isSuite || !member.isFunction) {
      nodes.web.link(nodes.word(name), node, { when: object, deferred: true });
    }

    // A serializer's field reads the model's member of the same name.
    if (!member.isFunction && mirrorsFields(this.builder, cls)) {
      nodes.web.link(node, nodes.word(name), { deferred: true });
    } else if (!member.isFunction && traits.isRead && this.builder.isMentioned(name)) {
      nodes.web.link(node, fieldNamed(this.builder, name), { deferred: true });
    }

    if (PICKLE_METHODS.has(name)) return nodes.web.link(nodes.pickles, node, { when: object });
    if (name === "__subclasshook__") nodes.web.link(nodes.code(cls), node);
    const isSpecial = /^__\w+__$|^\[|^@@/.test(name);
    const isAtOnce = CONSTRUCTORS.has(name) || !isTopLevel(cls) ||
      (isSpecial && !LATE_SPECIAL_METHODS.has(name));
    if (isAtOnce) return nodes.web.link(object, node);
    if (name === "__call__") nodes.web.link(nodes.callsValues, node, { when: object });
    if (this.builder.requests.isHandler(member)) {
      const when = this.builder.requests.anyRoute(cls.file.language);
      return nodes.web.link(object, node, { when, deferred: true });
    }
    const callers = member.isFunction && traits.isCalledFromOutside
      ? callersOfModelMethod(this.builder, member)
      : [];
    for (const from of callers ?? []) nodes.web.link(from, node, { when: object, deferred: true });
    const isImplicit = member.isFunction
      ? !callers ||
        PROTOCOL_METHODS.has(name) ||
        this.builder.registries.hasActiveDecorator(member)
      : traits.isRead || (traits.hasHooks && isComputed(member)) || member.fact.kind === "class" ||
        (isInstanceField(member) && !isAlias(member));
    if (isSpecial || isImplicit || !this.builder.isMentioned(name)) {
      nodes.web.link(object, node, { deferred: !isInstanceField(member) || undefined });
    }
  }

  #linkFrom(from: Node, cls: Definition, members: readonly Definition[]): void {
    const { nodes } = this.builder;
    for (const member of members) {
      nodes.web.link(from, nodes.value(member), { when: nodes.value(cls) });
    }
  }

  #isReadOutside(cls: Definition): boolean {
    const { program } = this.builder.nodes;
    return this.#isCalledFromOutside(cls) ||
      this.#classesOf(cls).some(({ file, fact }) =>
        fact.decorators.length > 0 ||
        fact.conforms.some((id) =>
          file.language.hasMetaclasses && !/^(abc\.|$)/.test(program.externalNameOf(file, id) ?? "")
        )
      );
  }

  /** Whether code outside the repository may call any of its methods. */
  #isCalledFromOutside(cls: Definition): boolean {
    return this.builder.nodes.program.hierarchy.orderOf(cls)
      .some((base) => !isDefinition(base) && callsSubclasses(base));
  }

  /** Every class that can share an instance with this one, mixins included. */
  #familyOf(cls: Definition): Set<Definition> {
    return new Set(this.withHeirs(cls).flatMap((one) => this.#classesOf(one)));
  }

  #classesOf(cls: Definition): Definition[] {
    return this.builder.nodes.program.hierarchy.classesOf(cls);
  }

  #named(cls: Definition, name: string): readonly Definition[] {
    const members = this.#membersOf(cls);
    if (!name.endsWith("*")) return members.get(name) ?? [];
    return [...members].flatMap(([own, found]) => own.startsWith(name.slice(0, -1)) ? found : []);
  }
}

/** What holds for a class or any of its subclasses. */
interface FamilyTraits {
  readonly isCalledFromOutside: boolean;
  /** A decorator or outside code may read any attribute. */
  readonly isRead: boolean;
  /** A metaclass of the repository may gather fields: attributes that are made by a call. */
  readonly hasHooks: boolean;
  readonly isSuite: boolean;
}

const SUITE = /^Test[A-Z]|Test(s|Case)?$/;

function isLinked({ fact }: Definition): boolean {
  return fact.kind === "class" && ownsCode(fact);
}

/** A field that is another name for a method, as in `old = this.renamed`. */
function isAlias({ file, parent, fact }: Definition): boolean {
  const [first, ...others] = parent!.instanceMembers.get(fact.name)?.fact.values ?? [];
  const value = file.exprs[first];
  return others.length === 0 && value?.kind === "member" &&
    file.exprs[value.object].kind === "self";
}

function isSettable(member: Definition): boolean {
  return member.is(Flag.setter) || (member.fact.kind === "variable" && isComputed(member));
}

/** Whether a class attribute is more than a literal, as a field or a descriptor is. */
function isComputed({ file, parent, fact }: Definition): boolean {
  const values = parent?.members.get(fact.name)?.fact.values ?? [];
  return values.length === 0 ||
    values.some((id) => !LITERAL_KINDS.has(file.exprs[id].kind));
}

const LITERAL_KINDS = new Set<Expr["kind"]>(["constant", "string", "container"]);

function callsSubclasses(outsideBase: string): boolean {
  return !PASSIVE_BASES.test(outsideBase) && !/TestCase$/.test(outsideBase);
}

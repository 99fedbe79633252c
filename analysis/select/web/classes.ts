/**
 * When a class's members are reached. An ordinary one needs both the class and its own name. One
 * that the language or a library calls by itself needs only the class.
 * @module
 */

import { isDefinition } from "../../resolve/hierarchy.ts";
import { memo } from "../../resolve/maps.ts";
import type { Definition } from "../../resolve/source_file.ts";
import type { Builder } from "./builder.ts";
import {
  CLASS_HOOKS,
  CONSTRUCTORS,
  LATE_SPECIAL_METHODS,
  PASSIVE_BASES,
  PICKLE_METHODS,
  PROTOCOL_METHODS,
} from "./conventions.ts";
import { isInstanceField, isTopLevel } from "./outline.ts";
import type { Node } from "./web.ts";

export class Classes {
  readonly #ownMembers = new Map<Definition, Map<string, Node>>();
  readonly #anyMembers = new Map<Definition, Node>();
  readonly #members = new Map<Definition, Map<string, Definition[]>>();
  readonly #subclasses = new Map<Definition, Definition[]>();

  constructor(private readonly builder: Builder) {}

  /** Notes a class of the repository. All are added before any is linked. */
  add(cls: Definition, members: readonly Definition[]): void {
    this.#members.set(cls, Map.groupBy(members, ({ fact }) => fact.name));
    for (const base of this.#classesOf(cls)) memo(this.#subclasses, base, () => []).push(cls);
  }

  /** `self.name` in a class: only its own family can answer. */
  ownMember(cls: Definition | undefined, name: string): Node {
    if (!cls || !this.#members.has(cls)) return this.builder.nodes.member(name);
    const known = memo(this.#ownMembers, cls, () => new Map<string, Node>());
    return memo(known, name, () => this.builder.nodes.web.node());
  }

  /** `getattr(self, name)` in a class. */
  anyMember(cls: Definition | undefined): Node | undefined {
    return cls && memo(this.#anyMembers, cls, () => this.builder.nodes.web.node());
  }

  /** Whether a decorator, a metaclass or a base may read all its attributes, as for a dataclass. */
  isDeclarative(cls: Definition): boolean {
    return this.#isDriven(cls) ||
      this.#classesOf(cls).some((one) => one.fact.decorators.length > 0) ||
      this.hooksOf(cls).length > 0;
  }

  /** What runs when the class statement does: metaclasses, and the hooks of its bases. */
  hooksOf(cls: Definition): Definition[] {
    if (!cls.file.isPython) return [];
    const { program } = this.builder.nodes;
    return this.#classesOf(cls).flatMap((one) => [
      ...one.fact.conforms.flatMap((id) => program.definitionsOf(one.file, id)),
      ...one === cls ? [] : [...CLASS_HOOKS].flatMap((name) => this.#named(one, name)),
    ]);
  }

  /** Links every class. It comes after the mentions, since it must know which names are used. */
  link(): void {
    const { nodes } = this.builder;
    for (const [cls, members] of this.#members) {
      // A class's text names its bases, but not where they are merged or computed.
      for (const base of this.#classesOf(cls)) nodes.web.link(nodes.value(cls), nodes.value(base));
      const listed = nodes.web.find(".__subclasses__");
      for (const base of listed ? this.#classesOf(cls).slice(1) : []) {
        nodes.web.link(listed!, nodes.value(cls), { when: nodes.value(base), deferred: true });
      }
      const family = this.#subclasses.get(cls)!;
      const traits = {
        isDriven: family.some((one) => this.#isDriven(one)),
        isDeclarative: family.some((one) => this.isDeclarative(one)),
      };
      for (const member of [...members.values()].flat()) this.#linkMember(cls, member, traits);
    }
    for (const [cls, names] of this.#ownMembers) {
      const family = this.#familyOf(cls);
      for (const [name, node] of names) {
        for (const one of family) this.#linkFrom(node, one, this.#named(one, name));
      }
    }
    for (const [cls, node] of this.#anyMembers) {
      for (const one of this.#familyOf(cls)) {
        const members = [...this.#members.get(one)?.values() ?? []].flat();
        this.#linkFrom(node, one, members.filter((member) => !this.builder.isTest(member)));
      }
    }
  }

  #linkMember(cls: Definition, member: Definition, traits: Traits): void {
    const { nodes } = this.builder;
    const { name } = member.fact;
    const [object, node] = [nodes.value(cls), nodes.value(member)];
    if (this.builder.isTest(member)) return this.#linkFrom(nodes.member(name), cls, [member]);
    this.#linkFrom(nodes.member(name), cls, [member]);
    nodes.web.link(nodes.word(name), node, { when: object, deferred: true });

    if (PICKLE_METHODS.has(name)) return nodes.web.link(nodes.pickles, node, { when: object });
    const isSpecial = /^__\w+__$|^\[|^@@/.test(name);
    const isAtOnce = CONSTRUCTORS.has(name) || !isTopLevel(cls) ||
      (isSpecial && !LATE_SPECIAL_METHODS.has(name));
    if (isAtOnce) return nodes.web.link(object, node);
    const isImplicit = member.isFunction
      ? traits.isDriven || PROTOCOL_METHODS.has(name) ||
        this.builder.registries.hasActiveDecorator(member)
      : traits.isDeclarative || member.fact.kind === "class" || isInstanceField(member);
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

  /** Whether code outside the repository may call any of its methods. */
  #isDriven(cls: Definition): boolean {
    return this.builder.nodes.program.hierarchy.orderOf(cls)
      .some((base) => !isDefinition(base) && !PASSIVE_BASES.test(base) && !/TestCase$/.test(base));
  }

  /** Every class that can share an instance with this one, mixins included. */
  #familyOf(cls: Definition): Set<Definition> {
    return new Set(this.#subclasses.get(cls)?.flatMap((one) => this.#classesOf(one)));
  }

  #classesOf(cls: Definition): Definition[] {
    return this.builder.nodes.program.hierarchy.classesOf(cls);
  }

  #named(cls: Definition, name: string): readonly Definition[] {
    return this.#members.get(cls)?.get(name) ?? [];
  }
}

interface Traits {
  readonly isDriven: boolean;
  readonly isDeclarative: boolean;
}

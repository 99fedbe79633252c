/**
 * The sites that may call a symbol though no edge shows it. Here, and only here, a shared name
 * counts: it is never evidence of a call, but it is a reason to look.
 * @module
 */

import { type ExprId, Flag } from "../../collect/facts.ts";
import { isConstructor } from "../../languages/languages.ts";
import { isNamed } from "../../collect/children.ts";
import { UNKNOWN_BASE } from "../../resolve/hierarchy.ts";
import { computedAccessAt, isGlobals, Key, mayBeModule } from "../../store/keys.ts";
import { ListAnswers } from "../../base/long_lists.ts";
import { memo } from "../../base/maps.ts";
import { evaluate } from "../../resolve/rules/evaluate.ts";
import { stringsOf } from "../../resolve/rules/strings.ts";
import { mayBeAccessor } from "../../resolve/sites/implicit.ts";
import type { Solver } from "../../resolve/solver/solver.ts";
import type { Value } from "../../resolve/solver/values.ts";
import type { Definition, SourceFile } from "../../resolve/source_file.ts";
import { CallSites } from "../call_sites.ts";
import type { CallSite, Edge } from "../model.ts";
import { byPlace } from "../order.ts";
import type { Symbols } from "../symbols.ts";
import { extendsGlobals, lacksAsContainer } from "./whole_objects.ts";

export class Doubts {
  readonly #sites: CallSites;
  readonly #standIns = new ListAnswers<boolean>();
  readonly #computedCalls = new Map<SourceFile, readonly ComputedCall[]>();

  /** Arguments add edges to a site but never settle its doubt, so level 0 is enough for `s`. */
  constructor(
    private readonly s: Solver,
    private readonly symbols: Symbols,
  ) {
    this.#sites = new CallSites(s, symbols);
  }

  /** `edges` are those that it has: their sites are no doubt. */
  about(definition: Definition, edges: readonly Edge[]): CallSite[] {
    const { program } = this.s;
    const named = isConstructor(definition) ? definition.parent! : definition;
    const { name } = named.fact;
    const namesakes = program.filesWith(name, named.file).flatMap((file) =>
      file.mentionsOf(name).flatMap((id) => this.#namesake(file, id, named) ?? [])
    );
    const key = ({ path, exprId }: CallSite) => `${exprId} ${path}`;
    const found = new Map(
      [...namesakes, ...this.#computed(named)].map((site) => [key(site), site]),
    );
    for (const { site } of edges) found.delete(key(site));
    return [...found.values()].sort(byPlace);
  }

  #namesake(file: SourceFile, id: ExprId, definition: Definition): CallSite | undefined {
    const expr = file.exprs[id];
    if (expr.kind === "string") return this.#spelled(file, id);
    if (definition.is(Flag.getter | Flag.setter)) {
      if (expr.kind !== "member" || !mayBeAccessor(this.s, file, expr)) return undefined;
      return this.#sites.build(file, id, {
        callees: [],
        external: false,
        doubt: "unknown_receiver",
      });
    }
    const call = isNamed(expr) ? file.callOf(id) : undefined;
    const site = call === undefined ? undefined : this.#sites.at(file, call);
    if (!site || site.doubt) return site;
    if (definition.fact.kind !== "method") return undefined;
    const owners = site.edges.length === 0 && expr.kind === "member"
      ? evaluate(this.s, this.s.root(file), expr.object)
      : [];
    const mayHaveIt = (owner: Value) =>
      owner.kind === "external"
        ? extendsGlobals(definition)
        : lacksAsContainer(owner, definition.name, file.language);
    const mayStandIn = owners.some(mayHaveIt) ||
      this.#standIns.about(
        site.edges,
        definition,
        () =>
          site.edges.some(({ callee }) =>
            this.#mayStandFor(definition.parent!, this.symbols.definitionOf(callee).parent)
          ),
      );
    return mayStandIn ? { ...site, doubt: "unknown_receiver" } : undefined;
  }

  /** `getattr(thing, "save")()`, where `thing` is not known. */
  #spelled(file: SourceFile, id: ExprId): CallSite | undefined {
    const access = file.consumersOf(id).find(({ kind, by }) =>
      kind === "part" && computedAccessAt(file.facts, by)?.key === id
    );
    return access && this.#callsOf(file, access.by).find(({ doubt }) => doubt);
  }

  /** Whether instances of `cls` may be where those of `type` are, with nothing to say so. */
  #mayStandFor(cls: Definition, type: Definition | undefined): boolean {
    if (!type?.isClassLike || cls.fact.kind !== "class") return false;
    const { hierarchy } = this.s.program;
    if (hierarchy.orderOf(cls).includes(UNKNOWN_BASE)) return true;
    // TypeScript accepts any class that has an interface's members.
    const methods = [...type.instanceMembers].filter(([, { fact }]) => fact.values.length > 0);
    return type.fact.kind === "interface" &&
      methods.every(([name]) =>
        hierarchy.classesOf(cls).some((own) => own.instanceMembers.has(name))
      );
  }

  /** `getattr(owner, name)()` and `owner[name]()` on its own class or module, with any name. */
  #computed(definition: Definition): CallSite[] {
    const { s } = this;
    const isMember = !!definition.parent?.isClassLike;
    return s.program.filesWith(isMember ? Key.computed : Key.computedOnModule, definition.file)
      .flatMap((file) =>
        this.#computedIn(file).flatMap(({ id, object }) => {
          const isOurs = isGlobals(file.exprs, object)
            ? definition.parent === file.module
            : (isMember || mayBeModule(file.facts, object)) &&
              evaluate(s, s.root(file), object).some((owner) => this.#owns(owner, definition));
          return isOurs ? this.#callsOf(file, id).filter(({ doubt }) => doubt) : [];
        })
      );
  }

  #computedIn(file: SourceFile): readonly ComputedCall[] {
    return memo(this.#computedCalls, file, () =>
      file.exprs.flatMap((_, id) => {
        const access = computedAccessAt(file.facts, id);
        const isCalled = access && !stringsOf(file, access.key) &&
          this.#callIds(file, id).length > 0;
        return isCalled ? { id, object: access.object } : [];
      }));
  }

  #owns(owner: Value, member: Definition): boolean {
    const { exports, hierarchy } = this.s.program;
    const { parent, fact: { name } } = member;
    if (owner.kind === "module") {
      return parent === member.file.module && !!exports.lookup(owner.module, name);
    }
    if ((owner.kind !== "instance" && owner.kind !== "class") || !parent?.isClassLike) return false;
    return hierarchy.orderOf(owner.definition).includes(parent) ||
      (owner.open && hierarchy.orderOf(parent).includes(owner.definition));
  }

  #callsOf(file: SourceFile, id: ExprId): CallSite[] {
    return this.#callIds(file, id).flatMap((call) => this.#sites.at(file, call) ?? []);
  }

  /** The calls of an expression, at once or through a variable. */
  #callIds(file: SourceFile, id: ExprId): ExprId[] {
    const reads = file.consumersOf(id).filter(({ kind }) => kind === "read").map(({ by }) => by);
    return [id, ...reads].flatMap((callee) => file.callOf(callee) ?? []);
  }
}

interface ComputedCall {
  readonly id: ExprId;
  readonly object: ExprId;
}

/**
 * What top-level code leaves behind. `@app.route`, `register(Plugin)` and `TABLE["a"] = f` put code
 * into a *holder*, so whoever reaches the holder, with that file imported, reaches the code. Where
 * no holder can be told, the import alone is enough.
 * @module
 */

import { type CallExpr, type ExprId, NONE } from "../../collect/facts.ts";
import { childrenOf, lastName } from "../../collect/children.ts";
import type { Declaration } from "../../resolve/declarations.ts";
import { memo } from "../../base/maps.ts";
import type { Definition, SourceFile } from "../../resolve/source_file.ts";
import type { WebBuilder } from "./builder.ts";
import { CONSTRUCTORS, MUTATORS, PASSIVE_DECORATORS, PICKLE_METHODS } from "./conventions.ts";
import { buildsUrlTable, registersTag, signalsOfReceiver } from "./django.ts";
import type { FileLinker } from "./file_linker.ts";
import { handlesStart, onStart } from "./lifespan.ts";
import { nameIn } from "./keys.ts";
import { sourcesOfEvent } from "./models.ts";
import { isDefinitionKey } from "./nodes.ts";
import { sendersOfTask } from "./tasks.ts";
import type { Node } from "./web.ts";

export class Registries {
  readonly #written = new Map<Definition, readonly Definition[]>();
  /** Run once the file's mentions are linked. */
  #pending: (() => void)[] = [];

  constructor(private readonly builder: WebBuilder) {}

  /** The variables and classes in which a function may keep a result for later calls. */
  cachesOf(definition: Definition): Node[] {
    if (this.builder.isTestFile(definition.file.path)) return [];
    const { caches } = this.builder.linkerOf(definition.file).effects.of(definition);
    return this.#nodesOf(caches.filter(couldBeCache));
  }

  /** The node of a top-level statement that defines no symbol. */
  addStatement(linker: FileLinker, root: ExprId): Node {
    const { nodes } = this.builder;
    const { file, layout } = linker;
    const expr = file.exprs[root];
    const line = "line" in expr ? `:${expr.line}` : "";
    const node = nodes.web.node(`the statement at ${file.path}${line}`);
    if (layout.variablesHolding(root).length > 0) return node;
    this.#pending.push(() => {
      if (buildsUrlTable(this.builder, linker, root)) {
        return nodes.web.link(this.builder.requests.anyRoute(file.language), node);
      }
      // Any statement of a JavaScript test file may declare tests, as `ruleTester.run(…)` does.
      const mayDeclare = file.language.testsAreBlocks && this.builder.isTestFile(file.path);
      const holders = mayDeclare ? [] : this.#holdersOfStatement(linker, root);
      const isRoute = this.builder.requests.isDeclaration(file, root);
      if (holders.length > 0) {
        this.#hold(holders, isRoute ? this.#onRequest(node, file) : node, file.path);
      } else nodes.web.link(this.#userOf(linker, root), node, { deferred: true });
    });
    return node;
  }

  /** A call that runs on loading, within the text of a symbol: a decorator, or an initial value. */
  addCall(
    linker: FileLinker,
    id: ExprId,
    origins: readonly Node[],
    symbol: Definition | undefined,
  ): void {
    if (!symbol || symbol.fact.kind === "suite") return;
    this.#pending.push(() => {
      const { nodes } = this.builder;
      const { file } = linker;
      const call = file.exprs[id] as CallExpr;
      const isDecorator = call.form === "decorator";
      const name = lastName(file.exprs, call.callee) ?? "";
      // A template tag is found by its name, and not through its library's object.
      if (isDecorator && registersTag(this.builder, file, headOf(linker, id))) return;
      const holders = this.#holdersOfCall(linker, call, isDecorator || MUTATORS.test(name));
      const isOutside = isDecorator && symbol.parent?.fact.kind !== "class" &&
        isActive(linker.targets.externalNameOf(headOf(linker, call.callee)));
      const trigger = this.builder.requests.triggerOf(linker, call);
      for (const own of origins) {
        const origin = this.builder.requests.isHandler(own.definition)
          ? this.#onRequest(own, file)
          : handlesStart(symbol)
          ? onStart(this.builder, own)
          : trigger
          ? this.#waitingFor(trigger, own)
          : own;
        this.#hold(holders, origin, file.path);
        if (!isOutside) continue;
        const user = this.#userOf(linker, id);
        const sources = sourcesOfEvent(this.builder, linker, call) ?? sendersOfTask(linker, call) ??
          signalsOfReceiver(linker, call);
        for (const when of sources ?? [user]) {
          nodes.web.link(user, origin, { when, deferred: true });
        }
      }
    });
  }

  /** Whether it has a decorator that is not known only to wrap or mark it. */
  hasActiveDecorator({ file, fact }: Definition): boolean {
    if (fact.decorators.length === 0) return false;
    const linker = this.builder.linkerOf(file);
    return fact.decorators.some((id) => {
      const head = headOf(linker, id);
      const outside = linker.targets.externalNameOf(head);
      if (outside !== undefined) return isActive(outside) || /^pydantic\./.test(outside);
      return linker.targets.definitionsOf(head).length === 0 &&
        !/^(setter|getter|deleter)$/.test(lastName(file.exprs, head) ?? "");
    });
  }

  /** Links each registered thing to its holders. */
  link(classes: readonly Definition[]): void {
    const { nodes } = this.builder;
    for (const step of this.#pending) step();
    this.#pending = [];
    for (const cls of classes) {
      const hooks = this.builder.classes.hooksOf(cls);
      const holders = hooks.flatMap((hook) => this.#writtenBy(hook));
      this.#hold(holders, nodes.value(cls), cls.file.path);
      for (const hook of hooks) nodes.web.link(nodes.loading(cls.file.path), nodes.value(hook));
    }
  }

  /** Whoever reaches a holder reaches what it holds, except the code that only puts things in. */
  linkContents(): void {
    const { web } = this.builder.nodes;
    const fillers = new Set(this.builder.noted("fillers").map(String));
    const restorers = new Map<Node, boolean>();
    this.builder.join();
    for (const holder of [...new Set(this.builder.noted("holders"))].map((id) => web.at(id))) {
      const { any, byName } = this.#contentsOf(holder);
      for (const { from, when, shallow } of holder.incoming) {
        if (shallow || fillers.has(`${from.id},${holder.id}`)) continue;
        if (memo(restorers, from, () => onlyRestores(from))) continue;
        web.link(from, nameOf(from) === "__getattr__" ? byName : any, { when });
      }
    }
  }

  /** What a holder holds. A `__getattr__` takes out only what is asked for by name. */
  #contentsOf({ key }: Node): { any: Node; byName: Node } {
    const { nodes } = this.builder;
    return { any: nodes.hidden("contents", key), byName: nodes.hidden("named contents", key) };
  }

  /** Stands for a route's code in its router: to hold the router is not yet to request the route. */
  #onRequest(code: Node, { language }: SourceFile): Node {
    return this.#waitingFor(this.builder.requests.anyRoute(language), code);
  }

  #waitingFor(when: Node, code: Node): Node {
    const { web } = this.builder.nodes;
    const waiting = web.node();
    web.link(waiting, code, { when });
    return waiting;
  }

  /** Who comes to use what a call leaves with a library. Django's admin waits for a request. */
  #userOf(linker: FileLinker, call: ExprId): Node {
    const { file, targets } = linker;
    return targets.externalNameOf(headOf(linker, call))?.startsWith("django.contrib.admin.")
      ? this.builder.requests.anyRoute(file.language)
      : this.builder.nodes.imported(file.path);
  }

  #holdersOfStatement(linker: FileLinker, root: ExprId): Declaration[] {
    const { file: { exprs }, targets } = linker;
    let expr = exprs[root];
    if (expr.kind === "await") expr = exprs[expr.value];
    if (expr.kind === "member" || expr.kind === "index") {
      return expr.usage === "read" ? [] : this.#withSources(targets.holdersOf(expr.object));
    }
    if (expr.kind !== "call") return [];
    const holders = this.#holdersOfCall(linker, expr, true);
    const given = expr.arguments.flatMap(({ value }) => targets.of(value))
      .filter(({ kind }) => kind === "variable");
    return holders.length > 0 ? [...holders, ...given] : [];
  }

  /** The object that a method is called on, and whatever the called function writes to. */
  #holdersOfCall(linker: FileLinker, call: CallExpr, withReceiver: boolean): Declaration[] {
    const { file: { exprs }, targets } = linker;
    const head = headOf(linker, call.callee);
    const written = targets.definitionsOf(head).flatMap((callee) => this.#writtenBy(callee));
    const callee = exprs[head];
    const receivers = callee.kind === "member" ? targets.holdersOf(callee.object) : [];
    const objects = [...receivers, ...targets.of(head).filter(({ kind }) => kind === "variable")];
    return withReceiver ? [...written, ...this.#withSources(objects)] : written;
  }

  /** After `api = Api(app)`, what `api` is given may be reached through `app`. */
  #withSources(holders: readonly Declaration[]): Declaration[] {
    const all = [...holders];
    const seen = new Set();
    for (const holder of all) {
      if (holder.kind !== "variable" || seen.has(holder.variable)) continue;
      seen.add(holder.variable);
      const { file, fact } = holder.variable;
      const { targets } = this.builder.reading(file);
      const parts = fact.values.filter((id) => file.exprs[id].kind !== "container");
      for (const id of parts) {
        all.push(...targets.of(id).filter(({ kind }) => kind === "variable"));
        parts.push(...childrenOf(file.exprs[id]).filter((child) => child !== NONE));
      }
    }
    return all;
  }

  /** What a function writes to, with its closures, and the functions that it calls by name. */
  #writtenBy(start: Definition): Declaration[] {
    const { nodes, notes } = this.builder;
    const reached = this.#reachedFrom(start);
    const writesOf = (one: Definition) => this.builder.readingFunction(one).effects.of(one).writes;
    this.builder.once(nodes.code(start), () => {
      for (const one of reached) {
        for (const { id } of this.#nodesOf(writesOf(one))) {
          notes.fillers.push([nodes.code(one).id, id]);
        }
      }
      return nodes.code(start);
    });
    // A base class may gain a constructor.
    for (const cls of reached.filter(({ kind }) => kind === "class")) {
      for (const { file } of nodes.program.hierarchy.classesOf(cls)) this.builder.reading(file);
    }
    return reached.flatMap(writesOf);
  }

  #reachedFrom(start: Definition): readonly Definition[] {
    return memo(this.#written, start, () => {
      const depths = new Map([[start, 0]]);
      for (const [definition, depth] of depths) {
        const { effects } = this.builder.linkerOf(definition.file);
        const callees = depth < MAX_DEPTH ? effects.of(definition).callees : [];
        for (const next of [...this.#partsOf(definition, start), ...callees]) {
          if (!depths.has(next)) depths.set(next, depth + 1);
        }
      }
      return [...depths.keys()];
    });
  }

  /** A function's closures; a class's constructors. */
  #partsOf(definition: Definition, start: Definition): readonly Definition[] {
    const childrenIn = (owner: Definition) =>
      this.builder.linkerOf(owner.file).layout.childrenOf(owner);
    if (definition.fact.kind !== "class") return childrenIn(definition);
    const isPart = ({ fact: { name } }: Definition) =>
      CONSTRUCTORS.has(name) || (definition === start && name === "__call__");
    return this.builder.nodes.program.hierarchy.classesOf(definition).flatMap(childrenIn).filter(
      isPart,
    );
  }

  #hold(holders: readonly Declaration[], held: Node, path: string): void {
    const { nodes, notes } = this.builder;
    const options = { when: nodes.imported(path), deferred: true };
    for (const holder of this.#nodesOf(holders)) {
      const { any, byName } = this.#contentsOf(holder);
      if (!notes.holders.includes(holder.id)) notes.holders.push(holder.id);
      const name = held.definition?.fact.name;
      nodes.web.link(any, held, options);
      nodes.web.link(byName, held, name ? { when: nodes.member(name), deferred: true } : options);
    }
  }

  #nodesOf(holders: readonly Declaration[]): Node[] {
    const { nodes } = this.builder;
    const found = holders.flatMap((holder) => {
      if (holder.kind === "variable") return nodes.variable(holder.variable);
      return holder.kind === "definition" ? nodes.value(holder.definition) : [];
    });
    return [...new Set(found)];
  }
}

/** A registry is seldom more than a few calls from the function that fills it. */
const MAX_DEPTH = 4;

/** Whether only unpickling calls it. It then finds in a registry only what the test already held. */
function onlyRestores({ incoming }: Node): boolean {
  const callers = incoming.filter(({ deferred }) => !deferred)
    .flatMap(({ from }) =>
      nameOf(from) !== undefined ? from : from.incoming.map((link) => link.from)
    )
    .flatMap((caller) => nameOf(caller) ?? []);
  return callers.length > 0 && callers.every((name) => PICKLE_METHODS.has(name));
}

/** The name of a node's definition. */
function nameOf({ key }: Node): string | undefined {
  return isDefinitionKey(key) ? nameIn(key) : undefined;
}

/** A class, or a variable that starts as a plain value or a table. An application object is none. */
function couldBeCache(holder: Declaration): boolean {
  if (holder.kind !== "variable") return true;
  const { file: { exprs }, fact: { name, values } } = holder.variable;
  return values.length === 0 || values.some((id) => {
    const expr = exprs[id];
    return expr.kind !== "call" || TABLE.test(`${name} ${lastName(exprs, expr.callee)}`);
  });
}

const TABLE = /cache|memo|dict|list|set|map|deque|local$|namespace|registry|store|state|object/i;

/** `a.b` of `a.b(c)(d)`. */
function headOf({ file: { exprs } }: FileLinker, id: ExprId): ExprId {
  for (let expr = exprs[id]; expr.kind === "call"; expr = exprs[id]) id = expr.callee;
  return id;
}

function isActive(outsideName: string | undefined): boolean {
  // A class that is used as a decorator wraps, as does any sort of property.
  return outsideName !== undefined && !PASSIVE_DECORATORS.test(outsideName) &&
    !/\.([A-Z]\w*|\w*property)$/.test(outsideName);
}

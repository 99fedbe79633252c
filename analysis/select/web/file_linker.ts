/**
 * Links the code of one file to all that it names. Code that names a function reaches it, whether
 * it calls it, passes it on or stores it. So callbacks need no rule of their own, and two tests that
 * share a dispatcher do not reach each other's handlers.
 * @module
 */

import {
  type CallExpr,
  type Expr,
  type ExprId,
  type ImportExpr,
  type MemberExpr,
  NONE,
  type Place,
} from "../../collect/facts.ts";
import { lastName } from "../../collect/children.ts";
import type { Declaration } from "../../resolve/declarations.ts";
import { ownsCode } from "../../collect/naming.ts";
import type { Definition, SourceFile } from "../../resolve/source_file.ts";
import type { WebBuilder } from "./builder.ts";
import { assigned } from "./classes.ts";
import {
  ATTRIBUTE_READERS,
  COMMAND_RUNNERS,
  FIXTURE_NAMERS,
  LOADERS,
  PICKLERS,
  PLUGIN_LOADERS,
  PROXIES,
  RENDERERS,
  SESSION_MAKERS,
  SPAWNERS,
  TASK_SENDERS,
  TYPE_READERS,
} from "./conventions.ts";
import { Effects } from "./effects.ts";
import { FileLayout, isWrapper, unitOf } from "./layout.ts";
import { isLifespan, linkStarts, onStart } from "./lifespan.ts";
import { Origins } from "./origins.ts";
import { isExportedObject, Targets } from "./targets.ts";
import { findsTask } from "./tasks.ts";
import { Usage } from "./usage.ts";
import type { LinkOptions, Node } from "./web.ts";

export class FileLinker {
  readonly layout: FileLayout;
  readonly targets: Targets;
  readonly usage: Usage;
  readonly origins: Origins;
  readonly effects: Effects;

  constructor(readonly builder: WebBuilder, readonly file: SourceFile) {
    const { program } = builder.nodes;
    this.layout = new FileLayout(file, () => program.index.text(file.path) ?? "");
    this.targets = new Targets(program, file, builder.moduleMembers);
    this.usage = new Usage(builder, this.layout, this.targets);
    this.origins = new Origins(builder, this);
    this.effects = new Effects(file, this.targets);
  }

  /** Adds the file's links to the web. */
  link(): void {
    const { exprs, definitions } = this.file;
    exprs.forEach((expr, id) => {
      if (expr.kind === "definition") this.#definition(id, definitions[expr.definition]);
      else if ("owner" in expr) this.#expression(id, expr);
    });
    this.builder.requests.linkFile(this);
    if (this.file.language.hasSpecialMethods) linkStarts(this.builder, this);
    for (const definition of definitions) this.#nested(definition);
    this.#twins();
  }

  /** After `app = module.exports = express()`, whoever has one name has what the other holds. */
  #twins(): void {
    const { nodes } = this.builder;
    const { exprs, module } = this.file;
    const objects = [...module.members.values()].flatMap((variable) =>
      variable.fact.values.filter((id) =>
        exprs[id].kind === "call" || exprs[id].kind === "container"
      )
        .map((id) => ({ id, node: nodes.variable(variable) }))
    );
    for (const [first, ...others] of Map.groupBy(objects, ({ id }) => id).values()) {
      for (const { node } of others) {
        nodes.web.link(first.node, node, { deferred: true });
        nodes.web.link(node, first.node, { deferred: true });
      }
    }
  }

  /** What is defined inside a function or a value comes with it. */
  #nested(definition: Definition): void {
    const { nodes } = this.builder;
    const { fact, parent } = definition;
    if (!parent) return;
    const outer = this.origins.unitOf(parent);
    if (unitOf(definition) !== definition && this.builder.requests.isInline(this, definition)) {
      // To declare a route is not yet to request it. Its handler uses what the code around it made.
      const anyRoute = this.builder.requests.anyRoute(this.file.language);
      const when = nodes.imported(this.file.path);
      nodes.web.link(anyRoute, nodes.code(definition), { when, deferred: true });
      return nodes.web.link(nodes.code(definition), nodes.value(outer), { deferred: true });
    }
    if (!ownsCode(fact)) return;
    const { kind } = outer.fact;
    if (kind === "module" || (kind === "class" && parent === outer && outer.symbol === outer)) {
      return;
    }
    // A suite's own code does not run its tests; a helper that declares some stands for them.
    const isBlock = fact.kind === "test" || fact.kind === "suite";
    if (isBlock && this.#isDeclaredInPlace(definition)) return;
    const deferred = isBlock || isWrapper(definition);
    nodes.web.link(nodes.value(outer), nodes.value(definition), { deferred });
  }

  #isDeclaredInPlace({ parent, file }: Definition): boolean {
    let outer = parent!.symbol;
    while (outer.fact.kind === "suite") outer = outer.parent!.symbol;
    return outer === file.module && this.builder.isTestFile(file.path);
  }

  /** Links the code that holds an expression to a node. */
  reachFrom(id: ExprId, to: Node | undefined): void {
    this.#reach(id, this.file.exprs[id] as Place, to, false);
  }

  #expression(id: ExprId, expr: Expr & Place): void {
    switch (expr.kind) {
      case "name":
        if (expr.usage !== "write") this.#named(id, expr);
        return;
      case "import":
        // A plain import only binds a name; what counts is where the name is used.
        if (this.layout.parentOf(id)) this.#named(id, expr);
        return;
      case "member":
        return this.#member(id, expr);
      case "index":
        if (this.targets.externalNameOf(expr.object) === "sys.modules") {
          this.#reach(id, expr, this.builder.nodes.moduleReference(this.file.path), false);
          if (this.layout.callGiven(id)) {
            this.#reach(id, expr, this.builder.nodes.module(this.file.path), false);
          }
        }
        if (this.file.language.itemsAreMembers && expr.usage === "read") {
          this.#computed(id, expr.object, expr.keys[0]);
        }
        return;
      case "call":
        return this.#call(id, expr);
      case "string":
        return this.#reach(id, expr, this.builder.dynamic.nodeFor(this.file, expr), true);
    }
  }

  /** A function or class written where a value is wanted. A declaration mentions nothing. */
  #definition(id: ExprId, definition: Definition): void {
    const { fact, parent } = definition;
    const isLambda = fact.name === "" && (fact.kind === "function" || fact.kind === "class");
    const outer = this.layout.parentOf(id);
    const isDecorated = outer?.kind === "call" && outer.form === "decorator";
    if (!parent || fact.kind === "test" || fact.kind === "suite" || isDecorated) return;
    if (!isLambda && !outer && this.layout.variablesHolding(id).length === 0) return;
    if (unitOf(definition) !== definition) return;
    // A symbol that is handed to a call, or put on a library's object, is that statement's mention.
    const isHandedOn = this.layout.callGiven(id) !== undefined ||
      (outer?.kind === "member" && this.#isLibraryObject(outer.object));
    const place = {
      owner: parent.id,
      at: fact.start - Number(isHandedOn && !isLambda),
      line: fact.line,
    };
    this.#mention(id, place, { kind: "definition", definition });
  }

  /** An outside object, or a part of a variable's that ripple does not know, as `app.response` is. */
  #isLibraryObject(id: ExprId): boolean {
    const { targets, file } = this;
    if (/^(?!module|exports)./.test(targets.externalNameOf(id) ?? "")) return true;
    return file.exprs[id].kind === "member" && targets.of(id).length === 0 &&
      targets.holdersOf(id).some((holder) => holder.kind === "variable");
  }

  #named(id: ExprId, expr: Expr & Place & { name: string }): void {
    const parent = this.layout.parentOf(id);
    const isQualifier = parent?.kind === "member" && parent.object === id;
    for (const source of this.#importsBehind(id)) {
      this.#reach(id, expr, this.builder.unresolvedImports.nodeFor(source), true);
    }
    for (const found of this.targets.of(id)) {
      if (found.kind === "unknown") {
        this.#unknown(id, expr, isQualifier ? parent.name : expr.name);
      } else if (found.kind === "external") {
        if (!isQualifier) this.#external(id, expr, found.name);
      } else if (!(isQualifier && this.#isPassedThrough(found, this.layout.parentIdOf(id)))) {
        this.#mention(id, expr, found);
      }
    }
  }

  #importsBehind(id: ExprId): ImportExpr[] {
    const { file } = this;
    return (file.exprs[id].kind === "name" ? file.assignmentsOf(id) : [id])
      .map((one) => file.exprs[one]).filter((expr) => expr.kind === "import");
  }

  /** In `module.name`, only the name is reached. */
  #isPassedThrough(owner: Declaration, member: ExprId): boolean {
    if (owner.kind === "module") return true;
    const isNamespace = isExportedObject(owner) ||
      (owner.kind === "definition" && owner.definition.fact.kind === "namespace");
    const members = this.targets.of(member);
    return isNamespace && members.length > 0 && members.every(({ kind }) => kind !== "unknown");
  }

  #member(id: ExprId, expr: MemberExpr): void {
    const { classes } = this.builder;
    const found = this.targets.of(id);
    this.#named(id, expr);
    if (expr.usage === "type" || this.usage.isRebound(id, expr)) return;
    if (findsTask(this.file, expr)) this.#reach(id, expr, this.builder.nodes.sendsTasks, false);
    // `Action.create` is that class's member, and no other `create`.
    const isOwner = (owner: Declaration) =>
      isNamespace(owner) || (expr.usage === "read" && definesPlainly(owner, expr.name));
    const isSettled = this.targets.isLiteral(expr.object) ||
      (found.length > 0 && this.targets.of(expr.object).every(isOwner));
    if (!isSettled) {
      const name = expr.usage === "write" ? assigned(expr.name) : expr.name;
      this.#reach(id, expr, classes.ownMember(this.targets.classOf(expr.object), name), true);
    }
  }

  #call(id: ExprId, call: CallExpr): void {
    const { exprs } = this.file;
    const outside = this.targets.externalNameOf(call.callee) ?? "";
    const [first, second] = call.arguments.map(({ value }) => value);
    if (ATTRIBUTE_READERS.has(outside)) {
      const { nodes } = this.builder;
      const key = exprs[outside.startsWith("operator.") ? first : second];
      const isSpelled = key?.kind === "string" && !key.partial;
      this.#reach(id, call, isSpelled ? nodes.member(key.text) : nodes.readsByName, true);
    }
    if (outside === "getattr" && second !== undefined) this.#computed(id, first, second);
    if (this.usage.isEntry(call.callee)) {
      this.#reach(id, call, this.builder.nodes.callsEntries, true);
    }
    if (outside === "globals" || outside === "require") {
      const { nodes } = this.builder;
      this.#reach(
        id,
        call,
        outside === "require" ? nodes.loadsByName : nodes.module(this.file.path),
        false,
      );
    }
    if (LOADERS.test(outside)) this.#load(id, call);
    if (this.builder.usesDjango) this.#lookups(id, call);
    const origin = this.origins.of(id, call);
    if (this.usage.callsValue(call)) {
      this.#reach(id, call, this.builder.nodes.callsValues, true, {
        isRareOnLoading: !origin.isLoading,
      });
    }
    if (origin.isLoading) this.builder.registries.addCall(this, id, origin.nodes, origin.symbol);
  }

  #lookups(id: ExprId, call: CallExpr): void {
    const { exprs } = this.file;
    const isFilter = /^(filter|exclude|get|Q)$/.test(lastName(exprs, call.callee) ?? "");
    for (const { name, value } of call.arguments) {
      const given = exprs[value];
      const written = [name ?? "", given?.kind === "string" ? given.text : ""]
        .filter((text) => text.includes("__") || (isFilter && text !== "" && text === name));
      for (const part of written.flatMap((text) => text.replace(/^-/, "").split("__"))) {
        this.#reach(id, call, this.builder.nodes.lookup(part), false);
      }
    }
  }

  /** `import_module("shop.tax")` gives the module, as an import would. */
  #load(id: ExprId, call: CallExpr): void {
    const { nodes } = this.builder;
    const name = this.file.exprs[call.arguments[0]?.value ?? NONE];
    if (name?.kind !== "string" || name.partial) return;
    const target = nodes.program.resolveModule(this.file, name.text);
    if (target.kind === "file") this.#reach(id, call, nodes.module(target.path), false);
  }

  /** `getattr(object, key)` or `object[key]`. Most keys are spelled by some string, which links them. */
  #computed(id: ExprId, object: ExprId, key: ExprId | undefined): void {
    const { exprs } = this.file;
    const name = exprs[key ?? NONE];
    const cls = this.targets.classOf(object);
    if (cls && name?.kind === "string" && name.partial) {
      this.#reach(id, name, this.builder.classes.ownMember(cls, `${name.text}*`), true);
    }
    if (name?.kind === "string" || name?.kind === "constant") return;
    if (cls && this.usage.isFieldName(key ?? NONE)) return;
    const any = cls && this.builder.classes.anyMember(cls);
    this.#reach(id, exprs[id] as Place, any, false);
    this.#reach(id, exprs[id] as Place, this.builder.nodes.readsByName, true);
  }

  /** An import that leads nowhere, or a name that its module lacks: any of that name may be meant. */
  #unknown(id: ExprId, expr: Expr & Place & { name: string }, name: string): void {
    const { nodes } = this.builder;
    for (const one of new Set([name, expr.name])) this.#reach(id, expr, nodes.global(one), true);
    const owners = expr.kind === "member"
      ? this.targets.of(expr.object)
      : this.#importsBehind(id).map(({ module }) =>
        nodes.program.exports.moduleOf(this.file, module)
      );
    for (const owner of owners) {
      if (owner.kind !== "module" || owner.module.kind !== "file") continue;
      this.#reach(id, expr, this.#fallbackOf(owner.module.path), true);
    }
  }

  /** A module's `__getattr__`, which answers for any name that it lacks. */
  #fallbackOf(path: string): Node | undefined {
    const { nodes } = this.builder;
    const hook = nodes.program.file(path).module.members.get("__getattr__");
    return hook && nodes.variable(hook);
  }

  #external(id: ExprId, place: Place, name: string): void {
    const { nodes } = this.builder;
    // A global that the repository itself puts on `globalThis` or `builtins`.
    if (
      this.builder.isAssigned(name) &&
      this.builder.isDefined(name) && this.file.language.hasAmbientNames
    ) {
      this.#reach(id, place, nodes.global(name), true);
    }
    if (LOADERS.test(name)) this.#reach(id, place, nodes.loadsByName, false);
    if (PLUGIN_LOADERS.test(name)) this.#reach(id, place, nodes.loadsPlugins, false);
    if (TYPE_READERS.test(name)) this.#reach(id, place, nodes.readsTypes, false);
    if (FIXTURE_NAMERS.test(name)) this.#reach(id, place, nodes.namesFixtures, false);
    if (RENDERERS.test(name)) this.#reach(id, place, nodes.renders, false);
    if (SESSION_MAKERS.test(name)) this.#reach(id, place, nodes.hasSession, false);
    if (COMMAND_RUNNERS.test(name)) this.#reach(id, place, nodes.runsCommands, false);
    if (TASK_SENDERS.test(name)) this.#reach(id, place, nodes.sendsTasks, false);
    if (/View$/.test(name)) this.#reach(id, place, nodes.genericViews, false);
    if (/\.RedirectResponse$/.test(name)) this.#reach(id, place, nodes.redirects, false);
    if (PICKLERS.test(name)) this.#reach(id, place, nodes.pickles, true);
    if (SPAWNERS.test(name) && this.builder.isTestSide(this.file.path)) {
      this.#reach(id, place, nodes.spawns, false);
    }
  }

  #mention(id: ExprId, place: Place & { usage?: string }, found: Declaration): void {
    const { nodes } = this.builder;
    if (found.kind === "module") {
      if (found.module.kind !== "file" || place.usage === "type") return;
      this.#reach(id, place, this.#fallbackOf(found.module.path), false);
      return this.#reach(id, place, this.#nodeForModule(id, found.module.path), false);
    }
    const isOnlyNamed = place.usage === "type"
      ? !this.#areTypesRead(id, place)
      : this.usage.isClassTest(id);
    if (found.kind === "variable") {
      if (isOnlyNamed && place.usage === "type") return;
      const parent = this.layout.parentOf(id);
      const shallow = parent?.kind === "operator" && parent.method === "__contains__" &&
        parent.left === id;
      this.#reach(id, place, nodes.variable(found.variable), this.usage.isUsedAtOnce(id), {
        shallow,
      });
    } else if (found.kind === "definition") {
      const { definition } = found;
      // A wrapper is already linked from its decorator, by a link that loading does not follow.
      if (
        definition.isFunction && (isOnlyNamed || (isWrapper(definition) && !this.layout.callOf(id)))
      ) return;
      const node = isOnlyNamed ? nodes.code(definition) : nodes.value(definition);
      if (isLifespan(this, id)) return this.#reach(id, place, onStart(this.builder, node), false);
      const runs = !isOnlyNamed && this.usage.isRunAtOnce(id, definition);
      if (!isOnlyNamed && definition.fact.kind === "class" && this.usage.isInspected(id)) {
        this.#reach(id, place, this.builder.classes.anyMember(definition), false);
      }
      if (runs || !definition.isFunction || !this.usage.isKept(id)) {
        this.#reach(id, place, node, runs);
      } else this.#reach(id, place, this.#kept(definition), false);
    }
  }

  /**
   * The function is stored or passed on, as in `HANDLERS = [save]`. It counts as run on loading
   * only if the loading code also calls something that it took out of a table.
   */
  #kept(definition: Definition): Node {
    const { nodes } = this.builder;
    return this.builder.once(definition, () => {
      const node = nodes.web.node();
      nodes.web.link(node, nodes.code(definition), { deferred: true });
      nodes.web.link(node, nodes.code(definition), { when: nodes.callsEntries });
      return node;
    });
  }

  #nodeForModule(id: ExprId, path: string): Node {
    const { nodes } = this.builder;
    const call = this.layout.callGiven(id);
    const second = this.file.exprs[call?.arguments[1]?.value ?? NONE];
    // As in `setattr(module, "name", …)`.
    const isFirst = call?.arguments[0]?.value === id;
    if (isFirst && second?.kind === "string" && !second.partial) return nodes.global(second.text);
    return call || this.file.language.hasExports ? nodes.module(path) : nodes.moduleReference(path);
  }

  /** Links the mention's origin to a node; with `runs`, the file's loading reaches it too. */
  #reach(
    id: ExprId,
    place: Place,
    to: Node | undefined,
    runs: boolean,
    options?: LinkOptions,
  ): void {
    if (!to) return;
    const { nodes } = this.builder;
    const origin = this.origins.of(id, place);
    for (const from of origin.nodes) nodes.web.link(from, to, options);
    for (const route of this.builder.requests.declaring(this, id)) nodes.web.link(route, to);
    for (const variable of this.layout.variablesHolding(id)) {
      nodes.web.link(nodes.variable(variable), to, { deferred: !origin.isLoading || undefined });
    }
    if (runs && origin.isLoading) nodes.web.link(nodes.loading(this.file.path), to);
  }

  /** Frameworks build objects from the annotations of fields, and of what they decorate. */
  #areTypesRead(id: ExprId, place: Place): boolean {
    const { symbol } = this.origins.of(id, place);
    if (!symbol) return false;
    const { classes, registries } = this.builder;
    if (!this.file.language.typesAreValues) return (symbol.parent?.fact.decorators.length ?? 0) > 0;
    if (symbol.isFunction) return registries.hasActiveDecorator(symbol);
    return symbol.parent?.fact.kind === "class"
      ? classes.isDeclarative(symbol.parent)
      : symbol.fact.kind === "type";
  }
}

/** Whether it is a class whose own body binds the name. */
function definesPlainly(owner: Declaration, name: string): boolean {
  return owner.kind === "definition" && owner.definition.isClassLike &&
    owner.definition.members.has(name);
}

function isNamespace(found: Declaration): boolean {
  return found.kind === "module" || (found.kind === "external" && !PROXIES.test(found.name));
}

/**
 * The calls that Django carries to the repository's functions: signals and management commands.
 * @module
 */

import { type ExprId, NONE } from "../../collect/facts.ts";
import type { ExprRef } from "../../resolve/forward/call_finder.ts";
import type { Outcome } from "../../resolve/sites/outcome.ts";
import type { Solver } from "../../resolve/solver/solver.ts";
import type { Definition, SourceFile, Variable } from "../../resolve/source_file.ts";
import {
  allCallsNamed,
  argumentOf,
  type Call,
  callAt,
  callsNamed,
} from "../../resolve/written_calls.ts";
import type { Link, Linker, Span } from "../framework.ts";
import { decoratorsOf, itemsAt, libraryNameOf, memberNamed, stringAt } from "../syntax.ts";
import { type Model, Models } from "./models.ts";
import { Queries } from "./queries.ts";

/** A variable that holds a signal, or the bare name of one of Django's. */
type Signal = Variable | string;

interface Receiver {
  readonly definition: Definition;
  readonly signal: Signal;
  readonly senders: readonly Model[];
  /** The many-to-many field of `sender=Book.tags.through`. */
  readonly field: Definition | undefined;
  /** The function that both connects and disconnects it. Only its own calls are known to reach it. */
  readonly within: Definition | undefined;
}

export class Signals implements Linker {
  #receivers?: readonly Receiver[];

  constructor(private readonly s: Solver) {}

  outcomeAt(file: SourceFile, id: ExprId): Outcome | undefined {
    const call = callAt(file, id)!;
    if (call.receiver === NONE || !TRIGGERS.has(call.name)) return undefined;
    const possible = this.#all().filter((it) =>
      triggersOf(it).includes(call.name) &&
      (it.within?.contains(file.definitions[call.expr.owner]) ?? true)
    );
    const reached = possible.length === 0 ? [] : this.#reached(call, possible);
    if (reached.length === 0) return undefined;
    const callees = reached.map(({ definition }) => (
      { definition, isExact: false, via: "signal", passesArguments: false, bound: 0 }
    ));
    return { callees, external: true, doubt: undefined };
  }

  callsReaching(definition: Definition): ExprRef[] {
    const isPossible = definition.isFunction &&
      definition.fact.parameters.at(-1)?.kind === "keyword_rest";
    return (isPossible ? this.#all() : []).filter((it) => it.definition === definition)
      .flatMap(triggersOf).flatMap((name) => allCallsNamed(this.s.program, name));
  }

  #reached(call: Call, receivers: readonly Receiver[]): Receiver[] {
    const { file, name, receiver } = call;
    if (SENDS.includes(name)) {
      const signals = this.#signalsAt(file, receiver);
      const sent = this.s.ground.service(Models).named(file, argumentOf(call, "sender", 0));
      return receivers.filter(({ signal, senders }) =>
        signals.includes(signal) &&
        (sent.length === 0 || senders.length === 0 || senders.some((it) => sent.includes(it)))
      );
    }
    const queries = this.s.service(Queries);
    if (RELINKS.includes(name)) {
      const manager = file.exprs[receiver];
      if (manager.kind !== "member") return [];
      const models = this.s.ground.service(Models);
      const fields = queries.ofRow(file, manager.object).flatMap((model) =>
        models.field(model, manager.name)?.target ?? models.backwards(model, manager.name)?.field ??
          []
      );
      return receivers.filter(({ field }) => field && fields.includes(field));
    }
    const models = [...queries.ofRow(file, receiver), ...queries.ofQuerySet(file, receiver)];
    // In a base model's method, the row is one of a subclass.
    const isOwn = /^(?:self|super)$/.test(file.exprs[receiver].kind) ||
      file.assignmentsOf(receiver).some((id) => file.exprs[id].kind === "self");
    const heirs = (isOwn ? models : []).flatMap((it) =>
      typeof it === "string" ? [] : this.s.program.hierarchy.subclassesOf(it)
    );
    return receivers.filter(({ senders }) =>
      [...models, ...heirs].some((it) => senders.includes(it))
    );
  }

  #all(): readonly Receiver[] {
    const { program } = this.s;
    return this.#receivers ??= [
      ...[...program.pathsWith("receiver")].flatMap((path) =>
        program.file(path).definitions.flatMap((definition) =>
          decoratorsOf(definition)
            .filter((call) => /^django\.dispatch\..*receiver$/.test(libraryNameOf(program, call)))
            .flatMap((call) => this.#receiversOf(call, argumentOf(call, "signal", 0), [definition]))
        )
      ),
      ...allCallsNamed(program, "connect").flatMap((call) => {
        const given = argumentOf(call, "receiver", 0);
        const functions = given === NONE ? [] : program.definitionsOf(call.file, given);
        return this.#receiversOf(call, call.receiver, functions);
      }),
    ];
  }

  /** Django refuses a receiver that takes no `**kwargs`. */
  #receiversOf(call: Call, signals: ExprId, functions: readonly Definition[]): Receiver[] {
    const { file } = call;
    return functions.filter(({ fact }) => fact.parameters.at(-1)?.kind === "keyword_rest")
      .flatMap((definition) => {
        const models = this.s.service(Models);
        const sender = argumentOf(call, "sender", 1);
        const through = file.exprs[sender];
        const relation = through?.kind === "member" && through.name === "through" &&
          file.exprs[through.object];
        const [field] = relation && relation.kind === "member"
          ? models.named(file, relation.object).flatMap((it) =>
            models.field(it, relation.name)?.target ?? []
          )
          : [];
        const senders = models.named(file, sender);
        const owner = file.definitions[call.expr.owner];
        const isBrief = owner.isFunction &&
          callsNamed(file, "disconnect").some((it) =>
            owner.contains(file.definitions[it.expr.owner]) && it.expr.arguments.some(({ value }) =>
              this.s.program.definitionsOf(file, value).includes(definition)
            ) && (it.expr.at > call.expr.at || it.expr.owner !== owner.id)
          );
        const within = isBrief ? owner : undefined;
        return itemsAt(file, signals).flatMap((id) => this.#signalsAt(file, id))
          .map((signal) => ({ definition, signal, senders, field, within }));
      });
  }

  #signalsAt(file: SourceFile, id: ExprId): Signal[] {
    return this.s.program.declarationsOf(file, id).flatMap((found): Signal | [] => {
      if (found.kind === "external") return /^django\..*\.(\w+)$/.exec(found.name)?.[1] ?? [];
      const made = found.kind === "variable" &&
        callAt(found.variable.file, found.variable.fact.values[0]);
      return made && made.name.endsWith("Signal") ? found.variable : [];
    });
  }
}

export class Commands implements Linker {
  #files?: Map<string, string[]>;

  constructor(private readonly s: Solver) {}

  wordsFor({ kind, path }: Definition): string[] {
    return kind === "module" ? [COMMAND.exec(path)?.[1] ?? ""] : [];
  }

  linksIn(file: SourceFile): Link[] {
    return callsNamed(file, "call_command").flatMap((call) => {
      const name = this.#nameIn(call);
      return this.#modulesNamed(name).map((target): Link => ({ ...name!, target, kind: "string" }));
    });
  }

  outcomeAt(file: SourceFile, id: ExprId): Outcome | undefined {
    const call = callAt(file, id)!;
    if (call.name !== "call_command") return undefined;
    const { program } = this.s;
    const handlers = this.#modulesNamed(this.#nameIn(call)).flatMap(({ file }) =>
      file.definitions.filter(({ name, kind }) => name === "Command" && kind === "class")
    ).flatMap((cls) => memberNamed(program, cls, "handle") ?? []);
    const isExact = handlers.length === 1;
    const callees = handlers.map((definition) => (
      { definition, isExact, via: "command", passesArguments: false, bound: 1 }
    ));
    return callees.length > 0 ? { callees, external: false, doubt: undefined } : undefined;
  }

  callsReaching({ name }: Definition): ExprRef[] {
    return name === "handle" ? allCallsNamed(this.s.program, "call_command") : [];
  }

  #nameIn(call: Call): Span | undefined {
    const isDjangos = libraryNameOf(this.s.program, call).startsWith("django.");
    return isDjangos ? stringAt(call.file, argumentOf(call, "command_name", 0)) : undefined;
  }

  #modulesNamed(name: Span | undefined): Definition[] {
    const { program } = this.s;
    this.#files ??= Map.groupBy(
      program.index.files.filter((path) => COMMAND.test(path)),
      (path) => COMMAND.exec(path)![1],
    );
    return (name && this.#files.get(name.word) || []).map((path) => program.file(path).module);
  }
}

/** The methods whose call may run a receiver. */
function triggersOf({ signal }: Receiver): readonly string[] {
  if (typeof signal !== "string") return SENDS;
  return [
    ...SENDS,
    ...signal === "m2m_changed" ? RELINKS : [],
    ...signal.endsWith("_save") ? SAVES : signal.endsWith("_delete") ? DELETES : [],
  ];
}

const SENDS = ["send", "send_robust", "asend", "asend_robust"];
const SAVES = ["save", "asave", "create", "acreate", "get_or_create", "update_or_create"];
const DELETES = ["delete", "adelete"];
const RELINKS = ["add", "remove", "set", "clear", "aadd", "aremove", "aset", "aclear"];
const TRIGGERS = new Set([...SENDS, ...SAVES, ...DELETES, ...RELINKS]);
const COMMAND = /(?:^|\/)management\/commands\/([^_/][^/]*)\.py$/;

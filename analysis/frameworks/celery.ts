/**
 * Task queues. Sending a task is a call of its function.
 * @module
 */

import { type Argument, type ExprId, NONE } from "../collect/facts.ts";
import type { ExprRef } from "../resolve/forward/call_finder.ts";
import type { Program } from "../resolve/program.ts";
import type { Outcome } from "../resolve/sites/outcome.ts";
import type { Solver } from "../resolve/solver/solver.ts";
import type { Definition, SourceFile } from "../resolve/source_file.ts";
import { argumentOf, type Call, callAt, callsNamed, isKeyword } from "../resolve/written_calls.ts";
import type { Framework, Label, Link, Linker, Span } from "./framework.ts";
import { decoratorsOf, stringAt } from "./syntax.ts";

class Tasks implements Linker {
  readonly #program: Program;
  #named?: readonly (Label & { readonly task: Definition })[];

  constructor({ program }: Solver) {
    this.#program = program;
  }

  outcomeAt(file: SourceFile, id: ExprId): Outcome | undefined {
    const call = callAt(file, id)!;
    if (call.receiver === NONE || !Object.hasOwn(SENDERS, call.name)) return undefined;
    const tasks = this.#program.definitionsOf(file, call.receiver).filter(taskDecoratorOf);
    if (tasks.length === 0) return undefined;
    const callees = tasks.map((definition) => ({
      definition,
      isExact: tasks.length === 1,
      via: "task",
      passesArguments: true,
      bound: Number(isKeyword(this.#program, taskDecoratorOf(definition)!, "bind", true)),
      arguments: SENDERS[call.name](call),
    }));
    return { callees, external: false, doubt: undefined };
  }

  callsReaching(definition: Definition): ExprRef[] {
    if (!taskDecoratorOf(definition)) return [];
    const program = this.#program;
    return [...program.declarations.aliasesOf(definition)]
      .flatMap((name) => program.filesWith(name, definition.file))
      .flatMap((file) => Object.keys(SENDERS).flatMap((name) => callsNamed(file, name)));
  }

  labelsIn(file: SourceFile): Label[] {
    const uses = namesAskedIn(file)
      .map((span): Label => ({ ...span, table: TABLE, name: span.word, role: "use" }));
    return [...this.#namedIn(file), ...uses];
  }

  wordsFor(definition: Definition): string[] {
    return taskDecoratorOf(definition)
      ? this.#namedIn(definition.file).filter(({ task }) => task === definition).map(({ word }) =>
        word
      )
      : [];
  }

  /** The language itself follows a task's default name, which is its dotted path. */
  linksIn(file: SourceFile): Link[] {
    const program = this.#program;
    return namesAskedIn(file).flatMap((span) => {
      this.#named ??= [
        ...new Set(["task", "shared_task"].flatMap((it) => [...program.pathsWith(it)])),
      ]
        .flatMap((path) => this.#namedIn(program.file(path)));
      return this.#named.filter(({ name }) => name === span.word)
        .map(({ task }): Link => ({ ...span, target: task, kind: "string", isByLabel: true }));
    });
  }

  #namedIn(file: SourceFile): (Label & { readonly task: Definition })[] {
    return file.definitions.flatMap((task) => {
      const decorator = taskDecoratorOf(task);
      const span = decorator && stringAt(file, argumentOf(decorator, "name"));
      return span ? { ...span, table: TABLE, name: span.word, role: "definition", task } : [];
    });
  }
}

export const CELERY: Framework = {
  name: "Celery",
  packages: ["celery"],
  loadedFiles: [/(?:^|\/)celeryconfig\.py$/],
  registrations: [
    { kind: "task", by: "decorator", library: /^celery\./, name: /^(?:shared_|periodic_)?task$/ },
    { kind: "task", by: "method", library: /^celery\./, name: /^run$/ },
  ],
  linkers: [Tasks],
};

export const DRAMATIQ: Framework = {
  name: "Dramatiq",
  packages: ["dramatiq"],
  registrations: [{ kind: "task", by: "decorator", library: /^dramatiq\./, name: /^actor$/ }],
};

const TABLE = "task name";

/** Arguments that cannot be read, and so may be any number. */
const unread = (kind: Argument["kind"]): Argument => ({ kind, name: "", at: NONE, value: NONE });

/** What each method gives to the task. A chain puts more arguments before a signature's own. */
const SENDERS: Readonly<Record<string, (call: Call) => readonly Argument[]>> = {
  delay: ({ expr }) => expr.arguments,
  delay_on_commit: ({ expr }) => expr.arguments,
  si: ({ expr }) => expr.arguments,
  s: ({ expr }) => [unread("spread"), ...expr.arguments],
  apply: unpacked,
  apply_async: unpacked,
  apply_async_on_commit: unpacked,
  signature: (call) => [unread("spread"), ...unpacked(call)],
};

/** The `args` and `kwargs` of `apply_async`, as if they were written out. */
function unpacked(call: Call): Argument[] {
  const { file, expr } = call;
  if (expr.arguments.some(({ kind }) => kind.endsWith("spread"))) {
    return [unread("spread"), unread("keyword_spread")];
  }
  const entriesOf = (id: ExprId, spread: Argument["kind"]): Argument[] => {
    const given = file.exprs[id];
    if (!given || (given.kind === "constant" && given.type === "none")) return [];
    if (given.kind !== "container" || !given.ordered) return [unread(spread)];
    return given.entries.map((entry): Argument => {
      if (entry.spread) return unread(spread);
      if (spread === "spread") {
        return { kind: "positional", name: "", at: NONE, value: entry.value };
      }
      const key = stringAt(file, entry.key);
      return key
        ? { kind: "keyword", name: key.word, at: key.at, value: entry.value }
        : unread(spread);
    });
  };
  return [
    ...entriesOf(argumentOf(call, "args", 0), "spread"),
    ...entriesOf(argumentOf(call, "kwargs", 1), "keyword_spread"),
  ];
}

function taskDecoratorOf(definition: Definition): Call | undefined {
  return decoratorsOf(definition).find(({ name }) => /^(?:shared_|periodic_)?task$/.test(name));
}

/** In `send_task("name")`, `signature("name")`, and a schedule's `{"task": "name"}`. */
function namesAskedIn(file: SourceFile): Span[] {
  const scheduled = file.mentionsOf("task").flatMap((key) =>
    file.consumersOf(key).flatMap(({ kind, by }) => {
      const dict = kind === "part" ? file.exprs[by] : undefined;
      return dict?.kind === "container" ? dict.entries.filter((entry) => entry.key === key) : [];
    })
  );
  const sent = ["send_task", "signature"].flatMap((name) => callsNamed(file, name));
  return [
    ...scheduled.map(({ value }) => value),
    ...sent.map((call) => argumentOf(call, "name", 0)),
  ]
    .flatMap((id) => stringAt(file, id) ?? []);
}

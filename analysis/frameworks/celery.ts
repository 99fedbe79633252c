/**
 * Task queues. Sending a task is a call of its function.
 * @module
 */

import { type Argument, type ExprId, NONE } from "../collect/facts.ts";
import type { ExprRef } from "../resolve/forward/call_finder.ts";
import type { Program } from "../resolve/program.ts";
import { each } from "../resolve/rules/models.ts";
import type { Outcome } from "../resolve/sites/outcome.ts";
import type { Solver } from "../resolve/solver/solver.ts";
import type { Definition, SourceFile } from "../resolve/source_file.ts";
import {
  allCallsNamed,
  argumentOf,
  type Call,
  callAt,
  callsNamed,
  isKeyword,
} from "../resolve/written_calls.ts";
import type { Framework, Label, Link, Linker, Span } from "./framework.ts";
import { decoratorsOf, partsOf, stringAt } from "./syntax.ts";

class Tasks implements Linker {
  readonly #program: Program;
  #named?: readonly (Label & { readonly task: Definition })[];

  constructor({ program }: Solver) {
    this.#program = program;
  }

  outcomeAt(file: SourceFile, id: ExprId): Outcome | undefined {
    const call = callAt(file, id)!;
    const name = BY_NAME.includes(call.name)
      ? stringAt(file, argumentOf(call, "name", 0))
      : undefined;
    if (!name && (call.receiver === NONE || !Object.hasOwn(SENDERS, call.name))) return undefined;
    const tasks = name
      ? this.#linksOf(name).map(({ target }) => target)
      : this.#program.definitionsOf(file, call.receiver).filter(taskDecoratorOf);
    if (tasks.length === 0) return undefined;
    const partial = call.name === "signature" ? [unread("spread")] : [];
    const callees = tasks.map((definition) => ({
      definition,
      isExact: tasks.length === 1,
      via: "task",
      passesArguments: true,
      bound: Number(isKeyword(this.#program, taskDecoratorOf(definition)!, "bind", true)),
      arguments: name ? [...partial, ...unpacked(call, 1)] : SENDERS[call.name](call),
    }));
    return { callees, external: false, doubt: undefined };
  }

  callsReaching(definition: Definition): ExprRef[] {
    if (!taskDecoratorOf(definition)) return [];
    const program = this.#program;
    const direct = [...program.declarations.aliasesOf(definition)]
      .flatMap((name) => program.filesWith(name, definition.file))
      .flatMap((file) => Object.keys(SENDERS).flatMap((name) => callsNamed(file, name)));
    return [...direct, ...BY_NAME.flatMap((name) => allCallsNamed(program, name))];
  }

  labelsIn(file: SourceFile): Label[] {
    const uses = namesAskedIn(file)
      .map((span): Label => ({ ...span, table: TABLE, name: span.word, role: "use" }));
    return [...this.#namedIn(file), ...uses];
  }

  wordsFor(definition: Definition): string[] {
    if (!taskDecoratorOf(definition)) return [];
    const named = this.#namedIn(definition.file).find(({ task }) => task === definition);
    return [named?.word ?? definition.name];
  }

  linksIn(file: SourceFile): Link[] {
    return namesAskedIn(file).flatMap((span) => this.#linksOf(span));
  }

  /** A task that is given no name goes by its dotted path. */
  #linksOf(span: Span): Link[] {
    const program = this.#program;
    this.#named ??= [
      ...new Set(["task", "shared_task"].flatMap((it) => [...program.pathsWith(it)])),
    ]
      .flatMap((path) => this.#namedIn(program.file(path)));
    const named = this.#named.filter(({ name }) => name === span.word);
    if (named.length > 0 || !span.word.includes(".")) {
      return named.map(({ task }) => ({ ...span, target: task, kind: "string", isByLabel: true }));
    }
    return program.declarations.alongPath(span.file, span.word.split(".")).at(-1)!.flatMap(
      (found): Link | [] => {
        const task = found.kind === "definition" ? found.definition : undefined;
        return task && taskDecoratorOf(task) && !this.#named!.some((it) => it.task === task)
          ? { ...partsOf(span, ".").at(-1)!, target: task, kind: "string" }
          : [];
      },
    );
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

/** The functions that take a task's name. */
const BY_NAME = ["send_task", "signature"];

/** Arguments that cannot be read, and so may be any number. */
const unread = (kind: Argument["kind"]): Argument => ({ kind, name: "", at: NONE, value: NONE });

/** What each method gives to the task. A chain puts more arguments before a signature's own. */
const SENDERS: Readonly<Record<string, (call: Call) => readonly Argument[]>> = {
  delay: ({ expr }) => expr.arguments,
  delay_on_commit: ({ expr }) => expr.arguments,
  si: ({ expr }) => expr.arguments,
  s: ({ expr }) => [unread("spread"), ...expr.arguments],
  ...each("map starmap chunks", () => [unread("spread")]),
  apply: unpacked,
  apply_async: unpacked,
  apply_async_on_commit: unpacked,
  signature: (call) => [unread("spread"), ...unpacked(call)],
};

/** The `args` and `kwargs` of `apply_async`, as if they were written out. */
function unpacked(call: Call, skipped = 0): Argument[] {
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
    ...entriesOf(argumentOf(call, "args", skipped), "spread"),
    ...entriesOf(argumentOf(call, "kwargs", skipped + 1), "keyword_spread"),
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
  const sent = BY_NAME.flatMap((name) => callsNamed(file, name));
  return [
    ...scheduled.map(({ value }) => value),
    ...sent.map((call) => argumentOf(call, "name", 0)),
  ]
    .flatMap((id) => stringAt(file, id) ?? []);
}

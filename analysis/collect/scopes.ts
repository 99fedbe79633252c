/**
 * Scopes and the names in them. Reads and assignments are noted as they come and matched with their
 * variables at the end, since a declaration may follow its uses.
 * @module
 */

import { type DefinitionId, type ExprId, type NameExpr, NONE } from "./facts.ts";
import type { Space, VariableFact, VariableId } from "./facts.ts";
import type { Flow, Moment } from "./flow.ts";
import { type Assignment, History } from "./reaching.ts";

/** The same fields, still open to change. */
export type Draft<T> = { -readonly [K in keyof T]: T[K] extends readonly (infer E)[] ? E[] : T[K] };

/**
 * - `function` runs later, so it has a flow of its own. All others run in place.
 * - `class` is Python's class body: its names are members, and hidden from the functions,
 *   comprehensions and classes in it. A TypeScript class or namespace is a `block`.
 */
export type ScopeKind = "module" | "function" | "class" | "block" | "comprehension";

/** What a name can stand for. A type name passes over a `value`, and the reverse. */
export type Meaning = "value" | "type" | "both";

export class Scope {
  readonly names = new Map<string, Variable>();
  /** Python's `global` and `nonlocal` statements. */
  outerNames: Map<string, "global" | "nonlocal"> | undefined;
  /** When its last statement has run. */
  end: Moment | undefined;
  /** Where a Python module calls its own functions, which see its names as they are just then. */
  readonly runs: Moment[] = [];

  constructor(
    readonly kind: ScopeKind,
    readonly parent: Scope | undefined,
    readonly owner: DefinitionId,
    readonly flow: Flow,
    readonly space: Space,
  ) {}

  /** The nearest scope, itself included, of one of these kinds; else the module. */
  nearest(...kinds: ScopeKind[]): Scope {
    return kinds.includes(this.kind) || !this.parent ? this : this.parent.nearest(...kinds);
  }
}

/** A variable while its file is being collected. */
export interface Variable {
  readonly id: VariableId;
  readonly fact: Draft<VariableFact>;
  /** Undefined for a member that no scope shows. */
  readonly scope: Scope | undefined;
  readonly assignments: Assignment[];
  meaning: Meaning;
}

export interface Read extends Moment {
  readonly expr: Draft<NameExpr>;
  readonly scope: Scope;
  readonly meaning: Meaning;
  /** Sees what the variable holds from now on, as an export or a type does. */
  readonly deferred: boolean;
}

export interface NamedAssignment extends Assignment {
  readonly name: string;
  readonly scope: Scope;
}

/** The variable that a name means in a scope. */
export function lookUp(from: Scope, name: string, meaning: Meaning): Variable | undefined {
  let seesClass = true;
  for (let scope: Scope | undefined = from; scope; scope = scope.parent) {
    if (scope.kind !== "class" || seesClass) {
      if (scope.outerNames?.get(name) === "global") return scope.nearest().names.get(name);
      const found = scope.names.get(name);
      if (found && (found.meaning === meaning || found.meaning === "both" || meaning === "both")) {
        return found;
      }
    }
    if (scope.kind !== "block") seesClass = false;
  }
  return undefined;
}

/** Fills in each read's `variable` and `reaching`, and each variable's `values`. */
export function resolveNames(
  variables: readonly Variable[],
  assignments: readonly NamedAssignment[],
  reads: readonly Read[],
): void {
  for (const assignment of assignments) {
    lookUp(assignment.scope, assignment.name, "value")?.assignments.push(assignment);
  }
  const histories: History[] = [];
  const historyOf = ({ id, scope, assignments }: Variable) =>
    histories[id] ??= new History(scope?.flow, assignments);

  const readsOf: Read[][] = variables.map(() => []);
  for (const read of reads) {
    const variable = variableOf(read, historyOf);
    if (!variable) continue;
    read.expr.variable = variable.id;
    if (read.expr.usage !== "write") readsOf[variable.id].push(read);
  }
  for (const variable of variables) {
    const [only] = variable.assignments;
    if (variable.assignments.length > 1 || only?.mode === "narrow") {
      settle(variable, historyOf(variable), readsOf[variable.id]);
    } else if (only) variable.fact.values = [only.value];
  }
}

/** Python looks further out for a name that a class body or a module has not bound yet. */
function variableOf(read: Read, historyOf: (variable: Variable) => History): Variable | undefined {
  const { name, usage } = read.expr;
  const variable = lookUp(read.scope, name, read.meaning);
  const scope = variable?.scope;
  if (!variable || scope?.space !== "member" || scope.flow !== read.flow) return variable;
  if (usage === "write" || (read.deferred && scope.kind !== "class")) return variable;
  if (!historyOf(variable).isUnbound(read)) return variable;
  if (!scope.parent) return variable.fact.annotation === NONE ? undefined : variable;
  const outer = lookUp(new Scope("function", scope, NONE, read.flow, "local"), name, read.meaning);
  // An annotation may name a class that the body defines further down.
  return outer ?? (read.deferred && variable.fact.definition === NONE ? variable : undefined);
}

function settle(variable: Variable, history: History, reads: readonly Read[]): void {
  const capture = firstCapture(history.home, reads);
  let values = lastingValues(variable, history, capture);
  const inner = capture ? seenByFunctions(variable, history, capture, values) : values;
  const reaching = reads.map((read) =>
    read.deferred ? values : history.reaching(read, read.flow === history.home ? values : inner)
  );
  if (reaching.includes(undefined)) values = history.all();
  variable.fact.values = values;
  reads.forEach(({ expr }, index) => {
    const found = reaching[index];
    if (found && !areSame(found, values)) expr.reaching = found;
  });
}

/** Past this many runs times assignments, a module's functions are taken to see every value. */
const MAX_RUNS_FOLLOWED = 2000;

function seenByFunctions(
  variable: Variable,
  history: History,
  capture: Moment,
  values: ExprId[],
): ExprId[] {
  const runs = variable.scope?.runs.filter(({ order }) => order > capture.order) ?? [];
  if (runs.length === 0) return values;
  if (runs.length * variable.assignments.length > MAX_RUNS_FOLLOWED) return history.all();
  const seen = new Set([...values, ...runs.flatMap((run) => history.held(run, false))]);
  return [...seen].sort((a, b) => a - b);
}

/** What code outside the variable's own flow can see of it. */
function lastingValues({ scope }: Variable, history: History, capture?: Moment): ExprId[] {
  if (!scope?.end) return history.all();
  if (scope.space === "member") {
    const held = history.held(scope.end, false);
    return held.length > 0 ? held : history.all();
  }
  return capture ? history.held(capture, true) : history.all();
}

/** When the first inner function, export or type that reads a variable comes to be. */
function firstCapture(home: Flow | undefined, reads: readonly Read[]): Moment | undefined {
  let first: Moment | undefined;
  for (const read of reads) {
    if (read.flow === home && !read.deferred) continue;
    let moment: Moment = read;
    while (moment.flow !== home && moment.flow.origin) moment = moment.flow.origin;
    if (!first || moment.order < first.order) first = moment;
  }
  return first;
}

function areSame(left: readonly ExprId[], right: readonly ExprId[]): boolean {
  return left === right ||
    (left.length === right.length && left.every((value, index) => value === right[index]));
}

/**
 * What SQLAlchemy's sessions, queries and relationships give. A query stands as a sequence of its
 * rows. Sessions come from factories and proxies, so a call is known by the mapped class that it is
 * given, and not by its receiver.
 * @module
 */

import { lastName } from "../../collect/children.ts";
import { type ExprId, NONE } from "../../collect/facts.ts";
import type { LibraryModels } from "../../resolve/libraries.ts";
import type { Frame } from "../../resolve/solver/frame.ts";
import type { Solver } from "../../resolve/solver/solver.ts";
import { isContainer, type Values } from "../../resolve/solver/values.ts";
import type { Definition, SourceFile } from "../../resolve/source_file.ts";
import { resultOfCall } from "../../resolve/rules/calls.ts";
import { contents } from "../../resolve/rules/containers.ts";
import { evaluate } from "../../resolve/rules/evaluate.ts";
import { contentsOf, each, receiver, sequenceOf } from "../../resolve/rules/models.ts";
import { argumentOf, type Call, callAt } from "../../resolve/written_calls.ts";
import { Key } from "../../store/keys.ts";
import { rowsOf } from "../rows.ts";
import { initializerOf } from "../syntax.ts";
import { MappedClasses } from "./mapped.ts";
import { isListAt } from "./relationships.ts";

export const SQLALCHEMY_MODELS: Partial<LibraryModels> = {
  methods: {
    ...each(
      "filter_by where options limit offset outerjoin select_from with_for_update group_by unique",
      receiver,
    ),
    ...each("one one_or_none first_or_404 one_or_404 get_or_404", contentsOf(receiver)),
    paginate: receiver,
    fetchall: sequenceOf(contentsOf(receiver)),
  },
  containerTypes: each("sqlalchemy.Select sqlalchemy.sql.Select", "sequence"),
  callResult,
  inheritedMember(s, owner, name) {
    if (name !== "query" && s.program.pathsWith(Key.keyword("backref")).size === 0) {
      return undefined;
    }
    const mapped = s.ground.service(MappedClasses);
    if (!mapped.has(owner.definition)) return undefined;
    if (name === "query") return [rowsOf(s, owner)];
    const fields = owner.kind === "instance" ? mapped.backrefs(owner.definition, name) : [];
    return fields.length === 0
      ? undefined
      : fields.flatMap((field) =>
        isListAt(s, initializerOf(field)!, field.parent!, "backref")
          .flatMap((isList) => related(s, field.parent!, isList))
      );
  },
};

const GIVES_ROWS = /^(?:query|scalars|paginate|exec)$/;
const GIVES_ROW =
  /^(?:get|get_one|get_or_404|scalar|scalar_one|scalar_one_or_none|first_or_404|one_or_404)$/;
const KEEPS_ENTITY =
  /^(?:where|filter|filter_by|options|order_by|group_by|distinct|limit|offset|unique|(?:outer)?join)$/;

function callResult(s: Solver, frame: Frame, id: ExprId): Values | undefined {
  const { file } = frame;
  if (!file.language.hasKeywordArguments) return undefined;
  const call = callAt(file, id)!;
  const isMany = GIVES_ROWS.test(call.name);
  if (call.name === "relationship") return ofRelationship(s, call);
  if (call.name === "select") return ofSelection(s, frame, call);
  if (call.receiver === NONE || !(isMany || GIVES_ROW.test(call.name))) return undefined;
  const { name: before } = callAt(file, call.receiver) ?? {};
  const holder = file.exprs[call.receiver];
  const isSession = "name" in holder && /^_?(?:db|sess|\w*session)$/.test(holder.name);
  if (!isSession && (!call.name.startsWith("scalar") || before === "query")) return undefined;
  const given = isSession ? call.expr.arguments[0]?.value ?? NONE : call.receiver;
  const selection = isSession && call.name === "query" && call;
  const classes = selectedBy(s, file, given, selection);
  // A session that is awaited gives a coroutine, and awaiting a plain value leaves it as it is.
  if (classes.length > 0) return classes.flatMap((cls) => related(s, cls, isMany));
  if (selection && selection.expr.arguments.length > 1) return undefined;
  // A generic repository holds its class in a variable, and a helper is handed its statement.
  const statement = isSession ? given : statementRunAt(file, given);
  const rows = (statement === NONE ? [] : evaluate(s, frame, statement)).flatMap((value) =>
    isContainer(value) ? contents(s, value) : value.kind === "class" ? value : []
  );
  return [
    ...resultOfCall(s, frame, id, call.expr),
    ...mappedAmong(s, rows).flatMap((cls) => related(s, cls, isMany)),
  ];
}

/** A statement that selects one class stands as a sequence of its rows, as a query does. */
function ofSelection(s: Solver, frame: Frame, call: Call): Values | undefined {
  const [entity, other] = call.expr.arguments;
  const isOurs = call.receiver === NONE ||
    /^(?:db|sa|sqlalchemy)$/.test(lastName(call.file.exprs, call.receiver) ?? "");
  if (!isOurs || !entity || other) return undefined;
  const classes = evaluate(s, frame, entity.value).filter(({ kind }) => kind === "class");
  return [
    ...resultOfCall(s, frame, call.id, call.expr),
    ...mappedAmong(s, classes).flatMap((cls) => related(s, cls, true)),
  ];
}

function mappedAmong(s: Solver, values: Values): Definition[] {
  return values.flatMap((it) => it.kind === "class" || it.kind === "instance" ? it.definition : [])
    .filter((cls) => s.ground.service(MappedClasses).has(cls));
}

/** The `statement` of `session.execute(statement).unique()`, also through a variable. */
function statementRunAt(file: SourceFile, id: ExprId, depth = 0): ExprId {
  const expr = file.exprs[id];
  const call = callAt(file, id);
  if (!expr || depth > MAX_STEPS) return NONE;
  if (call && /^exec(?:ute)?$/.test(call.name)) return argumentOf(call, "statement", 0);
  const source = call?.name === "unique"
    ? call.receiver
    : expr.kind === "await"
    ? expr.value
    : file.assignmentsOf(id)[0];
  return statementRunAt(file, source ?? NONE, depth + 1);
}

const MAX_STEPS = 4;

/** The one mapped class that an expression is, or that its statement selects. */
function selectedBy(
  s: Solver,
  file: SourceFile,
  id: ExprId,
  selection: Call | false = false,
  seen = new Set<ExprId>(),
): Definition[] {
  const expr = file.exprs[id];
  if (!expr || seen.has(id) || (selection && selection.expr.arguments.length > 1)) return [];
  seen.add(id);
  const onwards = (id: ExprId, selection?: Call) => selectedBy(s, file, id, selection, seen);
  const call = callAt(file, id);
  if (call) {
    if (KEEPS_ENTITY.test(call.name)) return onwards(call.receiver);
    if (call.name === "select") return onwards(argumentOf(call, "", 0), call);
    return /^exec(?:ute)?$/.test(call.name) ? onwards(argumentOf(call, "statement", 0)) : [];
  }
  if (expr.kind === "await") return onwards(expr.value);
  const mapped = s.ground.service(MappedClasses);
  const named = expr.kind === "self" && expr.static
    ? [file.definitions[expr.definition]]
    : s.program.definitionsOf(file, id);
  const classes = named.filter((it) => mapped.has(it));
  return classes.length > 0 ? classes : file.assignmentsOf(id).flatMap((it) => onwards(it));
}

function ofRelationship(s: Solver, call: Call): Values | undefined {
  const holder = call.file.definitions[call.expr.owner];
  const cls = holder.kind === "class" ? holder : holder.parent;
  const mapped = s.ground.service(MappedClasses);
  const targets = mapped.has(cls) ? mapped.relatedBy(call) : [];
  return targets.length === 0 ? undefined : isListAt(s, call, cls!, "own")
    .flatMap((isList) => targets.flatMap((target) => related(s, target, isList)));
}

function related(s: Solver, definition: Definition, isMany: boolean): Values {
  const row = { definition, open: true };
  return [isMany ? rowsOf(s, row) : s.make.instance(row)];
}

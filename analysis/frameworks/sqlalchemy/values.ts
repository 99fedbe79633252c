/**
 * What SQLAlchemy's sessions, queries and relationships give. A query stands as a sequence of its
 * rows. Sessions come from factories and proxies, so a call is known by the mapped class that it is
 * given, and not by its receiver.
 * @module
 */

import { type ExprId, NONE } from "../../collect/facts.ts";
import type { LibraryModels } from "../../resolve/libraries.ts";
import type { Frame } from "../../resolve/solver/frame.ts";
import type { Solver } from "../../resolve/solver/solver.ts";
import type { Values } from "../../resolve/solver/values.ts";
import type { Definition, SourceFile } from "../../resolve/source_file.ts";
import { contentsOf, each, receiver, sequenceOf } from "../../resolve/rules/models.ts";
import { argumentOf, type Call, callAt } from "../../resolve/written_calls.ts";
import { Key } from "../../store/keys.ts";
import { rowsOf } from "../rows.ts";
import { initializerOf } from "../syntax.ts";
import { MappedClasses } from "./mapped.ts";
import { isListAt } from "./relationships.ts";

export const SQLALCHEMY_MODELS: Partial<LibraryModels> = {
  methods: {
    ...each("filter_by where options limit offset outerjoin group_by unique", receiver),
    ...each("one one_or_none first_or_404 one_or_404 get_or_404", contentsOf(receiver)),
    paginate: receiver,
    fetchall: sequenceOf(contentsOf(receiver)),
  },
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
  if (call.receiver === NONE || !(isMany || GIVES_ROW.test(call.name))) return undefined;
  const { name: before } = callAt(file, call.receiver) ?? {};
  const holder = file.exprs[call.receiver];
  const isSession = "name" in holder && /^_?(?:db|sess|\w*session)$/.test(holder.name);
  const classes = isSession
    ? selectedBy(s, file, call.expr.arguments[0]?.value ?? NONE, call.name === "query" && call)
    : call.name.startsWith("scalar") && before !== "query"
    ? selectedBy(s, file, call.receiver)
    : [];
  // A session that is awaited gives a coroutine, and awaiting a plain value leaves it as it is.
  return classes.length === 0 ? undefined : classes.flatMap((cls) => related(s, cls, isMany));
}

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

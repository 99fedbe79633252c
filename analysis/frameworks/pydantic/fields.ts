/**
 * The fields of pydantic's models that strings name: in validators, dumps, copies and plain data.
 * @module
 */

import { type ExprId, NONE } from "../../collect/facts.ts";
import type { Program } from "../../resolve/program.ts";
import type { Solver } from "../../resolve/solver/solver.ts";
import type { Definition, SourceFile } from "../../resolve/source_file.ts";
import { argumentOf } from "../../resolve/written_calls.ts";
import type { Link, Linker, Span } from "../framework.ts";
import { classesAt } from "../rows.ts";
import {
  callGiven,
  callKeyedBy,
  classAround,
  decoratorsOf,
  holderKeyedBy,
  initializerOf,
  libraryNameOf,
  memberNamed,
  wordsIn,
} from "../syntax.ts";

export const MODEL =
  /^pydantic(\.v1|\.main|_settings)?\.Base(Model|Settings)$|^sqlmodel(\.main)?\.SQLModel$/;

export function isModel({ hierarchy }: Program, cls: Definition | undefined): boolean {
  return cls?.kind === "class" && hierarchy.extendsExternal(cls, MODEL);
}

/** Such a field is filled under its alias, and not under its name. */
export function hasAlias(field: Definition): boolean {
  const call = initializerOf(field);
  return !!call && ["alias", "validation_alias"].some((name) => argumentOf(call, name) !== NONE);
}

const NAMES_FIELDS = /^(?:field_validator|validator|field_serializer)$/;
const TAKES_DATA = /^(?:model_validate|parse_obj|sqlmodel_update)$/;

export class Fields implements Linker {
  constructor(private readonly s: Solver) {}

  wordsFor({ kind, name, parent }: Definition): string[] {
    return kind === "variable" && isModel(this.s.program, parent) ? [name] : [];
  }

  linksIn(file: SourceFile, word = ""): Link[] {
    if (file.isTemplate || !file.language.hasKeywordArguments) return [];
    const { program } = this.s;
    return wordsIn(file, word).filter(({ isKeyword }) => !isKeyword).flatMap((span) =>
      this.#classesFor(span).filter((cls) => isModel(program, cls))
        .flatMap((model) => memberNamed(program, model, span.word) ?? [])
        .filter(({ kind }) => kind === "variable")
        .map((target): Link => ({ ...span, target, kind: "string" }))
    );
  }

  #classesFor({ file, id }: Span): Definition[] {
    const { s } = this;
    const holder = holderKeyedBy(file, id);
    if (holder !== NONE) return this.#ofTable(file, holder);
    const keyed = callKeyedBy(file, id);
    const { call, keyword = "", position } = keyed ?? callGiven(file, id) ?? {};
    if (!call) return [];
    if (NAMES_FIELDS.test(call.name) && !keyword) {
      const cls = classAround(file.definitions[call.expr.owner]);
      return cls && libraryNameOf(s.program, call).startsWith("pydantic.") ? [cls] : [];
    }
    const isDump = /^(?:model_dump\w*|dict|json)$/.test(call.name) &&
      /^(?:in|ex)clude$/.test(keyword);
    const isData = keyed &&
      (keyword === "update"
        ? TAKES_DATA.test(call.name) || /^(?:model_)?copy$/.test(call.name)
        : position === 0 && TAKES_DATA.test(call.name));
    return isDump || isData ? classesAt(s, file, call.receiver) : [];
  }

  /** `Book.model_fields`, and the `info.data` or `values` of a validator. */
  #ofTable(file: SourceFile, id: ExprId): Definition[] {
    const expr = file.exprs[id];
    if (expr.kind === "member" && /^(?:model_fields|__fields__)$/.test(expr.name)) {
      return classesAt(this.s, file, expr.object);
    }
    const isData = expr.kind === "member" && expr.name === "data";
    if (!isData && (expr.kind !== "name" || expr.name !== "values")) return [];
    const method = file.definitions[expr.owner];
    const isParameter = file.assignmentsOf(isData ? expr.object : id).some((source) => {
      const given = file.exprs[source];
      return given.kind === "parameter" && given.index > 1;
    });
    const isValidator = isParameter &&
      decoratorsOf(method).some((call) =>
        NAMES_FIELDS.test(call.name) && argumentOf(call, "", 0) !== NONE
      );
    return isValidator ? [method.parent!] : [];
  }
}

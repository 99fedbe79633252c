/**
 * The attributes that a model reads off another object under `from_attributes`. Each of its fields
 * uses the attribute of the same name, in the classes that it is seen to be validated from.
 * @module
 */

import { append, memo } from "../../base/maps.ts";
import { childrenOf } from "../../collect/children.ts";
import { type ExprId, Flag, NONE } from "../../collect/facts.ts";
import { contents } from "../../resolve/rules/containers.ts";
import { evaluate } from "../../resolve/rules/evaluate.ts";
import { memberOf } from "../../resolve/rules/members.ts";
import type { Solver } from "../../resolve/solver/solver.ts";
import { isContainer, type Values } from "../../resolve/solver/values.ts";
import type { Definition, SourceFile } from "../../resolve/source_file.ts";
import { allCallsNamed, argumentOf } from "../../resolve/written_calls.ts";
import { Key } from "../../store/keys.ts";
import type { Link, Linker } from "../framework.ts";
import { decoratorsOf, memberNamed } from "../syntax.ts";
import { hasAlias, isModel } from "./fields.ts";

interface Place {
  readonly file: SourceFile;
  readonly id: ExprId;
}

export class Attributes implements Linker {
  readonly #sources = new Map<Definition, readonly Definition[]>();
  #given?: Map<Definition, Place[]>;

  constructor(private readonly s: Solver) {}

  wordsFor(definition: Definition): string[] {
    const { kind, name, parent, file } = definition;
    const isAttribute = kind === "variable" || definition.is(Flag.getter);
    return isAttribute && file.language.hasKeywordArguments && parent?.isClassLike ? [name] : [];
  }

  linksIn(file: SourceFile, word = ""): Link[] {
    if (file.isTemplate || !file.language.hasKeywordArguments) return [];
    const { program } = this.s;
    return file.definitions.flatMap((field) => {
      const { name, parent, fact } = field;
      const id = name.includes(word) ? file.variableOf(field)?.fact.annotation ?? NONE : NONE;
      if (id === NONE || !isModel(program, parent) || hasAlias(field)) return [];
      const targets = [parent!, ...program.hierarchy.subclassesOf(parent!)]
        .filter((model) => memberNamed(program, model, name) === field)
        .flatMap((model) => this.#sourcesOf(model))
        .flatMap((cls) => memberNamed(program, cls, name) ?? []);
      const hasFallback = field.is(Flag.optional);
      return [...new Set(targets)].filter((target) => target !== field).map((target): Link => (
        { file, id, at: fact.at, word: name, target, kind: "read", hasFallback, declares: true }
      ));
    });
  }

  /** The classes of what a model is given: directly, or as a field of another model. */
  #sourcesOf(model: Definition, inside: readonly Definition[] = []): readonly Definition[] {
    const { s } = this;
    const find = () => {
      const direct = (this.#places().get(model) ?? [])
        .flatMap(({ file, id }) => evaluate(s, s.root(file), id));
      const nested = (inside.length < MAX_NESTING ? this.#fieldsOfType(model) : []).flatMap((
        field,
      ) =>
        this.#sourcesOf(field.parent!, [...inside, model]).flatMap((definition) =>
          memberOf(s, s.root(field.file), s.make.instance({ definition, open: false }), field.name)
        )
      );
      return [...new Set(this.#rowsAmong([...direct, ...nested]))];
    };
    if (inside.includes(model)) return [];
    return inside.length > 0 ? find() : memo(this.#sources, model, find);
  }

  #rowsAmong(values: Values): Definition[] {
    return values.flatMap((it) =>
      isContainer(it) && it.shape === "sequence" ? contents(this.s, it) : it
    )
      .flatMap((value) => value.kind === "instance" ? value.definition : []);
  }

  #fieldsOfType(model: Definition): Definition[] {
    const { program } = this.s;
    return program.filesWith(model.name, model.file).flatMap((file) =>
      file.definitions.filter((field) =>
        field.kind === "variable" && isModel(program, field.parent) &&
        this.#modelsIn(file, file.variableOf(field)?.fact.annotation ?? NONE).includes(model)
      )
    );
  }

  /** What each model is validated from: an argument, or what a FastAPI handler returns. */
  #places(): ReadonlyMap<Definition, readonly Place[]> {
    if (this.#given) return this.#given;
    const { program } = this.s;
    const given = this.#given = new Map<Definition, Place[]>();
    const add = (file: SourceFile, type: ExprId, values: readonly ExprId[]) => {
      for (const model of this.#modelsIn(file, type)) {
        for (const id of values) if (id !== NONE) append(given, model, { file, id });
      }
    };
    for (const call of ["model_validate", "from_orm"].flatMap((it) => allCallsNamed(program, it))) {
      add(call.file, call.receiver, [argumentOf(call, "obj", 0)]);
    }
    const usesFastApi = program.pathsWith(Key.package("fastapi"));
    for (
      const path of new Set([...usesFastApi, ...program.pathsWith(Key.keyword("response_model"))])
    ) {
      const file = program.file(path);
      for (const handler of file.definitions) {
        for (const call of decoratorsOf(handler).filter(({ name }) => ADDS_ROUTE.test(name))) {
          const model = argumentOf(call, "response_model");
          add(file, model === NONE ? handler.fact.declared : model, handler.fact.returns);
        }
      }
    }
    return given;
  }

  /** The models in a type such as `list[Book] | None`. A union of several says nothing sure of each. */
  #modelsIn(file: SourceFile, type: ExprId): Definition[] {
    const { program } = this.s;
    const within = (id: ExprId): Definition[] => {
      const expr = file.exprs[id];
      if (!expr) return [];
      if (expr.kind !== "name" && expr.kind !== "member") return childrenOf(expr).flatMap(within);
      return program.definitionsOf(file, id).filter((it) => isModel(program, it));
    };
    const found = within(type);
    return found.length === 1 ? found : [];
  }
}

/** A response holds rows, and those hold related rows. */
const MAX_NESTING = 2;
const ADDS_ROUTE = /^(?:get|post|put|patch|delete|api_route)$/;

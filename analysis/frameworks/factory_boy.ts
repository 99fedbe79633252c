/**
 * factory_boy: a factory gives instances of the `model` of its `Meta`, and its keywords are fields.
 * See https://factoryboy.readthedocs.io/en/stable/reference.html
 * @module
 */

import { NONE } from "../collect/facts.ts";
import type { Program } from "../resolve/program.ts";
import type { Solver } from "../resolve/solver/solver.ts";
import type { Definition, SourceFile } from "../resolve/source_file.ts";
import { type Call, callAt } from "../resolve/written_calls.ts";
import type { Framework, Link, Linker } from "./framework.ts";
import { rowsOf } from "./rows.ts";
import { memberNamed, settingOf, wordsIn } from "./syntax.ts";

/** The classes that `BookFactory(…)`, `BookFactory.create(…)` and the like make. */
function madeBy(program: Program, { file, expr, name, receiver }: Call): Definition[] {
  const isMethod = receiver !== NONE && /^(?:create|build)(?:_batch)?$/.test(name);
  if (!file.language.hasKeywordArguments || !(isMethod || name.endsWith("Factory"))) return [];
  return program.definitionsOf(file, isMethod ? receiver : expr.callee).flatMap((factory) => {
    const isFactory = factory.kind === "class" &&
      program.hierarchy.extendsExternal(factory, /^factory\./);
    const meta = isFactory && !(isMethod && memberNamed(program, factory, name)) &&
      memberNamed(program, factory, "Meta");
    const model = meta && meta.kind === "class" && settingOf(program, meta, "model");
    return model
      ? program.definitionsOf(model.file, model.id).filter(({ kind }) => kind === "class")
      : [];
  });
}

class FactoryKeywords implements Linker {
  constructor(private readonly s: Solver) {}

  wordsFor({ kind, name, parent }: Definition): string[] {
    return kind === "variable" && parent?.kind === "class" ? [name] : [];
  }

  linksIn(file: SourceFile, word = ""): Link[] {
    const { program } = this.s;
    return wordsIn(file, word).filter(({ isKeyword }) => isKeyword).flatMap((span) =>
      madeBy(program, callAt(file, span.id)!).flatMap((cls) =>
        memberNamed(program, cls, span.word) ?? []
      )
        .map((target): Link => ({ ...span, target, kind: "keyword" }))
    );
  }
}

export const FACTORY_BOY: Framework = {
  name: "factory_boy",
  packages: ["factory"],
  linkers: [FactoryKeywords],
  models: {
    callResult(s, { file }, id) {
      const call = callAt(file, id)!;
      const rows = madeBy(s.program, call).map((definition) => ({ definition, open: false }));
      return rows.length === 0
        ? undefined
        : rows.map((row) => call.name.endsWith("_batch") ? rowsOf(s, row) : s.make.instance(row));
    },
  },
};

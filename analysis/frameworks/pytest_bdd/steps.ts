/**
 * pytest-bdd: a line of a feature file is a use of each step function whose pattern it fits, and
 * that a test of this feature can see. `resolve/pytest/scenarios.ts` says which tests those are.
 * @module
 */

import { memo } from "../../base/maps.ts";
import { isWithin } from "../../base/paths.ts";
import { NONE } from "../../collect/facts.ts";
import type { Program } from "../../resolve/program.ts";
import { scenariosUsing } from "../../resolve/pytest/scenarios.ts";
import type { Solver } from "../../resolve/solver/solver.ts";
import type { Definition, SourceFile } from "../../resolve/source_file.ts";
import { callsNamed } from "../../resolve/written_calls.ts";
import { Key } from "../../store/keys.ts";
import type { Framework, Label, Link, Linker } from "../framework.ts";
import { spells } from "../routing/paths.ts";
import { decoratorsOf, libraryNameOf, stringAt } from "../syntax.ts";
import { literalsOf, stepsIn } from "./gherkin.ts";

/** Its word is the pattern's longest literal, which each of its uses spells. */
interface Pattern extends Label {
  fits(name: string): boolean;
  readonly step: Definition;
}

class Steps implements Linker {
  readonly #program: Program;
  readonly #patterns = new Map<SourceFile, readonly Pattern[]>();
  readonly #features = new Map<Definition, readonly string[]>();

  constructor({ program }: Solver) {
    this.#program = program;
  }

  wordsFor(step: Definition): string[] {
    return (step.fact.decorators.length > 0 ? this.#patternsIn(step.file) : [])
      .filter((it) => it.step === step).map(({ word }) => word);
  }

  linksIn(file: SourceFile): Link[] {
    const program = this.#program;
    const uses = this.#usesIn(file);
    const patterns = [...uses.length > 0 ? program.pathsWith(Key.package("pytest_bdd")) : []]
      .flatMap((path) => this.#patternsIn(program.file(path)));
    return uses.flatMap((use) =>
      patterns.filter(({ fits, step }) => fits(use.name) && this.#isSeenBy(step, file.path))
        .map(({ word, step }): Link => {
          const at = use.at + use.word.indexOf(word);
          return { file, id: NONE, at, word, target: step, kind: "string", isByLabel: true };
        })
    );
  }

  labelsIn(file: SourceFile): Label[] {
    return [...this.#patternsIn(file), ...this.#usesIn(file)];
  }

  #usesIn(file: SourceFile): Label[] {
    if (!file.path.endsWith(".feature")) return [];
    return stepsIn(this.#program.index.text(file.path) ?? "").map(({ type, text, at }) => (
      { file, id: NONE, at, word: text, table: "step", name: `${type} ${text}`, role: "use" }
    ));
  }

  /** The facts keep no string that has a space, so this reads each decorator's text. */
  #patternsIn(file: SourceFile): readonly Pattern[] {
    const program = this.#program;
    return memo(
      this.#patterns,
      file,
      () =>
        file.definitions.flatMap((step) =>
          decoratorsOf(step).flatMap((call): Pattern | [] => {
            const type = DECORATOR.exec(libraryNameOf(program, call))?.[1];
            if (!type) return [];
            WRITTEN.lastIndex = call.expr.at;
            const match = WRITTEN.exec(program.index.text(file.path)!);
            if (!match) return [];
            const [, parser, , pattern] = match;
            const literals = literalsOf(
              pattern,
              !parser || parser === "string" ? "string" : parser === "re" ? "re" : "parse",
            );
            const [longest] = literals.toSorted((a, b) => b.text.length - a.text.length);
            const word = longest?.text.trim();
            if (!word) return [];
            const fits = (name: string) => {
              const [own, text] = [
                name.slice(0, name.indexOf(" ")),
                name.slice(name.indexOf(" ") + 1),
              ];
              const texts = literals.map((it) => it.text);
              return (type === "step" || type === own) &&
                (texts.length === 1 ? text === texts[0] : spells(texts, text));
            };
            const at = match.indices![3]![0] + longest.offset + longest.text.indexOf(word);
            const name = `${type} ${pattern}`;
            return {
              file,
              id: call.id,
              at,
              word,
              table: "step",
              name,
              role: "definition",
              fits,
              step,
            };
          })
        ),
    );
  }

  /** The base folder of features is a setting, so a test's path counts wherever it fits. */
  #isSeenBy(step: Definition, feature: string): boolean {
    const named = memo(
      this.#features,
      step,
      () =>
        [...new Set(scenariosUsing(this.#program, step).map(({ file }) => file))].flatMap((file) =>
          [
            ...callsNamed(file, "scenarios").flatMap(({ expr }) => expr.arguments),
            ...callsNamed(file, "scenario").flatMap(({ expr }) => expr.arguments.slice(0, 1)),
          ].map(({ value }) =>
            stringAt(file, value)?.word.replace(/^(?:\.+(?:\/|$))+|\/$/g, "") ?? ""
          )
        ),
    );
    const steps = feature.split("/");
    return named.some((path) =>
      steps.some((_, at) => {
        const rest = steps.slice(at).join("/");
        return rest === path || isWithin(path, rest);
      })
    );
  }
}

const DECORATOR = /^pytest_bdd\.(?:steps\.)?(given|when|then|step)$/;

/** `given("…")` or `given(parsers.parse("…"))`, where one whole literal is the pattern. */
const WRITTEN =
  /\w*\(\s*(?:(?:\w+\.)?(parse|cfparse|re|string)\(\s*)?[rRuU]?(["'])((?:(?!\2)[^\\\n]|\\.)+)\2\s*[,)]/dy;

export const PYTEST_BDD: Framework = {
  name: "pytest-bdd",
  packages: ["pytest_bdd"],
  linkers: [Steps],
};

/**
 * Flask's endpoints: `url_for("shop.about")` names the view `about` of the blueprint `shop`.
 * @module
 */

import { NONE } from "../collect/facts.ts";
import type { Program } from "../resolve/program.ts";
import type { Solver } from "../resolve/solver/solver.ts";
import type { Definition, SourceFile } from "../resolve/source_file.ts";
import { argumentOf, type Call, callAt, callsNamed } from "../resolve/written_calls.ts";
import { Key } from "../store/keys.ts";
import type { Link, Linker } from "./framework.ts";
import { decoratorsOf, partsOf, stringAt, stringsAt } from "./syntax.ts";
import { HTTP_METHOD } from "./web.ts";

export class Endpoints implements Linker {
  readonly #program: Program;

  constructor({ program }: Solver) {
    this.#program = program;
  }

  wordsFor(definition: Definition): string[] {
    return routeOf(definition) ? [definition.name] : [];
  }

  linksIn(file: SourceFile, word = ""): Link[] {
    return callsNamed(file, "url_for")
      .flatMap((call) => stringsAt(file, argumentOf(call, "endpoint", 0)))
      .filter((span) => span.word.includes(word))
      .flatMap((span) => {
        const [name, blueprint] = partsOf(span, ".").reverse();
        const views = this.#program.filesWith(Key.symbol(name.word), file)
          .flatMap(({ definitions }) => definitions.filter((it) => it.name === name.word))
          .filter((view) => {
            const route = routeOf(view);
            // `.about` is relative to the blueprint that serves the request.
            return route &&
              (blueprint?.word === ""
                ? file.isTemplate || view.file === file
                : this.#blueprintOf(route) === blueprint?.word);
          });
        return views.length === 1 ? { ...name, target: views[0], kind: "string" } : [];
      });
  }

  #blueprintOf({ file, receiver }: Call): string | undefined {
    const [made] = this.#program.declarationsOf(file, receiver).flatMap((found) =>
      found.kind === "variable"
        ? callAt(found.variable.file, found.variable.fact.values[0]) ?? []
        : []
    );
    return made?.name.endsWith("Blueprint")
      ? stringAt(made.file, argumentOf(made, "name", 0))?.word
      : undefined;
  }
}

/** The decorator that makes a function a view under its own name. */
function routeOf(view: Definition): Call | undefined {
  return decoratorsOf(view).find((call) =>
    (call.name === "route" || HTTP_METHOD.test(call.name)) && call.receiver !== NONE &&
    argumentOf(call, "endpoint") === NONE && view.file.language.hasKeywordArguments
  );
}

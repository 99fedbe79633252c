/**
 * Flask's endpoints: `url_for("shop.about")` names the view `about` of the blueprint `shop`.
 * @module
 */

import type { Program } from "../../resolve/program.ts";
import type { Solver } from "../../resolve/solver/solver.ts";
import type { Definition, SourceFile } from "../../resolve/source_file.ts";
import { argumentOf, callsNamed } from "../../resolve/written_calls.ts";
import type { Label, Link, Linker } from "../framework.ts";
import type { DeclaredRoute } from "../routing/declared.ts";
import { partsOf, stringsAt } from "../syntax.ts";
import { flaskRoutes } from "./routes.ts";

export class Endpoints implements Linker {
  readonly #program: Program;

  constructor({ program }: Solver) {
    this.#program = program;
  }

  wordsFor(definition: Definition): string[] {
    const isPossible = (definition.isFunction || definition.isClassLike) &&
      definition.file.language.hasKeywordArguments && this.#program.pathsWith("url_for").size > 0;
    return (isPossible ? flaskRoutes(this.#program) : [])
      .flatMap((route) => viewOf(route) === definition ? route.name?.split(".").at(-1) ?? [] : []);
  }

  linksIn(file: SourceFile, word = ""): Link[] {
    return askedIn(file).filter((use) => use.word.includes(word)).flatMap((use) => {
      // `.about` is relative to the blueprint that serves the request.
      const routes = flaskRoutes(this.#program).filter(({ name, handler }) =>
        use.name.startsWith(".")
          ? name?.endsWith(use.name) && (file.isTemplate || handler?.file === file)
          : name === use.name
      );
      const [target, other] = new Set(routes.map(viewOf));
      return target && !other
        ? { ...use, target, kind: "string", isByLabel: !!routes[0].named }
        : [];
    });
  }

  /** A view that goes by its own name is a symbol, and so needs no label. */
  labelsIn(file: SourceFile): Label[] {
    const mayName = file.mentionsOf("as_view").length > 0 ||
      file.callsWithKeyword("endpoint").length > 0 ||
      file.mentionsOf("add_url_rule").length > 0;
    const given = (mayName ? flaskRoutes(this.#program) : []).flatMap((
      { name, named },
    ): Label | [] =>
      named?.file === file ? { ...named, table: TABLE, name: name!, role: "definition" } : []
    );
    return [...new Map(given.map((it) => [it.name, it])).values(), ...askedIn(file)];
  }
}

const TABLE = "endpoint";

function askedIn(file: SourceFile): Label[] {
  return callsNamed(file, "url_for")
    .flatMap((call) => stringsAt(file, argumentOf(call, "endpoint", 0)))
    .map((span) => ({ ...partsOf(span, ".").at(-1)!, table: TABLE, name: span.word, role: "use" }));
}

/** The function, or the class of which the handler is a method. */
function viewOf({ handler, middleware }: DeclaredRoute): Definition | undefined {
  return handler?.kind === "method"
    ? middleware.findLast((it) => it.isClassLike) ?? handler
    : handler;
}

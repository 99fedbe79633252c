/**
 * The endpoints of Flask and FastAPI: `url_for("shop.about")` names the view `about` of the
 * blueprint `shop`, and `url_path_for("about")` the route of that name.
 * @module
 */

import type { Program } from "../../resolve/program.ts";
import type { Solver } from "../../resolve/solver/solver.ts";
import type { Definition, SourceFile } from "../../resolve/source_file.ts";
import { argumentOf, callsNamed } from "../../resolve/written_calls.ts";
import type { Label, Link, Linker } from "../framework.ts";
import type { DeclaredRoute } from "./declared.ts";
import { partsOf, stringsAt } from "../syntax.ts";

export abstract class Endpoints implements Linker {
  readonly #program: Program;

  constructor({ program }: Solver) {
    this.#program = program;
  }

  protected abstract routes(program: Program): readonly DeclaredRoute[];

  wordsFor(definition: Definition): string[] {
    const isPossible = (definition.isFunction || definition.isClassLike) &&
      definition.file.language.hasKeywordArguments &&
      ASKERS.some((name) => this.#program.pathsWith(name).size > 0);
    return (isPossible ? this.routes(this.#program) : [])
      .flatMap((route) => viewOf(route) === definition ? route.name?.split(".").at(-1) ?? [] : []);
  }

  linksIn(file: SourceFile, word = ""): Link[] {
    return askedIn(file).filter((use) => use.word.includes(word)).flatMap((use) => {
      // `.about` is relative to the blueprint that serves the request.
      const routes = this.routes(this.#program).filter(({ name, handler }) =>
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
      ["endpoint", "name"].some((keyword) => file.callsWithKeyword(keyword).length > 0) ||
      file.mentionsOf("add_url_rule").length > 0;
    const given = (mayName ? this.routes(this.#program) : []).flatMap((
      { name, named },
    ): Label | [] =>
      named?.file === file ? { ...named, table: TABLE, name: name!, role: "definition" } : []
    );
    return [...new Map(given.map((it) => [it.name, it])).values(), ...askedIn(file)];
  }
}

const TABLE = "endpoint";
const ASKERS = ["url_for", "url_path_for"];

function askedIn(file: SourceFile): Label[] {
  return ASKERS.flatMap((name) => callsNamed(file, name))
    .flatMap((call) => stringsAt(file, argumentOf(call, "endpoint", 0)))
    .map((span) => ({ ...partsOf(span, ".").at(-1)!, table: TABLE, name: span.word, role: "use" }));
}

/** The function, or the class of which the handler is a method. */
function viewOf({ handler, middleware }: DeclaredRoute): Definition | undefined {
  return handler?.kind === "method"
    ? middleware.findLast((it) => it.isClassLike) ?? handler
    : handler;
}

/**
 * The names of URLs: where a route has one, and where `reverse` or `{% url %}` asks for it.
 * @module
 */

import { type ExprId, NONE } from "../../collect/facts.ts";
import type { Program } from "../../resolve/program.ts";
import type { Solver } from "../../resolve/solver/solver.ts";
import type { Definition, SourceFile } from "../../resolve/source_file.ts";
import { argumentOf, type Call, callAt, callsNamed } from "../../resolve/written_calls.ts";
import { shelvedList } from "../../store/shelf.ts";
import { type Label, type Link, type Linker, names, type Span } from "../framework.ts";
import { libraryNameOf, partsOf, stringAt, stringsAt, wordsIn } from "../syntax.ts";
import { tagsIn } from "../templates/directives.ts";
import { djangoRoutes } from "./routes.ts";

interface NamedUrl extends Label {
  readonly views: readonly Definition[];
}

export class UrlNames implements Linker {
  readonly #program: Program;
  #all?: readonly NamedUrl[];
  #words?: readonly { readonly word: string; readonly views: readonly string[] }[];

  constructor({ program }: Solver) {
    this.#program = program;
  }

  labelsIn(file: SourceFile): Label[] {
    // `path` is an everyday name, and to read the routes loads all the views.
    const isRouter = (id: ExprId) => this.#program.externalNameOf(file, id)?.startsWith("django.");
    const mayGive =
      ["urlpatterns", "re_path", "register"].some((it) => file.mentionsOf(it).length > 0) ||
      file.mentionsOf("path").some(isRouter) || callsNamed(file, "path").length > 0 ||
      file.module.members.has("urlpatterns");
    const given = mayGive ? this.#given().filter((url) => url.file === file) : [];
    return [...given, ...this.#askedIn(file)];
  }

  wordsFor(definition: Definition): string[] {
    const isPossible = (definition.isFunction || definition.isClassLike) &&
      definition.file.language.hasKeywordArguments;
    if (!isPossible) return [];
    // Every question about a function comes here, and to read the routes loads all the views.
    this.#words ??= shelvedList(
      this.#program.index.shelf,
      "URL names",
      () =>
        this.#given().map(({ name, views }) => ({
          word: name.split(":").at(-1)!,
          views: views.map(({ place }) => place),
        })),
    );
    const { place } = definition;
    return this.#words.filter(({ views }) => views.includes(place)).map(({ word }) => word);
  }

  /** A name that is asked for is a use of the view behind it. */
  linksIn(file: SourceFile, word = ""): Link[] {
    return this.#askedIn(file).filter((use) => use.word.includes(word)).flatMap((use) =>
      this.#given().filter((url) => names(use, url)).flatMap(({ views }) => views)
        .map((target): Link => ({ ...use, target, kind: "string", isByLabel: true }))
    );
  }

  #given(): readonly NamedUrl[] {
    return this.#all ??= djangoRoutes(this.#program).flatMap((route) => {
      const { name, appName, named, handler, middleware, file, at } = route;
      // Without a `basename`, a view set's names are written nowhere.
      const span = named ?? { file, id: NONE, at, word: name?.split(":").at(-1) ?? "" };
      const views = [...handler ? [handler] : [], ...middleware.filter((it) => it.isClassLike)];
      return [...new Set([name, appName])].flatMap((name): NamedUrl | [] =>
        name ? { ...span, table: TABLE, name, role: "definition", views } : []
      );
    });
  }

  #askedIn(file: SourceFile): Label[] {
    const spans = file.isTemplate
      ? tagsIn(file, "url").flatMap((tag) => stringsAt(file, argumentOf(tag, "", 0)))
      : [
        ...ASKERS.flatMap((name) => callsNamed(file, name)).filter((call) => this.#isDjangos(call))
          .flatMap((call) => stringsAt(file, argumentOf(call, "viewname", 0))),
        ...this.#inOptions(file),
      ];
    // A name with its namespace is one wherever it stands: helpers, tags and test cases pass it on.
    const others = (file.language.hasKeywordArguments ? wordsIn(file, ":") : [])
      .filter(({ word, id }) =>
        /^[\w-]+(?::[\w-]+)+$/.test(word) && !spans.some((it) => it.id === id)
      );
    return [...spans, ...others].filter(({ word }) => /^[\w:.-]+$/.test(word)).map((span) => ({
      ...partsOf(span, ":").at(-1)!,
      table: TABLE,
      name: span.word,
      role: "use",
      isWhole: !spans.includes(span),
    }));
  }

  /** `LOGIN_URL = "login"`, `RedirectView.as_view(pattern_name="home")` and the like. */
  #inOptions(file: SourceFile): Span[] {
    const assigned = file.facts.variables.filter(({ name }) => OPTIONS.test(name))
      .flatMap(({ values }) => values);
    const passed = wordsIn(file, "_").filter(({ isKeyword, word }) =>
      isKeyword && OPTIONS.test(word)
    )
      .map(({ id, word }) => argumentOf(callAt(file, id)!, word));
    return [...assigned, ...passed].flatMap((id) => stringAt(file, id) ?? []);
  }

  #isDjangos(call: Call): boolean {
    return /^(?:django|rest_framework)\./.test(libraryNameOf(this.#program, call));
  }
}

const TABLE = "URL name";
const ASKERS = ["reverse", "reverse_lazy", "redirect", "resolve_url"];
const OPTIONS = /^(?:LOG(?:IN|OUT)(?:_REDIRECT)?_URL|login_url|pattern_name|view_name|next_page)$/;

/**
 * The names that Django makes up: a model's permissions, and the columns that `annotate` adds.
 * @module
 */

import { lastName } from "../../collect/children.ts";
import type { Solver } from "../../resolve/solver/solver.ts";
import type { Definition, SourceFile } from "../../resolve/source_file.ts";
import { callsNamed } from "../../resolve/written_calls.ts";
import type { Label, Link, Linker, Span } from "../framework.ts";
import { callGiven, membersIn, wordsIn } from "../syntax.ts";
import { MIGRATIONS, Models } from "./models.ts";

/** `"shop.add_book"`, `codename="add_book"`, and `perms.shop.add_book` in a template. */
export class Permissions implements Linker {
  readonly #models: Models;

  constructor(s: Solver) {
    this.#models = s.ground.service(Models);
  }

  wordsFor(definition: Definition): string[] {
    return this.#models.isModel(definition) ? [definition.name.toLowerCase()] : [];
  }

  linksIn(file: SourceFile, word = ""): Link[] {
    if (MIGRATIONS.test(file.path) || !file.language.hasKeywordArguments) return [];
    const written = wordsIn(file, word).filter(({ isKeyword }) => !isKeyword).flatMap((span) => {
      const [, app, codename] = /^(?:(\w+)\.)?(\w+)$/.exec(span.word) ?? [];
      if (!CODENAME.test(codename ?? "")) return [];
      const isPermission = app || callGiven(file, span.id)?.keyword === "codename";
      return isPermission ? this.#linksOf(span, app) : [];
    });
    const read = (file.isTemplate ? membersIn(file, (name) => CODENAME.test(name)) : [])
      .flatMap((span) => {
        const app = file.exprs[span.object];
        const isPermission = app.kind === "member" && lastName(file.exprs, app.object) === "perms";
        return isPermission ? this.#linksOf(span, app.name) : [];
      });
    return [...written, ...read];
  }

  #linksOf(span: Span, app: string | undefined): Link[] {
    const word = span.word.split(".").at(-1)!.replace(CODENAME, "");
    const at = span.at + span.word.length - word.length;
    return this.#models.inLowerCase(word, app)
      .map((target) => ({ file: span.file, id: span.id, at, word, target, kind: "string" }));
  }
}

const CODENAME = /^(?:add|change|delete|view)_(?=\w)/;

/** What `annotate(total=…)` adds is read as an attribute, a lookup or an ordering, anywhere. */
export class Annotations implements Linker {
  labelsIn(file: SourceFile): Label[] {
    return ["annotate", "alias"].flatMap((name) => callsNamed(file, name)).flatMap(({ id, expr }) =>
      expr.arguments.filter(({ kind }) => kind === "keyword").map(({ name, at }): Label => ({
        ...{ file, id, at, word: name, name, table: "annotation", role: "definition" },
        isUsedIn: (path) => !MIGRATIONS.test(path) && !/\.[cm]?[jt]sx?$/.test(path),
      }))
    );
  }
}

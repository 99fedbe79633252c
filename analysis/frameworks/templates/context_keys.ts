/**
 * The names under which a view hands values to its template. They are labels, so that the template's
 * uses of one are pointed out when the view drops it.
 * @module
 */

import type { ExprId } from "../../collect/facts.ts";
import type { Solver } from "../../resolve/solver/solver.ts";
import type { Definition, SourceFile } from "../../resolve/source_file.ts";
import { callAt } from "../../resolve/written_calls.ts";
import type { Label, Linker, Span } from "../framework.ts";
import { callGiven, stringAt, wordsIn } from "../syntax.ts";
import { TemplateFiles } from "./files.ts";

export class ContextKeys implements Linker {
  readonly #files: TemplateFiles;

  constructor(s: Solver) {
    this.#files = s.ground.service(TemplateFiles);
  }

  labelsIn(file: SourceFile): Label[] {
    const links = file.isTemplate ? [] : this.#files.linksIn(file);
    const words = links.length > 0 ? wordsIn(file) : [];
    return links.flatMap(({ id, word: template, target }) => {
      const owner = ownerOf(file, id).symbol;
      const view = owner.kind === "variable" ? owner.parent! : owner;
      const rendering = callGiven(file, id)?.call.id;
      const chosen = stringAt(file, view.members.get("context_object_name")?.fact.values[0]);
      const keys = (view.parent ? words : []).filter((span) =>
        view.contains(ownerOf(file, span.id)) &&
        (span.isKeyword
          ? span.id === rendering || /^(?:update|dict)$/.test(callAt(file, span.id)!.name)
          : isKey(span))
      );
      return [...keys, ...chosen ? [chosen] : []].map((span): Label => ({
        ...span,
        table: `${template} context key`,
        name: span.word,
        role: "definition",
        isName: true,
        isUsedIn: (path) => this.#partsOf(target.file).has(path),
      }));
    });
  }

  /** A template, and those that it extends or includes, which see the same context. */
  #partsOf(template: SourceFile): Set<string> {
    const parts = new Set([template]);
    // The set grows while it is walked.
    for (const part of parts) {
      for (const { target } of this.#files.linksIn(part)) parts.add(target.file);
    }
    return new Set([...parts].map(({ path }) => path));
  }
}

/** Whether a string is the key of a dict, or of an entry that is stored. */
function isKey({ file, id }: Span): boolean {
  return file.consumersOf(id).some(({ kind, by }) => {
    const user = kind === "part" ? file.exprs[by] : undefined;
    return user?.kind === "container"
      ? user.entries.some(({ key }) => key === id)
      : user?.kind === "index" && user.usage === "write";
  });
}

function ownerOf(file: SourceFile, id: ExprId): Definition {
  const expr = file.exprs[id];
  return "owner" in expr ? file.definitions[expr.owner] : file.module;
}

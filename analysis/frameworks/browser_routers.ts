/**
 * Angular's router and Vue Router. Their tables are not read as routes. The words in them are labels,
 * so that the lines which still spell one are pointed out when a table drops it.
 * @module
 */

import type { Solver } from "../resolve/solver/solver.ts";
import type { SourceFile } from "../resolve/source_file.ts";
import type { Framework, Label, Linker, Span } from "./framework.ts";
import { partsOf, stringAt } from "./syntax.ts";

const PACKAGES = ["@angular/router", "vue-router"];

class RouteWords implements Linker {
  constructor(private readonly s: Solver) {}

  labelsIn(file: SourceFile): Label[] {
    const { index } = this.s.program;
    const imports = index.isIndexed(file.path) ? index.importsOf(file.path) : [];
    return (imports.some((it) => PACKAGES.includes(it)) ? file.exprs : []).flatMap((expr) => {
      const entries = expr.kind === "container" ? expr.entries : [];
      const entry = (name: string) => entries.find(({ key }) => stringAt(file, key)?.word === name);
      if (!TARGETS.some(entry)) return [];
      const [path, name] = ["path", "name"].map((key) => stringAt(file, entry(key)?.value));
      return [
        ...(path ? partsOf(path, "/") : []).flatMap((step) => {
          const [, colon, word] = /^(:?)([\w-]+)/.exec(step.word) ?? [];
          if (!word) return [];
          return colon
            ? labelOf({ ...step, at: step.at + 1, word }, "route parameter", /param/i)
            : labelOf({ ...step, word }, "route path", /["'`](?:[\w/${}-]*\/)$|\[["']$/);
        }),
        ...path && name ? [labelOf(name, "route name", /\b(?:name|to)\b[:=\s]+["'`]$/)] : [],
      ];
    });
  }
}

/** The keys that make an object with a `path` a route. */
const TARGETS = ["component", "components", "loadComponent", "loadChildren", "children"];

function labelOf(span: Span, table: string, lead: RegExp): Label {
  return { ...span, table, name: span.word, role: "definition", isUsedIn: () => true, lead };
}

export const BROWSER_ROUTERS: Framework = {
  name: "Angular's router and Vue Router",
  packages: PACKAGES,
  linkers: [RouteWords],
};

/**
 * `bench components FOLDER --tools FOLDER [--registry FILE]… [--angular TSCONFIG] [--trpc TSCONFIG]`:
 * how many of the uses that a framework's own tools find does ripple resolve, and how many rightly?
 * The tools folder has `vue`, and as needed `svelte`, `@astrojs/compiler` and `@angular/compiler`.
 * `--keep FILE` stores the uses for the next run. None of the repository's code runs.
 * @module
 */

import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { Repository } from "@ripple/analysis/internal/repository";
import { memo } from "../../analysis/base/maps.ts";
import type { Graph } from "../../analysis/graph/graph.ts";
import type { CodeSymbol } from "../../analysis/graph/model.ts";
import { BenchError } from "../process.ts";
import { islandUses } from "./islands.ts";
import { angularUses, directiveUses, procedureUses, programOf, storeUses } from "./typed.ts";
import type { Use } from "./uses.ts";
import { vueUses } from "./vue.ts";

export async function main(args: string[]): Promise<number> {
  const { values, positionals: [folder] } = parseArgs({
    args,
    allowPositionals: true,
    options: {
      tools: { type: "string", default: "." },
      registry: { type: "string", multiple: true, default: [] },
      angular: { type: "string" },
      trpc: { type: "string" },
      keep: { type: "string" },
      misses: { type: "boolean" },
    },
  });
  if (!folder) throw new BenchError("Cannot measure components: name a repository's folder");
  const root = resolve(folder);
  const load = createRequire(join(resolve(values.tools), "package.json"));
  const graph = await new Repository(root).graph();
  const texts = new Map(graph.index.files.map((path) => [path, graph.index.text(path)!]));
  const find = (): Use[] => {
    const tsconfig = values.angular ?? values.trpc;
    if (!tsconfig) {
      return [
        ...vueUses(load("vue/compiler-sfc"), texts, values.registry),
        ...islandUses(load, texts),
      ];
    }
    const program = programOf(root, tsconfig);
    return values.angular
      ? [angularUses, directiveUses].flatMap((it) => it(load("@angular/compiler"), program, root))
      : [procedureUses, storeUses].flatMap((it) => it(program, root));
  };
  const isKept = values.keep !== undefined && existsSync(values.keep);
  const uses: Use[] = isKept ? JSON.parse(Deno.readTextFileSync(values.keep!)) : find();
  if (values.keep && !isKept) Deno.writeTextFileSync(values.keep, JSON.stringify(uses));
  const distinct = new Map(uses.map((use) => [`${use.kind} ${use.path} ${use.at}`, use]));
  const indexed = [...distinct.values()].filter(({ path, target }) => target || texts.has(path));
  const judge = new Judge(graph);
  for (const [kind, some] of Map.groupBy(indexed, ({ kind }) => kind)) {
    const counts = { right: 0, wrong: 0, none: 0 };
    for (const use of some) {
      const verdict = judge.verdictOn(use);
      counts[verdict]++;
      if (values.misses && (verdict === "wrong" || (verdict === "none" && use.target))) {
        const text = texts.get(use.path)?.slice(use.at, use.at + 30).split("\n")[0];
        console.log(`  ${verdict} ${kind}: ${use.path} ${text} (${use.target?.path})`);
      }
    }
    const total = some.filter(({ target }) => target).length;
    const precision = (counts.right / (counts.right + counts.wrong)).toFixed(3);
    console.log(`${kind}: ${counts.right} of ${total} resolved, precision ${precision}`);
  }
  return 0;
}

class Judge {
  readonly #answers = new Map<string, Map<number, { at: number; symbol: CodeSymbol }[]>>();

  constructor(private readonly graph: Graph) {}

  verdictOn({ kind, path, at, target }: Use): "right" | "wrong" | "none" {
    const { graph } = this;
    if (!graph.index.isIndexed(path)) return "none";
    const answers = memo(this.#answers, path, () =>
      Map.groupBy([
        ...graph.referencesIn(path).map(({ at, target }) => ({ at, symbol: target })),
        ...graph.sitesIn(path).flatMap(({ at, edges }) =>
          edges.filter(({ via }) => via !== "callback").map(({ callee }) => ({
            at,
            symbol: callee,
          }))
        ),
      ], ({ at }) => at));
    const symbols = (answers.get(at) ?? [])
      .map(({ symbol }) => symbol.name === "constructor" ? symbol.parent! : symbol)
      .filter((symbol) => kind !== "procedure" || target || this.#isProcedure(symbol));
    // A template's name may be one that its script imports, which Vue's compiler does not follow.
    const isBound = target?.path === path && graph.program.file(path).mentionsOf(target.name ?? "")
      .some((id) => {
        const { exprs, facts } = graph.program.file(path);
        const expr = exprs[id];
        return expr.kind === "name" && expr.at === at &&
          facts.variables[expr.variable]?.owner === 0;
      });
    const fits = ({ path, name }: CodeSymbol) =>
      // `defineModel` declares its prop and the event that updates it as one symbol.
      target !== undefined && [name, `update:${name}`].includes(target.name ?? name) &&
      (path === target.path || kind === "auto-import" && this.#passesOn(target.path, path));
    return isBound || symbols.some(fits) ? "right" : symbols.length > 0 ? "wrong" : "none";
  }

  /** A registry names the file that exports a name, which may be an index of others. */
  #passesOn(named: string, found: string): boolean {
    return this.graph.program.importsOf(named).includes(found);
  }

  #isProcedure({ path, fact }: CodeSymbol): boolean {
    const text = this.graph.index.text(path)!.slice(fact.start, fact.end);
    return fact.kind === "variable" && /\.(query|mutation|subscription)\(/.test(text);
  }
}

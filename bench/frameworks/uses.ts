/**
 * A use is resolved where ripple ties that word, on those lines, to the target that was seen.
 * @module
 */

import type { Graph } from "../../analysis/graph/graph.ts";
import type { Judged, SeenUse } from "./seen.ts";

/** A signal or an event reaches all of its receivers, so each of them counts by itself. */
const REACHES_ALL = /^(?:signal|event)\b/;

export function judgeUses(graph: Graph, uses: readonly SeenUse[]): Judged[] {
  return [...Map.groupBy(uses, ([, path]) => path)].flatMap(([path, inFile]) => {
    const text = graph.index.text(path) ?? "";
    const found = !graph.index.isIndexed(path) ? [] : [
      ...graph.referencesIn(path).map(({ line, at, target }) => ({ line, at, target, via: "" })),
      ...graph.sitesIn(path).flatMap(({ line, at, edges }) =>
        edges.map(({ callee, via }) => ({ line, at, target: callee, via: via ?? "" }))
      ),
    ];
    // One place may mean several things in the course of a run.
    const places = Map.groupBy(inFile, (use) => use.slice(0, 5).join(" "));
    return [...places.values()].flatMap((seen): Judged | Judged[] => {
      const [kind, , first, last, word] = seen[0];
      const place = `${path}:${first} ${word}`;
      const here = found.filter(({ line, at }) =>
        first <= line && line <= last && text.startsWith(word, at) &&
        !/^[A-Za-z\d]/.test(text[at + word.length] ?? "")
      );
      const fits = ({ target }: typeof here[number], [, , , , , path, name]: SeenUse) =>
        target.qualifiedName === name && target.path === (path || target.path);
      if (REACHES_ALL.test(kind)) {
        return [
          ...seen.map((use): Judged => {
            const verdict = here.some((it) => fits(it, use)) ? "right" : "missed";
            return { kind, verdict, detail: `${place} ${use[6]}` };
          }),
          ...here.filter((it) => REACHES_ALL.test(it.via) && !seen.some((use) => fits(it, use)))
            .map(({ target }): Judged => ({
              kind,
              verdict: "extra",
              detail: `${place} ${target.id}`,
            })),
        ];
      }
      const isRight = here.some((it) => seen.some((use) => fits(it, use)));
      return {
        kind,
        verdict: isRight ? "right" : here.length > 0 ? "wrong" : "missed",
        detail: [place, seen[0][6], ...here.map(({ target }) => target.id)].join(" "),
      };
    });
  });
}

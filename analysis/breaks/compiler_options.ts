/**
 * A check that is switched on in a `tsconfig.json` can fail files that did not change.
 * @module
 */

import { parse } from "jsonc-parser";
import { folderOf, isWithin, nameOf } from "../base/paths.ts";
import type { Comparison, Side } from "./comparison.ts";
import type { Unchecked } from "./model.ts";

/** Whether a file holds the TypeScript compiler's settings for its folder. */
export function isCompilerConfig(path: string): boolean {
  return /^tsconfig(\..+)?\.json$/.test(nameOf(path));
}

/** For each such file that demands more than it did, the typed files of its folder. */
export function stricterConfigs({ before, after, change }: Comparison): Unchecked[] {
  return change.files.flatMap(({ path, oldPath, status }): Unchecked | [] => {
    if (status !== "changed" || !isCompilerConfig(path)) return [];
    const [had, has] = [optionsIn(before, oldPath), optionsIn(after, path)];
    const added = Object.keys({ ...had, ...has }).filter((name) =>
      CHECKS.test(name) && has[name] !== had[name] && (has[name] === true || had[name] === false)
    );
    if (added.length === 0) return [];
    const files = after.graph.index.files
      .filter((file) => isWithin(folderOf(path), file) && /\.([cm]?tsx?|vue|svelte)$/.test(file));
    const reason = `${path} switches on ${added.join(", ")}`;
    return files.length > 0 ? { symbol: path, reason, files, needs: "type_checker" } : [];
  });
}

const CHECKS = /^(strict|no(?!Emit|Check)[A-Z]|exact|useUnknown|verbatim|isolated|erasable)/;

function optionsIn(side: Side, path: string): Record<string, unknown> {
  return parse(side.text(path).replace(/^\ufeff/, ""))?.compilerOptions ?? {};
}

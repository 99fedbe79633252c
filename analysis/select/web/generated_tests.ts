/**
 * Tells the Python test files that make tests as they load, so that only the runner can list them.
 * A false alarm runs a file whole, and a miss loses its tests, so each sign is taken widely.
 * @module
 */

import { lastName } from "../../collect/children.ts";
import type { CallExpr } from "../../collect/facts.ts";
import type { FileLinker } from "./file_linker.ts";
import { isTopLevel } from "./layout.ts";

/** Whether a test file may add tests under names that no `def` or `class` gives. */
export function generatesTests(linker: FileLinker): boolean {
  const { file, builder } = linker;
  if (file.language.testsAreBlocks) return false;
  return file.module.members.has("load_tests") ||
    WRITES_NAMES.test(builder.graph.index.text(file.path) ?? "") ||
    file.exprs.some((expr) =>
      expr.kind === "call" && isTopLevel(file.definitions[expr.owner]) && mayAddTests(linker, expr)
    ) ||
    holdsMadeSuite(linker);
}

/** Wherever these stand, since a decorator or a helper may do the work. */
const WRITES_NAMES =
  /(?:globals|locals|vars)\(\)(?:\[|\.update)|^[ \t]*setattr\(.*\n?.*["']test|^scenarios\(/m;

function mayAddTests({ file: { exprs }, targets }: FileLinker, call: CallExpr): boolean {
  const name = targets.externalNameOf(call.callee) ?? "";
  if (name !== "type") {
    return /^(setattr|globals|locals|vars|exec|types\.new_class)$/.test(name) ||
      call.arguments.some(({ value }) => isOwnModule(value));
  }
  // Without bases, as in `type("Fake", (), {})`, it is a stand-in.
  const bases = exprs[call.arguments[1]?.value];
  return bases !== undefined && (bases.kind !== "container" || bases.entries.length > 0);

  /** `sys.modules[__name__]`. */
  function isOwnModule(id: number): boolean {
    const expr = exprs[id];
    return expr?.kind === "index" && lastName(exprs, expr.keys[0]) === "__name__";
  }
}

/** `TestImap = suite_for("imap")`, where the function is the repository's own. */
function holdsMadeSuite({ file, targets }: FileLinker): boolean {
  return file.module.members.entries().some(([name, { fact }]) =>
    /^Test|Test(s|Case)?$/.test(name) && fact.values.some((id) => {
      const expr = file.exprs[id];
      return expr.kind === "call" && expr.form !== "decorator" &&
        targets.definitionsOf(expr.callee).some(({ isFunction }) => isFunction);
    })
  );
}

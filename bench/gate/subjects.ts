/**
 * The repositories that the gate is walked through, each with an honest edit and a drifting one.
 * @module
 */

import { cpSync } from "node:fs";
import { npmSource, pypiSource } from "../corpus.ts";
import { JAVASCRIPT_SUITES } from "../selection/javascript_suites.ts";
import { PYTHON_SUITES } from "../selection/python_suites.ts";

export interface Subject {
  readonly name: string;
  /** Puts its files into an empty folder. */
  install(root: string): Promise<void>;
  /** Whether its tests are really run. Otherwise a pass is reported. */
  readonly hasTests: boolean;
  readonly file: string;
  /** The symbol that is planned, and an edit to it. */
  readonly honest: Edit;
  /** Another symbol of the same file. */
  readonly drift: Edit;
}

export interface Edit {
  readonly symbol: string;
  readonly from: string;
  readonly to: string;
}

const suite = (name: string): Subject["install"] =>
  [...PYTHON_SUITES, ...JAVASCRIPT_SUITES].find((suite) => suite.name === name)!.install;

export const SUBJECTS: readonly Subject[] = [{
  name: "flask",
  install: suite("flask"),
  hasTests: true,
  file: "src/flask/helpers.py",
  honest: {
    symbol: "get_flashed_messages",
    from: "if category_filter:",
    to: "if bool(category_filter):",
  },
  drift: { symbol: "flash", from: `["_flashes"] = flashes`, to: `["_flashes"] = list(flashes)` },
}, {
  name: "zod",
  install: suite("zod"),
  hasTests: true,
  file: "src/v3/types.ts",
  honest: {
    symbol: "floatSafeRemainder",
    from: "/ 10 ** decCount",
    to: "/ Math.pow(10, decCount)",
  },
  drift: { symbol: "isValidJWT", from: "jwtRegex.test(jwt)", to: "jwtRegex.test(jwt.trim())" },
}, {
  name: "networkx",
  install: copyOf(() => pypiSource({ name: "networkx", version: "3.6.1" })),
  hasTests: false,
  file: "networkx/algorithms/isolate.py",
  honest: { symbol: "number_of_isolates", from: "sum(1 for v in", to: "sum(1 for _ in" },
  drift: { symbol: "is_isolate", from: "G.degree(n) == 0", to: "not G.degree(n)" },
}, {
  name: "rxjs",
  install: copyOf(() => npmSource({ name: "rxjs", version: "7.8.2" }), "dist"),
  hasTests: false,
  file: "src/internal/util/args.ts",
  honest: {
    symbol: "popNumber",
    from: "args.pop()! : defaultValue",
    to: "+args.pop() : defaultValue",
  },
  drift: { symbol: "last", from: "arr[arr.length - 1]", to: "arr.at(-1)" },
}];

function copyOf(fetch: () => Promise<string>, built?: string): Subject["install"] {
  return async (root) => {
    const source = await fetch();
    cpSync(source, root, { recursive: true, filter: (path) => path !== `${source}/${built}` });
  };
}

import assert from "node:assert/strict";
import { join } from "node:path";
import { compilerTruth } from "./truth.ts";

const LIBRARY = `export function parse(text: string): string;
export function parse(text: unknown) { return text; }
export const alias = parse;
export const typed: (text: string) => string = parse;
export class Base {
  constructor() {}
  get size() { return 1; }
}
export class Child extends Base {}
export class Plain {}
export interface Job { run(): void }
export interface Task { run(): void }
`;

const USES = `import { alias, Child, type Job, parse, Plain, type Task, typed } from "./library";
export function use(work: Job | Task, callback: () => void, loose: any) {
  alias("");
  typed("");
  new Child()
    .size;
  new Plain();
  work.run();
  parse.call(null, "");
  [1].push(2);
  callback();
  loose.run();
}
`;

Deno.test("the oracle names the declaration that the checker resolves", () => {
  const root = Deno.makeTempDirSync();
  try {
    Deno.writeTextFileSync(join(root, "library.ts"), LIBRARY);
    Deno.writeTextFileSync(join(root, "uses.ts"), USES);
    const { edges, sites, aliases } = compilerTruth(root, { lib: ["lib.es5.d.ts"] });
    assert.deepEqual(edges.map(({ line, callee }) => `${line} ${callee}`).sort(), [
      "3 library.ts:2",
      "4 library.ts:4",
      "5 library.ts:6",
      "6 library.ts:7",
      "7 library.ts:10",
      "8 library.ts:11",
      "8 library.ts:12",
      "9 library.ts:2",
    ]);
    assert.deepEqual(sites.filter((site) => !site.judged).map((site) => site.line), [11, 12]);
    assert.deepEqual(edges.filter((edge) => !edge.explicit).map((edge) => edge.name), ["size"]);
    assert.deepEqual(aliases, { "library.ts:1": "library.ts:2" });
  } finally {
    Deno.removeSync(root, { recursive: true });
  }
});

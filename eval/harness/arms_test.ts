import assert from "node:assert/strict";
import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratchFolder } from "../testing.ts";
import { pathWithoutRipple } from "./arms.ts";

Deno.test("ripple leaves PATH, and the programs beside it stay", () => {
  using scratch = scratchFolder();
  const bin = join(scratch.path, "bin");
  mkdirSync(bin);
  for (const name of ["claude", "ripple"]) writeFileSync(join(bin, name), "");
  const [first, second] = pathWithoutRipple(`${bin}:${scratch.path}`, scratch.path).split(":");
  assert.deepEqual([readdirSync(first), second], [["claude"], scratch.path]);
});

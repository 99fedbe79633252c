import assert from "node:assert/strict";
import { reference, REFERENCE_PATH } from "./reference.ts";

Deno.test("docs/reference.md is current; `deno task reference` writes it", async () => {
  assert.equal(await Deno.readTextFile(REFERENCE_PATH), await reference());
});

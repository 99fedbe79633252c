import assert from "node:assert/strict";
import { TestFolder } from "../snapshot/testing.ts";
import { stampOfAll } from "./build_id.ts";

Deno.test("the stamp of the code changes with any module or grammar, and not with a test", () => {
  using folder = new TestFolder({ "code/deep/a.ts": "", "grammar.wasm": "" });
  const stampAfter = (files) => {
    folder.write(files);
    return stampOfAll([folder.path("code"), folder.path("grammar.wasm")]);
  };
  const first = stampAfter({});
  assert.equal(stampAfter({ "code/a_test.ts": "" }), first);
  const changes = [{ "code/deep/a.ts": "1" }, { "code/b.ts": "" }, { "grammar.wasm": "1" }];
  assert.equal(new Set([first, ...changes.map(stampAfter)]).size, 4);
});

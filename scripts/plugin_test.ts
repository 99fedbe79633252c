import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pluginFiles } from "./plugin.ts";
import { ROOT } from "./project.ts";

Deno.test("the plugin is what `deno task plugin` writes", () => {
  for (const [path, text] of Object.entries(pluginFiles())) {
    assert.equal(readFileSync(join(ROOT, path), "utf8"), text, path);
  }
});

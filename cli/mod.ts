/**
 * The `ripple` command. Run this module, or call `main`.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * import { main } from "@ripple/cli";
 *
 * assert.equal(await main(["--version"]), 0);
 * ```
 * @module
 */

import { main } from "./main.ts";

export { main };

if (import.meta.main) Deno.exit(await main(Deno.args));

/**
 * The command that empties the cache.
 * @module
 */

import type { Command } from "../command.ts";

export const commands: readonly Command[] = [{
  name: "cache clear",
  summary: "Delete the index of every repository; the next query builds it again",
  examples: ["ripple cache clear"],
  async run(_, cli) {
    const answer = await cli.call<{ folder: string; bytes: number }>("clear_cache");
    cli.print(answer, ({ folder, bytes }) => [`Freed ${(bytes / 1e6).toFixed(1)} MB in ${folder}`]);
  },
}];

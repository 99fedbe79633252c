/**
 * The flags that say how tests are started, which `check` and `serve` share.
 * @module
 */

import type { Option } from "../command.ts";

/** They choose a program, so they are trusted: no tool argument can set them. */
export const RUNNER_OPTIONS: readonly Option[] = [
  {
    flags: "--test-command <command>",
    description: "start the tests with this command, from the root; no shell reads it",
    trusted: true,
  },
  {
    flags: "--python <path>",
    description: "the interpreter for pytest (default: the project's .venv, else python3)",
    trusted: true,
  },
  {
    flags: "--timeout <seconds>",
    description: "end the tests, and all that they started, after this long (default: 600)",
    type: "count",
    trusted: true,
  },
];

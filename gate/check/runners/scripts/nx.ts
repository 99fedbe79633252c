/**
 * The variables that Nx, and Lerna through it, gives a `test` task. ripple starts the runner in
 * their place, so it must give the same ones: `.env.test` may name the test database.
 * @module
 */

import { parseEnv } from "node:util";
import { parse } from "jsonc-parser";
import { RippleError } from "@ripple/analysis/internal/error";
import { inFolder } from "@ripple/analysis/internal/paths";
import { textAt } from "../../projects/files.ts";
import { foldersUpFrom } from "../../projects/projects.ts";
import type { Job, Launch } from "../runner.ts";
import { type Package, packageAt, shellFile } from "./package.ts";

/** The launch with those variables, where a `test` script above it starts Nx. */
export function withNxVariables(job: Job, launch: Launch): Launch {
  const { root, project: { folder } } = job;
  const outer = foldersUpFrom(folder).map((one) => packageAt(root, one)).findLast(startsNx);
  if (!outer) return launch;
  const options = parse(textAt(root, folder, "project.json") ?? "")?.targets?.test?.options;
  if (options?.env || options?.envFile) {
    throw new RippleError(
      "no_runner",
      `Cannot run the tests of "${folder || "."}" as Nx does: its target sets variables; ` +
        `set "command" under [check] in .ripple/config.toml`,
    );
  }
  const paths = [...new Set([folder, outer.folder])]
    .flatMap((one) => FILES.map((name) => inFolder(one, name)))
    .filter((path) => textAt(root, path));
  if (paths.length === 0) return launch;
  // A shell sets them, last of all, so that a wrapper's own values win as they do under Nx.
  const lines = paths.flatMap((path) => Object.entries(parseEnv(textAt(root, path)!)))
    .filter(([name]) => /^[A-Za-z_]\w*$/.test(name))
    .map(([name, value = ""]) => `[ "\${${name}+set}" ] || export ${name}="${quoted(value)}"`);
  return {
    ...launch,
    command: [...shellFile(job, outer, [...lines, 'exec "$@"'].join("\n")), ...launch.command],
    shown: launch.shown ?? launch.command,
    notes: [...launch.notes ?? [], `Loaded ${paths.join(", ")}, as Nx does`],
  };
}

/** In a project's folder and then in the workspace's. The first value of a name wins. */
const FILES = [
  ...[".env.test.local", ".env.test", ".test.local.env", ".test.env"],
  ...[".env.local", ".local.env", ".env"],
];

function startsNx({ scripts }: Package): boolean {
  return /(?:^|[\s/])(?:nx|lerna)\s/.test(scripts.test ?? "");
}

/** For double quotes, in which only `$NAME`, `${NAME}` and `${NAME:-plain}` are expanded. */
function quoted(value: string): string {
  return value.replace(
    /\\\$|\$(?:[A-Za-z_]\w*|\{[A-Za-z_]\w*(?::?-[\w:/.@-]*)?\})|["`\\$]/g,
    (text) => text.length > 1 ? text : `\\${text}`,
  );
}

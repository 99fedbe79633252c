/**
 * Nx, and Lerna through it. ripple starts the runner in their place, so it asks Nx for its targets
 * and gives the variables that Nx would: `.env.test` may name the test database.
 * @module
 */

import { join } from "node:path";
import { parseEnv } from "node:util";
import { folderOf, nameOf } from "@ripple/analysis/internal/paths";
import { textAt } from "../../projects/files.ts";
import { nxEnvFiles, NxTasks } from "../../projects/nx_tasks.ts";
import { foldersUpFrom } from "../../projects/projects.ts";
import { type Job, type Launch, readIfWritten } from "../runner.ts";
import { byShell, type Package, packageAt, shellFile } from "./package.ts";

/** The workspace whose tests Nx runs: by its `test` script, or for want of one. */
export function nxWorkspaceIn(
  root: string,
  paths: readonly string[],
  linesOfTest: (pkg: Package) => string[],
): NxWorkspace | undefined {
  for (const path of paths.filter((one) => nameOf(one) === "nx.json")) {
    const pkg = packageAt(root, folderOf(path));
    const line = linesOfTest(pkg).find((one) => /(?:^|[\s/])nx\s(?:.*[\s=:,])?test\b/.test(one));
    const { dependencies, devDependencies } = pkg.manifest;
    if (line || (!pkg.scripts.test && (devDependencies?.nx ?? dependencies?.nx))) {
      return { pkg, configuration: CONFIGURATION.exec(line ?? "")?.[1] };
    }
  }
  return undefined;
}

/** An Nx workspace, and the configuration that its `test` script asks for. */
export interface NxWorkspace {
  readonly pkg: Package;
  readonly configuration?: string;
}

/** Makes Nx write its projects into the job's scratch folder. */
export function graphLaunch(job: Job, { pkg }: NxWorkspace): Launch {
  const launch = byShell(job, pkg, 'nx graph "$@"', [`--file=${graphFile(job)}`]);
  return { ...launch, shown: ["nx", "graph"] };
}

/** The tasks in what `graphLaunch` wrote. Undefined where it wrote nothing. */
export function readTasks(job: Job, { pkg, configuration }: NxWorkspace): NxTasks | undefined {
  const text = readIfWritten(graphFile(job));
  return text ? new NxTasks(JSON.parse(text).graph, pkg.folder, configuration) : undefined;
}

/** The launch with the variables of the project's task, or of a `test` task under Lerna. */
export function withNxVariables(job: Job, launch: Launch): Launch {
  const { root, project: { folder, task } } = job;
  const outer = task
    ? packageAt(root, task.workspace)
    : foldersUpFrom(folder).map((one) => packageAt(root, one)).findLast(startsNx);
  if (!outer) return launch;
  const paths = (task?.envFiles ?? nxEnvFiles([folder, outer.folder], ["test"]))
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

const CONFIGURATION = /\bnx\s.*(?:\s(?:-c|--configuration)[= ]|:test:)([\w-]+)/;

function graphFile({ scratch }: Job): string {
  return join(scratch, "graph.json");
}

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

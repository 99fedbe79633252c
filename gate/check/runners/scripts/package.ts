/**
 * A JavaScript package's scripts, and the two ways to start one: by its package manager, or by a
 * shell that is given what the manager would give. Neither may download anything.
 * @module
 */

import { writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { parse } from "jsonc-parser";
import { exists } from "../../../workspace/paths.ts";
import { textAt } from "../../projects/files.ts";
import { foldersUpFrom } from "../../projects/projects.ts";
import type { Job, Launch } from "../runner.ts";

/** A `package.json`, or the tasks of a `deno.json`. */
export interface Package {
  readonly folder: string;
  // deno-lint-ignore no-explicit-any -- a manifest may hold anything
  readonly manifest: Record<string, any>;
  readonly scripts: Readonly<Record<string, string>>;
  readonly manager: "npm" | "pnpm" | "yarn" | "bun" | "deno";
  /** Whether its scripts are in no manifest, so that only a shell can run them. */
  readonly isStandIn?: boolean;
  /** The scripts that the manager runs before and after this one. */
  around(name: string): { before: string[]; after: string[] };
}

/** The package in a folder. Without a manifest it has no scripts. */
export function packageAt(root: string, folder: string): Package {
  const manifest = parse(textAt(root, folder, "package.json") ?? "") ?? {};
  const scripts = linesOf(manifest.scripts);
  const manager = managerOf(root, folder);
  // Yarn dropped `pre` and `post` scripts in version 2.
  const hasHooks = manager === "yarn"
    ? !nearest(root, folder, ".yarnrc.yml")
    : manager !== "npm" || setting(root, folder, "ignore-scripts") !== "true";
  const hook = (name: string) => hasHooks && scripts[name] ? [name] : [];
  const around = (name: string) => ({ before: hook(`pre${name}`), after: hook(`post${name}`) });
  return { folder, manifest, scripts, manager, around };
}

/** A package whose one script is this line, as for a task of Nx. */
export function standIn(root: string, folder: string, name: string, line: string): Package {
  const around = () => ({ before: [], after: [] });
  return { ...packageAt(root, folder), scripts: { [name]: line }, isStandIn: true, around };
}

/** The package whose `test` script runs a job's tests. */
export function packageOf({ root, project: { folder, task } }: Job): Package {
  return task?.start ? standIn(root, folder, "test", task.start.line) : packageAt(root, folder);
}

/** Deno's tasks in a folder, as a package. */
export function tasksAt(root: string, folder: string): Package {
  const manifest =
    parse(textAt(root, folder, "deno.json") ?? textAt(root, folder, "deno.jsonc") ?? "") ??
      {};
  const around = (name: string) => ({
    before: manifest.tasks?.[name]?.dependencies ?? [],
    after: [],
  });
  return { folder, manifest, scripts: linesOf(manifest.tasks), manager: "deno", around };
}

/** The package manager runs a script, with these words after it. */
export function byManager(job: Job, pkg: Package, name: string, words: readonly string[]): Launch {
  if (pkg.isStandIn) {
    const line = `${pkg.scripts[name]} "$@"`;
    return { ...byShell(job, pkg, line, words), shown: { line, words } };
  }
  const { manager } = pkg;
  const run = manager === "deno" ? "task" : "run";
  const separator = manager === "npm" && words.length > 0 ? ["--"] : [];
  return {
    command: [...managerCommand(job.root, pkg), run, name, ...separator, ...words],
    env: OFFLINE,
    folder: pkg.folder,
    unavailable: new RegExp(`Network access disabled|exec: ${manager}: not found`),
  };
}

/** A shell runs `text`, in which `"$@"` stands for these words. */
export function byShell(job: Job, pkg: Package, text: string, words: readonly string[]): Launch {
  const { root } = job;
  const PATH = [...programFolders(root, pkg.folder), job.project.env.PATH ?? Deno.env.get("PATH")];
  const nodeOptions = setting(root, pkg.folder, "node-options");
  return {
    command: [...yarnExec(root, pkg), ...shellFile(job, pkg, text), ...words],
    env: {
      ...OFFLINE,
      ...packageVariables(root, pkg),
      ...nodeOptions && { NODE_OPTIONS: nodeOptions },
      PATH: PATH.join(delimiter),
    },
    folder: pkg.folder,
  };
}

/** The ways to run a script as it stands. */
export function scriptLaunchesOf(job: Job, pkg: Package, name: string): Launch[] {
  const inShell = byShell(job, pkg, scriptText(pkg, name), []);
  return [byManager(job, pkg, name, []), {
    ...inShell,
    shown: { line: pkg.scripts[name], words: [] },
  }];
}

/** Keeps a text in the job's scratch folder, and gives the words that run it. */
export function shellFile(job: Job, pkg: Package, text: string): string[] {
  const file = join(job.scratch, `script-${crypto.randomUUID()}.sh`);
  writeFileSync(file, text);
  return [setting(job.root, pkg.folder, "script-shell") ?? "sh", file];
}

/** A script between its `pre` and `post` scripts, as shell text. `line` may stand in for its own. */
export function scriptText(pkg: Package, name: string, line = pkg.scripts[name]): string {
  const { before, after } = pkg.around(name);
  const step = (event: string, text = pkg.scripts[event]) =>
    `(export npm_lifecycle_event='${event.replaceAll("'", "")}'\n${text || ":"}\n)`;
  return [...before.map((one) => step(one)), step(name, line), ...after.map((one) => step(one))]
    .join(" && ");
}

/**
 * The `node_modules/.bin` folders that a script finds its programs in. npm looks above the
 * repository too, which serves a linked work tree that lies inside its checkout.
 */
export function programFolders(root: string, folder: string): string[] {
  const upFrom = (one: string): string[] =>
    dirname(one) === one ? [one] : [one, ...upFrom(dirname(one))];
  return upFrom(join(root, folder)).map((one) => join(one, "node_modules", ".bin"));
}

/** Keeps Corepack and the managers from fetching anything, and Nx from leaving a process behind. */
const OFFLINE = {
  COREPACK_ENABLE_NETWORK: "0",
  COREPACK_ENABLE_AUTO_PIN: "0",
  NX_DAEMON: "false",
  NX_NO_CLOUD: "true",
  npm_config_update_notifier: "false",
  npm_config_yes: "false",
  pnpm_config_pm_on_fail: "ignore",
  pnpm_config_verify_deps_before_run: "false",
  TURBO_TELEMETRY_DISABLED: "1",
};

const LOCKS = [
  ["pnpm", "pnpm-lock.yaml"],
  ["pnpm", "pnpm-workspace.yaml"],
  ["yarn", "yarn.lock"],
  ["bun", "bun.lock"],
  ["bun", "bun.lockb"],
  ["npm", "package-lock.json"],
] as const;

function managerOf(root: string, start: string): Package["manager"] {
  for (const folder of foldersUpFrom(start)) {
    const named = String(parse(textAt(root, folder, "package.json") ?? "")?.packageManager);
    const found = LOCKS.find(([manager]) => named.startsWith(`${manager}@`)) ??
      LOCKS.find(([, lock]) => exists(join(root, folder, lock)));
    if (found) return found[0];
  }
  return "npm";
}

/** Only Yarn knows Plug'n'Play's loader, and the variables that its settings add. */
function yarnExec(root: string, pkg: Package): string[] {
  const says = (name: string, pattern: RegExp) =>
    foldersUpFrom(pkg.folder).some((one) => pattern.test(textAt(root, one, name) ?? ""));
  if (
    [".pnp.cjs", ".env.yarn"].some((name) => nearest(root, pkg.folder, name)) ||
    says(".yarnrc.yml", /injectEnvironmentFiles/)
  ) return [...managerCommand(root, pkg), "exec"];
  // Without `--`, Yarn 1 takes the runner's options for its own.
  return pkg.manager === "yarn" && says(".yarnrc", /^"?env\b/m) ? ["yarn", "exec", "--"] : [];
}

function managerCommand(root: string, { manager, folder }: Package): string[] {
  // pnpm 10 would fetch the version that the manifest names.
  if (manager === "pnpm") return [manager, "--config.manage-package-manager-versions=false"];
  const home = manager === "yarn" ? nearest(root, folder, ".yarnrc.yml") : undefined;
  const own = home &&
    /^yarnPath:\s*["']?([^"'\n]+)/m.exec(textAt(root, home.folder, ".yarnrc.yml") ?? "");
  return own ? ["node", join(root, home.folder, own[1].trim())] : [manager];
}

function nearest(root: string, start: string, name: string): { folder: string } | undefined {
  return foldersUpFrom(start).map((folder) => ({ folder }))
    .find(({ folder }) => exists(join(root, folder, name)));
}

/** From `.npmrc`, Yarn 1's `.yarnrc`, or `pnpm-workspace.yaml`, where `node-options` is `nodeOptions`. */
function setting(root: string, folder: string, key: string): string | undefined {
  const name = key.replaceAll("-", "-?");
  const line = new RegExp(String.raw`^\s*${name}(?:\s*[=:]| )\s*(["']?)(.+?)\1\s*$`, "mi");
  return foldersUpFrom(folder)
    .flatMap((one) =>
      ["pnpm-workspace.yaml", ".yarnrc", ".npmrc"].map((file) => textAt(root, one, file))
    )
    .map((text) => line.exec(text ?? "")?.[2]).find(Boolean);
}

function packageVariables(root: string, { folder, manifest }: Package): Record<string, string> {
  const variables = (name: string, value: unknown): [string, string][] =>
    typeof value === "object" && value !== null
      ? Object.entries(value).flatMap(([key, inner]) => variables(`${name}_${key}`, inner))
      : value === undefined
      ? []
      : [[name, String(value)]];
  const { name, version, main, config } = manifest;
  const json = join(root, folder, "package.json");
  return {
    ...Object.fromEntries(variables("npm_package", { name, version, main, config, json })),
    INIT_CWD: join(root, folder),
  };
}

function linesOf(scripts: unknown): Record<string, string> {
  return Object.fromEntries(
    Object.entries(scripts ?? {}).map(([name, script]) => [name, script?.command ?? script])
      .filter(([, line]) => typeof line === "string"),
  );
}

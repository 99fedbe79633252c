/**
 * Builds an npm tarball and a wheel in `dist/packages/`. Each holds the bundle and a launcher, and
 * depends on Deno's own package in that registry, so nothing else need be installed.
 * @module
 */

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { type Zippable, zipSync } from "fflate";
import { VERSION } from "@ripple/mcp/internal";
import { build } from "./build.ts";
import { DENO_VERSION, type Layout, shellLauncher, windowsLauncher } from "./launchers.ts";
import { ROOT } from "./project.ts";

const SUMMARY = "Know what breaks before you change it";

/**
 * Builds `dist`, and from it both packages in its folder `packages`. Gives their paths.
 * `githubRepository` is the `owner/name` whose workflow will publish them.
 */
export async function buildPackages(
  dist: string,
  githubRepository?: string,
): Promise<{ tarball: string; wheel: string }> {
  await build(dist);
  const folder = join(dist, "packages");
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder);
  return { tarball: tarballOf(dist, folder, githubRepository), wheel: wheelOf(dist, folder) };
}

/**
 * Deno's binary is in a package for the platform, which lies in or beside the package `deno`. That
 * in turn lies in or beside this one. The binary is there even where install scripts are off.
 */
const NPM_LAYOUT: Layout = {
  lib: "lib",
  denos: ["node_modules/deno", "../../deno"].flatMap((deno) => [
    `${deno}/node_modules/@deno/*/deno`,
    `${deno}/../@deno/*/deno`,
  ]),
};

function tarballOf(dist: string, folder: string, githubRepository?: string): string {
  const stage = Deno.makeTempDirSync();
  const manifest = {
    name: "@ripple/cli",
    version: VERSION,
    description: SUMMARY,
    license: "MIT",
    type: "module",
    bin: { ripple: "ripple" },
    dependencies: { deno: DENO_VERSION },
    // npm refuses a package from a workflow unless it names that workflow's repository.
    ...githubRepository && {
      repository: { type: "git", url: `git+https://github.com/${githubRepository}.git` },
    },
  };
  cpSync(join(dist, "lib"), join(stage, "lib"), { recursive: true });
  for (const name of ["LICENSE", "README.md"]) cpSync(join(ROOT, name), join(stage, name));
  writeFileSync(join(stage, "ripple"), shellLauncher(NPM_LAYOUT), { mode: 0o755 });
  writeFileSync(join(stage, "package.json"), JSON.stringify(manifest, null, 2));
  const options = { cwd: stage, encoding: "utf8" } as const;
  const name = execFileSync("npm", ["pack", "--silent", "--pack-destination", folder], options);
  rmSync(stage, { recursive: true });
  return join(folder, name.trim());
}

/** An installer puts a wheel's scripts beside Deno's, and its data one folder above. */
const WHEEL_LAYOUT: Layout = { lib: "../share/ripple", denos: ["deno"] };

function wheelOf(dist: string, folder: string): string {
  const stem = `ripple_cli-${VERSION}`;
  const [data, info] = [`${stem}.data`, `${stem}.dist-info`];
  const lines = (...all: string[]) => new TextEncoder().encode(`${all.join("\n")}\n`);
  const files = new Map<string, Uint8Array>([
    ...readdirSync(join(dist, "lib")).sort().map((name): [string, Uint8Array] => [
      `${data}/data/share/ripple/${name}`,
      readFileSync(join(dist, "lib", name)),
    ]),
    // `uvx NAME` starts the script that has the package's name.
    ...["ripple", "ripple-cli"].flatMap((name): [string, Uint8Array][] => [
      [`${data}/scripts/${name}`, lines(shellLauncher(WHEEL_LAYOUT))],
      [`${data}/scripts/${name}.cmd`, lines(windowsLauncher(WHEEL_LAYOUT))],
    ]),
    [`${info}/licenses/LICENSE`, readFileSync(join(ROOT, "LICENSE"))],
    [
      `${info}/WHEEL`,
      lines(
        "Wheel-Version: 1.0",
        "Generator: ripple",
        "Root-Is-Purelib: true",
        "Tag: py3-none-any",
      ),
    ],
    [
      `${info}/METADATA`,
      lines(
        "Metadata-Version: 2.4",
        "Name: ripple-cli",
        `Version: ${VERSION}`,
        `Summary: ${SUMMARY}`,
        "License-Expression: MIT",
        "License-File: LICENSE",
        `Requires-Dist: deno==${DENO_VERSION}`,
      ),
    ],
  ]);
  const records = [...files].map(([path, bytes]) =>
    `${path},sha256=${createHash("sha256").update(bytes).digest("base64url")},${bytes.length}`
  );
  files.set(`${info}/RECORD`, lines(...records, `${info}/RECORD,,`));
  const entries: Zippable = {};
  for (const [path, bytes] of files) {
    const mode = path.includes("/scripts/") ? 0o100755 : 0o100644;
    entries[path] = [bytes, { os: UNIX, attrs: mode * 0x10000 }];
  }
  const wheel = join(folder, `${stem}-py3-none-any.whl`);
  writeFileSync(wheel, zipSync(entries));
  return wheel;
}

/** The system whose file modes a zip's attributes hold. */
const UNIX = 3;

if (import.meta.main) {
  const dist = resolve(Deno.args[0] ?? join(ROOT, "dist"));
  const paths = await buildPackages(dist, Deno.env.get("GITHUB_REPOSITORY"));
  console.log(Object.values(paths).join("\n"));
}

/**
 * Builds `dist/`: the code in chunks that load on demand, the files that it names beside them, and
 * the `ripple` script that starts it. It needs only `deno` on PATH.
 *
 * The bundler knows nothing of Workers or data files. This finds them in the source, by the literals
 * in `new URL("./x", import.meta.url)` and `import.meta.resolve("x")`.
 * @module
 */

import { createHash } from "node:crypto";
import { copyFileSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import "@vscode/tree-sitter-wasm/package.json" with { type: "json" };
import "tree-sitter-wasms/package.json" with { type: "json" };
import { PERMISSION_FLAGS } from "@ripple/mcp/internal";
import { deno, ROOT, shippedFiles } from "./project.ts";
import { quickToLoad } from "./quick_load.ts";

const OWN_FILE = /new URL\(\s*"(\.\.?\/[^"]+)",\s*import\.meta\.url,?\s*\)/g;
const PACKAGE_FILE = /import\.meta\.resolve\(\s*"([^"]+\.wasm)",?\s*\)/g;

/**
 * On runs of seconds, V8's last tier of compiler costs more time than it saves, and with its default
 * young heap a third of the memory.
 */
export const ENGINE_FLAG = "--v8-flags=--no-turbofan,--max-semi-space-size=8";

/** Deno must neither read the target repository's config, nor ask, nor look for updates. */
const RUN_FLAGS = [
  "--quiet --no-prompt --no-config --no-lock --no-remote --no-npm",
  ENGINE_FLAG,
  ...PERMISSION_FLAGS,
].join(" ");

const SHELL_SCRIPT = `#!/bin/sh
unset CDPATH
self=$0
case $self in */*) ;; *) self=./$self ;; esac
while [ -L "$self" ]; do
  link=$(readlink "$self")
  case $link in /*) self=$link ;; *) self=\${self%/*}/$link ;; esac
done
cd -P "\${self%/*}" >/dev/null && home=$PWD && cd "$OLDPWD" || exit 2
deno=deno
command -v deno >/dev/null || deno=$home/deno
if ! command -v "$deno" >/dev/null; then
  echo 'error: Cannot start "ripple": deno is not on PATH; "npm install -g deno" installs it' >&2
  exit 2
fi
export DENO_NO_UPDATE_CHECK=1 RIPPLE_EXECUTABLE="$home/ripple"
exec "$deno" run ${RUN_FLAGS} "$home/lib/ripple.js" "$@"
`;

const WINDOWS_SCRIPT = [
  "@echo off",
  "setlocal",
  "set DENO_NO_UPDATE_CHECK=1",
  // Otherwise a `deno.bat` in the repository would be found first.
  "set NoDefaultCurrentDirectoryInExePath=1",
  'set "PATH=%PATH%;%~dp0"',
  'set "RIPPLE_EXECUTABLE=%~f0"',
  `deno run ${RUN_FLAGS} "%~dp0lib\\ripple.js" %*`,
  "",
].join("\r\n");

/** Replaces `folder` with a fresh build. */
export async function build(folder = join(ROOT, "dist")): Promise<void> {
  const lib = join(folder, "lib");
  const { entries, assets } = namedFiles();
  const bundle = quickToLoad(await bundled(entries));
  rmSync(lib, { recursive: true, force: true });
  mkdirSync(lib, { recursive: true });
  const hash = createHash("sha256");
  for (const content of [...bundle.values(), ...assets.map((path) => readFileSync(path))]) {
    hash.update(content);
  }
  const buildId = hash.digest("hex").slice(0, 16);
  for (const [name, code] of bundle) writeFileSync(join(lib, name), relocated(code, buildId));
  for (const path of assets) copyFileSync(path, join(lib, basename(path)));
  copyFileSync(join(ROOT, "LICENSE"), join(folder, "LICENSE"));
  writeFileSync(join(folder, "ripple"), SHELL_SCRIPT, { mode: 0o755 });
  writeFileSync(join(folder, "ripple.cmd"), WINDOWS_SCRIPT);
}

/** The modules that start as Workers, and the data files. */
function namedFiles(): { entries: string[]; assets: string[] } {
  const named = new Set<string>();
  for (const path of shippedFiles()) {
    const source = readFileSync(path, "utf8");
    for (const [, name] of source.matchAll(OWN_FILE)) named.add(resolve(dirname(path), name));
    for (const [, name] of source.matchAll(PACKAGE_FILE)) {
      named.add(fileURLToPath(import.meta.resolve(name)));
    }
  }
  for (const [name, paths] of Map.groupBy(named, (path) => basename(path))) {
    if (paths.length > 1) throw new Error(`Cannot ship "${name}": ${paths.join(" and ")} share it`);
  }
  const { entries = [], assets = [] } = Object.groupBy(
    named,
    (path) => path.endsWith(".ts") ? "entries" : "assets",
  );
  return { entries, assets };
}

/** The bundle's code by file name. Entries are gathered in one folder, so that it comes out flat. */
async function bundled(workers: readonly string[]): Promise<Map<string, string>> {
  mkdirSync(join(ROOT, ".cache"), { recursive: true });
  const scratch = Deno.makeTempDirSync({ dir: join(ROOT, ".cache"), prefix: "build-" });
  try {
    const stubs = new Map(
      workers.map((path) => [basename(path), `import ${JSON.stringify(path)};`]),
    );
    stubs.set("ripple.ts", 'import { main } from "@ripple/cli"; Deno.exit(await main(Deno.args));');
    for (const [name, code] of stubs) writeFileSync(join(scratch, name), code);
    const out = join(scratch, "out");
    const entries = [...stubs.keys()].map((name) => join(scratch, name));
    await deno("bundle", "--quiet", "--code-splitting", "--minify", "--outdir", out, ...entries);
    const names = readdirSync(out).sort();
    return new Map(names.map((name) => [name, readFileSync(join(out, name), "utf8")]));
  } finally {
    rmSync(scratch, { recursive: true });
  }
}

/** Points each named file at its copy beside the chunk. */
function relocated(code: string, buildId: string): string {
  const beside = (path: string) =>
    `new URL("./${basename(path).replace(/\.ts$/, ".js")}",import.meta.url)`;
  return code
    .replace(OWN_FILE, (_, path) => beside(path))
    .replace(PACKAGE_FILE, (_, path) => `${beside(path)}.href`)
    .replace("RIPPLE_BUNDLE_HASH", buildId);
}

if (import.meta.main) await build(Deno.args[0] && resolve(Deno.args[0]));

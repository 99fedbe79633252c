/**
 * Compiles the bundle into one executable for each platform, in `dist/bin/`, with their checksums.
 * Arguments name the targets to build; there are all by default. Deno downloads each one's runtime.
 * @module
 */

import { createHash } from "node:crypto";
import { join } from "node:path";
import { PERMISSION_FLAGS } from "@ripple/mcp/internal";
import { build } from "./build.ts";
import { V8_FLAGS } from "./launchers.ts";
import { deno, ROOT } from "./project.ts";

const TARGETS = [
  "x86_64-unknown-linux-gnu",
  "aarch64-unknown-linux-gnu",
  "x86_64-apple-darwin",
  "aarch64-apple-darwin",
  "x86_64-pc-windows-msvc",
];

/** The arguments with which Deno compiles the build in `dist`, all of whose `lib/` is embedded. */
export function compileArguments(dist: string, output: string): string[] {
  const lib = join(dist, "lib");
  const flags = ["--no-config", "--no-lock", "--no-check", "--no-prompt", ...PERMISSION_FLAGS];
  return [
    "compile",
    `--v8-flags=${V8_FLAGS}`,
    ...flags,
    "--include",
    lib,
    "--output",
    output,
    join(lib, "ripple.js"),
  ];
}

async function compile(targets: readonly string[]): Promise<void> {
  const dist = join(ROOT, "dist");
  await build(dist);
  const checksums: string[] = [];
  for (const target of targets) {
    const name = `ripple-${target}${target.includes("windows") ? ".exe" : ""}`;
    const output = join(dist, "bin", name);
    await deno(...compileArguments(dist, output).toSpliced(1, 0, "--target", target));
    const hash = createHash("sha256").update(Deno.readFileSync(output)).digest("hex");
    checksums.push(`${hash}  ${name}\n`);
  }
  Deno.writeTextFileSync(join(dist, "bin", "SHA256SUMS"), checksums.join(""));
}

if (import.meta.main) await compile(Deno.args.length > 0 ? Deno.args : TARGETS);

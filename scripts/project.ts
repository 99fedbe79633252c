/**
 * What the project's scripts share: where things are, and running a step.
 * @module
 */

import { readdirSync } from "node:fs";
import { dirname, join } from "node:path";

/** The checkout. */
export const ROOT = dirname(import.meta.dirname!);

/** The packages, each of which may import only those before it. */
export const PACKAGES = ["analysis", "gate", "mcp", "cli"];

/** The packages' modules, without those that only help tests. */
export function shippedFiles(): string[] {
  return sourceFiles(PACKAGES).filter((path) => !/(testing|test_repository)\.ts$/.test(path));
}

/** The files with this extension under these folders, without tests and sample data. */
export function sourceFiles(folders: readonly string[], extension = ".ts"): string[] {
  const walk = (folder: string): string[] =>
    readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
      const path = join(folder, entry.name);
      if (entry.isDirectory()) return isData(path) ? [] : walk(path);
      return path.endsWith(extension) && !path.endsWith(`_test${extension}`) ? [path] : [];
    });
  return folders.flatMap((folder) => walk(join(ROOT, folder))).sort();
}

/** Runs a program in the checkout, with its output shown. Throws where it fails. */
export async function run(program: string, args: readonly string[], env = {}): Promise<void> {
  const { success } = await new Deno.Command(program, { args: [...args], cwd: ROOT, env }).spawn()
    .status;
  if (!success) throw new Error(`Cannot go on: "${program} ${args[0]}" failed`);
}

/** Runs the Deno that runs this script. */
export function deno(...args: string[]): Promise<void> {
  return run(Deno.execPath(), args);
}

function isData(folder: string): boolean {
  const { exclude } = JSON.parse(Deno.readTextFileSync(join(ROOT, "deno.json")));
  return /[\\/](\.[^\\/]+|node_modules)$/.test(folder) ||
    exclude.some((name: string) => join(ROOT, name) === folder);
}

/**
 * The `.env` files that git ignores. They steer the program, so an edit to one is still an edit.
 * Their content is secret, and only a digest of it leaves this module.
 * @module
 */

import { join } from "node:path";
import type { FilePair } from "@ripple/analysis/internal";
import type { Checkout, Git } from "../git/checkout.ts";
import { digest } from "./vault.ts";

/** Each as if it had been added. Like a checkout's other states, they are listed once. */
export function ignoredEnvFiles(checkout: Checkout): Promise<FilePair[]> {
  if (!LISTED.has(checkout)) LISTED.set(checkout, list(checkout.git));
  return LISTED.get(checkout)!;
}

export function isEnvFile(path: string): boolean {
  return /(^|\/)\.env(\.[\w.-]+)?$/.test(path);
}

const LISTED = new WeakMap<Checkout, Promise<FilePair[]>>();

async function list(git: Git): Promise<FilePair[]> {
  const args = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"];
  return (await git.records(args)).filter(isEnvFile).map((path) => ({
    path,
    before: undefined,
    after: { id: digest(contentOf(join(git.root, path))), mode: "file", bytes: new Uint8Array() },
  }));
}

/** A link may lead out of the repository, and a password manager's file may be a pipe. */
function contentOf(file: string): string | null {
  try {
    const { isFile, isSymlink } = Deno.lstatSync(file);
    return isFile ? Deno.readTextFileSync(file) : isSymlink ? Deno.readLinkSync(file) : null;
  } catch {
    return null;
  }
}

/**
 * The TypeScript and JavaScript packages to measure on: releases on npm that ship their source.
 * @module
 */

import { cpSync } from "node:fs";
import { join } from "node:path";
import { cachedFolder, cachedJson, fingerprint } from "../../cache.ts";
import { npmInstall, npmSource, type Release } from "../../corpus.ts";
import type { Subject, Truth } from "../model.ts";

interface SourcePackage extends Release {
  /** The folder that holds its source. Build output is left out, as it is from a repository. */
  readonly folder: string;
  /** The condition in its `exports` that leads to its source. */
  readonly condition?: string;
}

const PACKAGES: readonly SourcePackage[] = [
  { name: "rxjs", version: "7.8.2", folder: "src" },
  { name: "zod", version: "4.6.7", folder: "src", condition: "@zod/source" },
  { name: "effect", version: "3.22.6", folder: "src" },
  // React components in TSX.
  { name: "ra-ui-materialui", version: "5.15.7", folder: "src" },
  // The core of an IDE: classes, interfaces and injected services.
  { name: "@theia/core", version: "1.75.0", folder: "src" },
  // CommonJS, typed only by JSDoc.
  { name: "eslint", version: "9.39.5", folder: "lib" },
  // Held out: it is measured, but no rule is written from its misses.
  { name: "@tldraw/editor", version: "3.15.6", folder: "src" },
];

/** The checker follows values through these libraries. ripple is not shown them. */
const TYPINGS: readonly Release[] = [
  { name: "@types/node", version: "20.19.0" },
  { name: "@types/react", version: "18.3.12" },
];

/** Each package, with the compiler as its oracle. */
export const TYPESCRIPT_SUBJECTS: readonly Subject[] = PACKAGES.map((source) => ({
  name: source.name,
  version: source.version,
  root: () => sourceOnly(source),
  truth: () => cachedTruth(source),
}));

function sourceOnly(source: SourcePackage): Promise<string> {
  return cachedFolder(`source/${cacheName(source)}`, async (folder) => {
    const release = await npmSource(source);
    for (const part of [source.folder, "package.json"]) {
      cpSync(join(release, part), join(folder, part), { recursive: true });
    }
  });
}

function cachedTruth(source: SourcePackage): Promise<Truth> {
  const oracle = ["truth.ts", "callees.ts"]
    .map((file) => Deno.readTextFileSync(join(import.meta.dirname!, file)));
  const key = fingerprint(oracle, source, TYPINGS);
  return cachedJson(`truth/${cacheName(source)}-${key}`, async () => {
    console.error(`Asking the compiler about ${source.name}`);
    const { compilerTruth } = await import("./truth.ts");
    const typings = join(await npmInstall(...TYPINGS), "node_modules", "@types");
    return compilerTruth(await sourceOnly(source), {
      customConditions: source.condition ? [source.condition] : [],
      typeRoots: [typings],
      types: ["node"],
      paths: { "*": [join(typings, "*")] },
    });
  });
}

function cacheName({ name, version }: Release): string {
  return `${name.replace("/", "+")}-${version}`;
}

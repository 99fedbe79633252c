/**
 * Keeps a command from loading those of Node's modules that it does not use. Deno compiles each
 * one anew in each thread, and together they take longer than a warm question does.
 * @module
 */

import * as nodeBuffer from "node:buffer";
import * as nodeCrypto from "node:crypto";
import { builtinModules, isBuiltin } from "node:module";
import type { Plugin } from "esbuild";
// This makes Deno download it. Only the bundle uses it.
import "path-browserify";
import type { NpmPackages } from "./deno_modules.ts";

/** Puts a stand-in in the place of each import that is costly and seldom needed. */
export function lazyBuiltins(packages: NpmPackages): Plugin {
  return {
    name: "lazy-builtins",
    setup(build) {
      build.onResolve({ filter: /^\w/ }, ({ path, importer, kind }) => {
        const owner = packages.holding(importer)?.name;
        // The stand-in itself requires the package, and esbuild's own attempts have no importer.
        if (path === "yaml" && kind === "import-statement" && importer && !owner) {
          return { path, namespace: "own" };
        }
        if (!isBuiltin(path)) return undefined;
        const name = path.replace(/^node:/, "");
        if (owner === "commander" && name === "events") {
          return { path: name, namespace: "listeners" };
        }
        if (!owner && name === "module") return { path: name, namespace: "builtin-names" };
        const isOurs = !owner || (owner === "commander" && name === "path");
        if (isOurs && Object.hasOwn(OWN_STAND_INS, name)) return { path: name, namespace: "own" };
        const isRequired = kind === "require-call";
        if (owner && SELDOM_USED[owner]?.includes(name)) {
          return { path: name, namespace: isRequired ? "lazy-require" : "lazy-import" };
        }
        if (isRequired) return { path: name, namespace: "require" };
        return { path: `node:${name}`, external: true };
      });
      for (const [namespace, codeFor] of Object.entries(STAND_INS)) {
        build.onLoad({ filter: /./, namespace }, ({ path }) => ({ contents: codeFor(path) }));
      }
      build.onLoad({ filter: /\.js$/, namespace: "file" }, ({ path }) => {
        if (!ONLY_PROBE_PROCESS.includes(packages.holding(path)?.name ?? "")) return undefined;
        return { contents: PLATFORM_ONLY + Deno.readTextFileSync(path) };
      });
    },
  };
}

/** The modules that each package imports at its top, and needs only for a few of its features. */
const SELDOM_USED: Readonly<Record<string, readonly string[]>> = {
  // For subcommands that are programs of their own, and for `--help`.
  commander: ["child_process", "fs", "process", "util"],
  // For parsing, which few commands come to, and for binary values.
  yaml: ["process", "buffer"],
};

/**
 * These packages read the global `process` only to learn where they run, and reading it loads it.
 * Without `process.versions`, tree-sitter also skips the modules with which it would find its
 * files; ripple hands it their bytes.
 */
const ONLY_PROBE_PROCESS = ["ignore", "path-browserify", "web-tree-sitter"];
const PLATFORM_ONLY = `"use strict";
const process = { platform: Deno.build.os === "windows" ? "win32" : Deno.build.os, cwd: Deno.cwd };
`;

const BUILTIN_NAMES = builtinModules.flatMap((name) => [name, `node:${name}`]).filter(isBuiltin);

/** The code of each kind of stand-in, for a module's name. */
const STAND_INS: Readonly<Record<string, (name: string) => string>> = {
  // An ES module has no `require`, and `createRequire` would load Node's whole module loader.
  "require": (name) => `module.exports = ${loaded(name)};`,
  "lazy-require": (name) => `module.exports = ${loadedOnUse(name)};`,
  "lazy-import": (name) =>
    `export default ${loadedOnUse(name)};` +
    (name === "util" ? lazyFunctions(name, ["stripVTControlCharacters"]) : ""),
  "own": (name) => OWN_STAND_INS[name],
  // All that commander uses of `node:events`, which loads a fifth of Node's library.
  "listeners": () =>
    `export class EventEmitter {
      #heard = [];
      on(event, listener) { this.#heard.push([event, listener]); return this; }
      listenerCount(event) { return this.#heard.filter(([name]) => name === event).length; }
      emit(event, ...args) {
        for (const [name, listener] of [...this.#heard]) if (name === event) listener.apply(this, args);
      }
    }`,
  // ripple wants only this of `node:module`. Importing anything else from it fails the build.
  "builtin-names": () =>
    `const names = new Set(${JSON.stringify(BUILTIN_NAMES)});
    export const isBuiltin = (name) => names.has(name);`,
};

/** What ripple's own code gets of these modules. Importing anything else from one fails the build. */
const OWN_STAND_INS: Readonly<Record<string, string>> = {
  // Deno's `node:path` loads `node:assert` and `node:util`, which doubles the time of a start. The
  // package is Node's own code for POSIX.
  path: `import posix from "path-browserify";
    export { posix };
    const path = Deno.build.os === "windows" ? ${loaded("path")} : posix;
    export default path;
    export const {
      basename, delimiter, dirname, extname, isAbsolute, join, normalize, parse, relative, resolve, sep,
    } = path;
    export const win32 = ${loadedOnUse("path/win32")};
    ${lazyFunctions("path", ["format", "matchesGlob", "toNamespacedPath"])}`,
  buffer: `export const Buffer = new Proxy({}, { get: (_, key) => ${
    loaded("buffer")
  }.Buffer[key] });
    ${lazyFunctions("buffer", functionsOf(nodeBuffer))}`,
  crypto: lazyFunctions("crypto", functionsOf(nodeCrypto)),
  // Its seventy modules run at the first use, which few questions come to.
  yaml: `export const parse = (...args) => require("yaml").parse(...args);
    export const parseDocument = (...args) => require("yaml").parseDocument(...args);
    export const isSeq = (node) => require("yaml").isSeq(node);
    export function YAMLSeq(...args) { return new (require("yaml").YAMLSeq)(...args); }`,
};

/** A module's plain functions. Its classes start with a capital. */
function functionsOf(module: object): string[] {
  return Object.entries(module)
    .filter(([name, value]) =>
      typeof value === "function" && /^[a-z]/.test(name) && name !== "default"
    )
    .map(([name]) => name);
}

/** Code that exports some of a module's functions, and loads it at the first call. */
function lazyFunctions(name: string, functions: readonly string[]): string {
  return functions.map((one) =>
    `export const ${one} = (...args) => ${loaded(name)}.${one}(...args);`
  ).join("\n");
}

function loaded(name: string): string {
  return `globalThis.process.getBuiltinModule("node:${name}")`;
}

/** Code for an object that loads the module when one of its members is used. */
function loadedOnUse(name: string): string {
  return `new Proxy({}, {
    get: (_, key) => ${loaded(name)}[key],
    set: (_, key, value) => Reflect.set(${loaded(name)}, key, value),
  })`;
}

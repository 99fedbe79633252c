/**
 * Which file a path in an import means, once endings and index files are tried.
 * @module
 */

import { mapIn, memo } from "../../../base/maps.ts";
import { joinPaths, leavesRepository } from "../../../base/paths.ts";
import type { ModuleTarget, ProjectFiles } from "../../module_resolver.ts";
import { PLATFORMS } from "./platforms.ts";

export const MISSING: ModuleTarget = { kind: "missing" };

/** Any ending of a script or of its declaration file. */
export const SCRIPT_ENDING = /(\.d)?\.([cm]?[jt]s|[jt]sx)$/;

export class SourceFiles {
  readonly #indexed: ReadonlySet<string>;
  readonly #found = new Map<boolean, Map<string, ModuleTarget | null>>();

  constructor(private readonly index: ProjectFiles) {
    this.#indexed = new Set(index.files);
  }

  /** Whether it is a source file that has facts. */
  has(path: string): boolean {
    return this.#indexed.has(path);
  }

  /** The file at `path`, with or without its ending, for an import in `from`. */
  file(path: string, from: string): ModuleTarget | undefined {
    const isTyped = /\.([cm]?tsx?|vue|svelte|astro)$/.test(from);
    const known = mapIn(this.#found, isTyped);
    return memo(known, path, () => this.#find(path, isTyped) ?? null) ?? undefined;
  }

  #find(path: string, isTyped: boolean): ModuleTarget | undefined {
    if (leavesRepository(path) || /(^|\/)node_modules\//.test(path)) return external(path);
    const found = spellings(path, isTyped).find((candidate) => this.index.has(candidate));
    if (found !== undefined) {
      return this.#indexed.has(found) ? { kind: "file", path: found } : MISSING;
    }
    if (this.#indexed.has(path)) return { kind: "file", path };
    if (this.index.has(path)) return isAsset(path) ? external(path) : MISSING;
    return this.index.has(`${path}.json`) ? external(path) : undefined;
  }

  /** The same, or else the index file of the folder at `path`. */
  fileOrIndex(path: string, from: string): ModuleTarget | undefined {
    return firstFound([path, joinPaths(path, "index")], (candidate) => this.file(candidate, from));
  }
}

export function external(name: string): ModuleTarget {
  return { kind: "external", name };
}

/** Whether the ending is one of data. */
export function isAsset(path: string): boolean {
  return ASSET_ENDING.test(path);
}

function isDeclaration(path: string): boolean {
  return /\.d\.[cm]?ts$/.test(path);
}

/** The first candidate that leads anywhere. A declaration file counts only where no code does. */
export function firstFound<Candidate>(
  candidates: Iterable<Candidate>,
  find: (candidate: Candidate) => ModuleTarget | undefined,
): ModuleTarget | undefined {
  let declaration: ModuleTarget | undefined;
  for (const candidate of candidates) {
    const target = find(candidate);
    if (target?.kind === "file" && isDeclaration(target.path)) declaration ??= target;
    else if (target) return target;
  }
  return declaration;
}

const ASSET_ENDING = new RegExp(
  "\\.(json[c5]?|ya?ml|toml|xml|csv|txt|md|html?|sql|graphql|gql|css|s[ac]ss|less|styl|pcss|" +
    "svg|a?png|jpe?g|gif|webp|avif|ico|bmp|woff2?|[ot]tf|eot|mp[34]|webm|ogg|wav|pdf|glsl|wasm|node)$",
  "i",
);

const TYPED = [".ts", ".tsx"];
const UNTYPED = [".js", ".jsx"];

/** The files that compile to each ending. */
const SOURCE_ENDINGS: Readonly<Record<string, readonly string[]>> = {
  ".js": TYPED,
  ".jsx": TYPED,
  ".mjs": [".mts"],
  ".cjs": [".cts"],
};

/** Where `x.ts` and `x.js` both exist, a file means the one in its own language. */
function spellings(path: string, isTyped: boolean): string[] {
  const ending = /\.([cm]?[jt]s|[jt]sx)$/.exec(path)?.[0];
  if (ending === undefined) {
    const endings = isTyped ? [...TYPED, ...UNTYPED] : [...UNTYPED, ...TYPED];
    const forPlatforms = PLATFORMS.flatMap((name) => endings.map((each) => `.${name}${each}`));
    return [...endings, ".mts", ".mjs", ".cts", ".cjs", ".d.ts", ".vue", ...forPlatforms].map((
      each,
    ) => path + each);
  }
  const sources = SOURCE_ENDINGS[ending];
  if (!sources) return [path];
  const stem = path.slice(0, -ending.length);
  const written = ending === ".js" ? UNTYPED : [ending];
  const endings = isTyped ? [...sources, ...written] : [...written, ...sources];
  return [...endings, `.d${sources[0]}`].map((each) => stem + each);
}

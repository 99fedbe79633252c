/**
 * SvelteKit: pages, their `load` functions and actions, endpoints, layouts and hooks.
 * @module
 */

import { folderOf, inFolder } from "../base/paths.ts";
import type { Program } from "../resolve/program.ts";
import type { Framework } from "./framework.ts";
import {
  type FileRole,
  fileRouting,
  METHOD_EXPORTS,
  patternOfFolders,
} from "./routing/file_routes.ts";

export const SVELTEKIT: Framework = {
  name: "SvelteKit",
  packages: [],
  ...fileRouting({ dependencies: ["@sveltejs/kit"], sign: /\/\+[^/]+$/, rolesIn }),
};

const OPTIONS = /^(?:default|load|prerender|ssr|csr|trailingSlash|entries|config)$/;

function rolesIn({ index }: Program, root: string): (path: string) => FileRole | undefined {
  const shown = new Set(
    index.files.filter((path) => /\/\+page[^/]*\.svelte$/.test(path)).map(folderOf),
  );
  return (path) => roleOf(path, shown.has(folderOf(inFolder(root, path))));
}

/** A page without a component only redirects, and its `load` answers the request. */
function roleOf(path: string, hasComponent: boolean): FileRole | undefined {
  if (/^src\/hooks(?:\.server|\.client)?\.[jt]s$/.test(path)) {
    return { scope: "", hooks: /^(?:handle\w*|init|reroute|transport)$/ };
  }
  if (/^src\/params\/\w+\.[jt]s$/.test(path)) return { scope: null, hooks: /^match$/ };
  const [, folder = "", name, ending] =
    /^src\/routes\/(?:(.*)\/)?\+(page|layout|server|error)(?:@[^.]*)?\.(.+)$/.exec(path) ?? [];
  if (!name) return undefined;
  // Its rest parameters may be empty.
  const pattern = patternOfFolders(`${folder}/index`).replaceAll(":path}", ":rest}");
  if (name === "server") {
    return { pattern, handlers: { ...METHOD_EXPORTS, fallback: "" }, hooks: OPTIONS };
  }
  if (name !== "page") return { hooks: OPTIONS };
  if (ending === "svelte") return { pattern, handlers: { default: "GET" } };
  return {
    pattern,
    handlers: { actions: "POST", ...!hasComponent && { load: "GET" } },
    hooks: OPTIONS,
    isShared: true,
  };
}

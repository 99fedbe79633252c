/**
 * Next.js: the app router, the pages router, and the files that run around them.
 * @module
 */

import { inFolder } from "../base/paths.ts";
import { Constants, HOLE } from "../resolve/constants.ts";
import type { Program } from "../resolve/program.ts";
import type { Framework } from "./framework.ts";
import {
  type FileRole,
  fileRouting,
  METHOD_EXPORTS,
  patternOfFolders,
} from "./routing/file_routes.ts";
import { joinPatterns } from "./routing/paths.ts";

export const NEXT: Framework = {
  name: "Next.js",
  packages: [],
  ...fileRouting({
    dependencies: ["next"],
    sign: /(?:^|\/)(?:app|pages)\/|(?:^|\/)(?:middleware|proxy)\.[jt]s$/,
    rolesIn(program, root) {
      const base = basePathOf(program, root);
      return (path) => {
        const role = roleOf(path.replace(/^src\//, "").replace(/\.[cm]?[jt]sx?$/, ""));
        return role?.pattern ? { ...role, pattern: joinPatterns(base, role.pattern) } : role;
      };
    },
  }),
};

const SEGMENT_CONFIG =
  "generate(?:Metadata|StaticParams|Viewport|Sitemaps|ImageMetadata)|metadata|viewport|dynamic(?:Params)?|revalidate|fetchCache|runtime|preferredRegion|maxDuration";
const OF_PAGE = new RegExp(`^(?:${SEGMENT_CONFIG})$`);
const OF_LAYOUT = new RegExp(`^(?:default|${SEGMENT_CONFIG})$`);
const OF_OLD_PAGE = /^(?:get(?:ServerSideProps|StaticProps|StaticPaths)|config)$/;

const METADATA_FILES: Readonly<Record<string, string>> = {
  sitemap: "sitemap.xml",
  robots: "robots.txt",
  manifest: "manifest.webmanifest",
};

const PAGE = { handlers: { default: "GET" }, needs: ["default"] };

/** `path` has no `src/` and no ending. */
function roleOf(path: string): FileRole | undefined {
  if (path === "middleware" || path === "proxy") {
    return { scope: "", hooks: /^(?:default|middleware|proxy|config)$/, needs: [path, "default"] };
  }
  if (path === "instrumentation") return { scope: null, hooks: /^(?:register|onRequestError)$/ };
  const [, old] = /^pages\/(.*)$/.exec(path) ?? [];
  if (old && /^_(?:app|document|error)$/.test(old)) {
    return { hooks: /^default$/, needs: ["default"] };
  }
  if (old) {
    const handlers = { default: old.startsWith("api/") ? "" : "GET" };
    return { ...PAGE, pattern: patternOfFolders(old), handlers, hooks: OF_OLD_PAGE };
  }
  const [, folder = "", name] = /^app\/(?:(.*)\/)?([^/]+)$/.exec(path) ?? [];
  // A folder that starts with an underscore is private.
  if (!name || /(?:^|\/)_/.test(folder)) return undefined;
  const pattern = patternOfFolders(`${folder}/index`);
  // A slot, such as `@modal`, and an intercepting route, such as `(.)photo`, show in another's page.
  if (name === "page" && /\(\.+\)|(?:^|\/)@/.test(folder)) return { scope: null, hooks: OF_LAYOUT };
  if (name === "page") return { ...PAGE, pattern, hooks: OF_PAGE };
  if (name === "route") return { pattern, handlers: METHOD_EXPORTS, hooks: OF_PAGE };
  if (
    /^(?:layout|template|loading|(?:global-)?error|not-found|default|forbidden|unauthorized)$/.test(
      name,
    )
  ) {
    return { hooks: OF_LAYOUT, needs: ["default"] };
  }
  if (Object.hasOwn(METADATA_FILES, name)) {
    return { ...PAGE, pattern: joinPatterns(pattern, METADATA_FILES[name]), hooks: OF_PAGE };
  }
  const isMetadata = /^(?:(?:apple-)?icon|(?:opengraph|twitter)-image)$/;
  return isMetadata.test(name) ? { scope: null, hooks: OF_LAYOUT, needs: ["default"] } : undefined;
}

/** The `basePath` of the project's config, where it is written out. */
function basePathOf(program: Program, root: string): string {
  const path = ["js", "mjs", "ts"].map((ending) => inFolder(root, `next.config.${ending}`))
    .find((it) => program.index.isIndexed(it));
  const file = path === undefined ? undefined : program.file(path);
  const constants = new Constants(program);
  const [written] =
    file?.exprs.flatMap(({ kind }, id) =>
      kind === "container" ? constants.entry({ file, id }, "basePath") ?? [] : []
    ) ?? [];
  const [text] = constants.texts(written);
  return text.includes(HOLE) ? "" : text;
}

/**
 * Next.js: the app router, the pages router, and the files that run around them.
 * @module
 */

import { inFolder } from "../base/paths.ts";
import { Constants, HOLE } from "../resolve/constants.ts";
import type { Program } from "../resolve/program.ts";
import type { Spot } from "../resolve/spots.ts";
import type { Framework } from "./framework.ts";
import {
  type FileRole,
  fileRouting,
  METHOD_EXPORTS,
  patternOfFolders,
} from "./routing/file_routes.ts";
import { joinPatterns, patternOf, type Rewrite, segmentsOf } from "./routing/paths.ts";

export const NEXT: Framework = {
  name: "Next.js",
  packages: [],
  rewrites,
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
  if (name === "page" && /\(\.+\)|(?:^|\/)@/.test(folder)) {
    return { ...PAGE, pattern: interceptedBy(folder), hooks: OF_LAYOUT, isPart: true };
  }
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

/** In `feed/(..)photo`, each `(..)` goes up a segment, `(.)` stays, and `(...)` goes to the root. */
function interceptedBy(folder: string): string {
  const [, above = "", marks = "", own = folder] = /^(.*?)((?:\(\.+\))+)(.*)$/.exec(folder) ?? [];
  const steps = segmentsOf(patternOfFolders(above));
  const kept = marks === "(...)" ? 0 : steps.length - marks.split("(..)").length + 1;
  return joinPatterns(...steps.slice(0, Math.max(0, kept)), patternOfFolders(`${own}/index`));
}

/** The `basePath` of the project's config, where it is written out. */
function basePathOf(program: Program, root: string): string {
  const constants = new Constants(program);
  const [written] = CONFIGS.flatMap((name) => objectsIn(program, inFolder(root, name)))
    .flatMap((it) => constants.entry(it, "basePath") ?? []);
  const [text] = constants.texts(written);
  return text.includes(HOLE) ? "" : text;
}

/** The entries of `rewrites()` and `redirects()`. */
function rewrites(program: Program): Rewrite[] {
  const constants = new Constants(program);
  return [...program.pathsWith("destination")]
    .filter((path) => CONFIGS.includes(path.slice(path.lastIndexOf("/") + 1)))
    .flatMap((path) => objectsIn(program, path)).flatMap((object) => {
      const [from, to] = ["source", "destination"].map((key) => constants.entry(object, key));
      const [source] = constants.texts(from);
      // Only the path counts, as the host is the project's own back end under some name.
      const paths = constants.texts(to).map((it) => it.replace(/^\w+:\/\/[^/]*/, HOLE));
      return (from && to && !source.includes(HOLE) ? paths : []).map((path) => (
        { from: patternOf(source, "colons"), to: patternOf(path.split("?")[0], "colons") }
      ));
    });
}

const CONFIGS = ["js", "mjs", "ts"].map((ending) => `next.config.${ending}`);

function objectsIn(program: Program, path: string): Spot[] {
  const file = program.index.isIndexed(path) ? program.file(path) : undefined;
  return file?.exprs.flatMap(({ kind }, id) => kind === "container" ? { file, id } : []) ?? [];
}

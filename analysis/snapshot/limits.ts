/**
 * How much ripple takes on, and how it says that it left something out.
 * @module
 */

/** A larger source file is skipped. Hand-written ones stay far below. */
export const MAX_SOURCE_BYTES = 8 * 1024 * 1024;

/** Words and signs in a file. Each takes some 200 bytes to parse; only tables of data have so many. */
export const MAX_SOURCE_TOKENS = 3_000_000;

/** No larger file of the work tree is read for any purpose. */
export const MAX_READ_BYTES = 128 * 1024 * 1024;

/** A repository with more source files is refused. */
export const MAX_SOURCE_FILES = 200_000;

/** Choosing tests in more source than this is refused: it takes some 20 times as much memory. */
export const MAX_SELECTION_BYTES = 150_000_000;

/** A walk that meets more files and folders than this is given up. */
export const MAX_WALKED_ENTRIES = 1_000_000;

/** The fixed reasons for which a path is skipped. */
export const Skip = {
  /** `node_modules`, `site-packages`, `.tox`, `.yarn` and the like, anywhere. */
  dependencies: "dependencies",
  /** A folder with `pyvenv.cfg` or `conda-meta`; `venv` and `.venv` anywhere; `env` at the root. */
  environment: "virtual environment",
  /** `build` and `dist` at the root, unless they are Python packages; `.next` and the like anywhere. */
  buildOutput: "build output",
  /** Untracked, and named in a `.gitignore` within the root or in `.git/info/exclude`. */
  ignored: "ignored by git",
  /** It has the syntax of `.gitignore`. */
  excluded: "named in .ripple/ignore",
  /** A folder with its own `.git`: a submodule, a linked work tree or a clone. */
  nestedCheckout: "another checkout",
  /** Only a link to a file in the repository is followed. */
  outsideLink: "link out of the repository",
  /** It is not followed. */
  folderLink: "link to a folder",
  /** It leads nowhere. */
  brokenLink: "broken link",
  /** A pipe or a device. */
  special: "not a regular file",
  /** It lacks permission, vanished, or has a name that is not UTF-8. */
  unreadable: "cannot be read",
  /** It lies outside a sparse checkout. */
  notOnDisk: "tracked, but not checked out",
  /** MDX, Marko, notebooks, Cython, and a script with no ending. */
  unreadKind: "a kind of file that is not parsed",
  /** Such as a video named `.ts`. */
  binary: "binary data",
  /** `*.min.js`, or JavaScript that is mostly lines of over 480 columns, or has next to no spaces. */
  minified: "minified",
  /** Hand-written source stays far below. */
  tooLarge: `larger than ${MAX_SOURCE_BYTES / 1024 / 1024} MB`,
  /** Only tables of data have so many. */
  tooDense: `over ${MAX_SOURCE_TOKENS / 1e6} million tokens`,
  /** A file has 5 s of CPU time, and 5 s more for each MB. */
  tooSlow: "took too long to parse",
  /** It has thousands of unclosed brackets. What lies over 400 levels deep is a parse error. */
  tooDeep: "nested too deeply",
} as const;

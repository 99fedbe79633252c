/**
 * The scripts that start the bundle: one for `sh` and one for Windows. They are not written for Node
 * or Python, since a hook would pay for that interpreter's start at every edit.
 * @module
 */

import { PERMISSION_FLAGS } from "@ripple/mcp/internal";

/** Where a launcher finds its parts, from its own folder. */
export interface Layout {
  /** The bundle's folder. */
  readonly lib: string;
  /** Shell patterns for the Deno that was installed with it. The first that exists is used. */
  readonly denos: readonly string[];
}

/** That of `dist/`, and of `deno task install`. */
export const SIDE_BY_SIDE: Layout = { lib: "lib", denos: ["deno"] };

/** The release that ripple is tested with. Its packages depend on exactly this one. */
export const DENO_VERSION = "2.9.6";

/**
 * V8's settings for runs that last seconds. Its last tier of compiler would cost more time than it
 * saves. A young heap of a fixed 8 MB takes less memory than the default, and need not grow first.
 * Left alone, the old heap grows to four times what is in use, which is 3 GB at two million lines.
 */
export const V8_FLAGS =
  "--no-turbofan,--min-semi-space-size=8,--max-semi-space-size=8,--heap-growing-percent=40";

/** Deno must neither read the target repository's config, nor ask, nor look for updates. */
const RUN_FLAGS = [
  "--quiet --no-prompt --no-config --no-lock --no-remote --no-npm",
  // Otherwise each thread first reads every chunk that an `import()` could reach.
  "--unstable-lazy-dynamic-imports",
  // Deno's code cache keeps only the functions that were compiled as their file loaded, so compile
  // them all. A binary must not: it caches only its first chunks, and would pay at every start.
  `--v8-flags=--no-lazy,${V8_FLAGS}`,
  ...PERMISSION_FLAGS,
].join(" ");

/** Uses its own Deno, else one from an absolute folder of PATH that is new enough. */
export function shellLauncher({ lib, denos }: Layout): string {
  return `#!/bin/sh
unset CDPATH
self=$0
case $self in */*) ;; *) self=./$self ;; esac
while [ -L "$self" ]; do
  link=$(readlink "$self")
  case $link in /*) self=$link ;; *) self=\${self%/*}/$link ;; esac
done
if [ ! -d "$PWD" ]; then
  echo "error: Cannot start \\"ripple\\": the working folder is gone; change to one that exists" >&2
  exit 2
fi
cd -P "\${self%/*}" >/dev/null && home=$PWD && cd "$OLDPWD" || exit 2
refuse() {
  echo "error: Cannot start \\"ripple\\": $1; \\"npm install -g deno\\" installs the newest" >&2
  exit 2
}
# Below these limits the runtime dies at its start, before ripple could say why.
limits=$(ulimit -v 2>/dev/null && ulimit -Hn) low=
case $limits in [0-9]*) [ "\${limits%%[!0-9]*}" -lt 34000000 ] && low="ulimit -v unlimited" ;; esac
case $limits in *[0-9]) [ "\${limits##*[!0-9]}" -lt 32 ] && low="ulimit -n 1024" ;; esac
if [ -n "$low" ]; then
  echo "error: Cannot start \\"ripple\\": a limit of this shell is too low; it needs \\"$low\\"" >&2
  exit 2
fi
deno=
for own in ${denos.map((pattern) => `"$home"/${pattern}`).join(" ")}; do
  [ -x "$own" ] && deno=$own && break
done
if [ -z "$deno" ]; then
  # A relative folder, such as ./bin, would be the repository's.
  rest=$PATH:
  while [ -z "$deno" ] && [ -n "$rest" ]; do
    folder=\${rest%%:*} rest=\${rest#*:}
    case $folder in /*) [ -f "$folder/deno" ] && [ -x "$folder/deno" ] && deno=$folder/deno ;; esac
  done
  [ -n "$deno" ] || refuse "deno is not on PATH"
  version=$("$deno" -V)
  case $version in
    "deno "[01].* | "deno 2."[0-8].*) refuse "it needs deno 2.9 or later, and $deno is $version" ;;
  esac
fi
# Deno would load into ripple what this names for Node. ripple puts it back for the tests.
[ -z "$NODE_OPTIONS" ] || export RIPPLE_NODE_OPTIONS="$NODE_OPTIONS" NODE_OPTIONS=
export DENO_NO_UPDATE_CHECK=1 RIPPLE_EXECUTABLE="$home/ripple"
exec "$deno" run ${RUN_FLAGS} "$home/${lib}/ripple.js" "$@"
`;
}

/** Uses the Deno beside it, else the one on PATH. */
export function windowsLauncher({ lib }: Layout): string {
  return [
    "@echo off",
    "setlocal",
    "set DENO_NO_UPDATE_CHECK=1",
    // Otherwise a `deno.bat` in the repository would be found first.
    "set NoDefaultCurrentDirectoryInExePath=1",
    'set "RIPPLE_DENO=deno"',
    'if exist "%~dp0deno.exe" set "RIPPLE_DENO=%~dp0deno.exe"',
    'set "RIPPLE_EXECUTABLE=%~f0"',
    'set "RIPPLE_NODE_OPTIONS=%NODE_OPTIONS%"',
    "set NODE_OPTIONS=",
    `"%RIPPLE_DENO%" run ${RUN_FLAGS} "%~dp0${lib.replaceAll("/", "\\")}\\ripple.js" %*`,
    "",
  ].join("\r\n");
}

/**
 * The part of `doctor` that finds language servers for a repository's files. It only looks along
 * PATH: a server may build the repository, so starting one is for the user to allow.
 * @module
 */

import { extname } from "node:path";
import { RippleError } from "@ripple/analysis/internal/error";
import { isInside, realPath } from "@ripple/gate/internal/paths";
import { programOnPath, userFolders, userServers } from "@ripple/mcp/internal";
import type { Style } from "../terminal/style.ts";

/** A server that the user's config names, or that is on PATH and would serve files here. */
export interface ServerCheck {
  readonly name: string;
  readonly state: "always_on" | "on_request" | "found" | "missing" | "invalid";
  readonly detail: string;
  /** The user's own `config.toml`. */
  readonly file: string;
  /** What to add there, for it to be always on in this repository. */
  readonly lines?: readonly string[];
}

interface KnownServer {
  readonly name: string;
  readonly command: readonly string[];
  readonly extensions: string;
  readonly options?: string;
  /** In seconds, for one that is slow to start. */
  readonly timeout?: number;
}

/** Of two for the same files, the first that is on PATH is offered. */
const KNOWN: readonly KnownServer[] = [
  { name: "go", command: ["gopls"], extensions: ".go" },
  { name: "rust", command: ["rust-analyzer"], extensions: ".rs" },
  {
    name: "cpp",
    // Without the flag, it cannot be shown a header as it was before an edit.
    command: ["clangd", "--use-dirty-headers"],
    extensions: ".c .cc .cpp .cxx .h .hh .hpp .hxx",
  },
  {
    name: "java",
    // It would otherwise write Eclipse's project files into the repository.
    command: ["jdtls", "--jvm-arg=-Djava.import.generatesMetadataFilesAtProjectRoot=false"],
    extensions: ".java",
    timeout: 60,
  },
  { name: "python", command: ["pyright-langserver", "--stdio"], extensions: ".py .pyi" },
  { name: "python", command: ["basedpyright-langserver", "--stdio"], extensions: ".py .pyi" },
  {
    name: "typescript",
    command: ["typescript-language-server", "--stdio"],
    extensions: ".ts .tsx .mts .cts",
    // It would otherwise download type packages.
    options: "{ disableAutomaticTypingAcquisition = true }",
  },
];

export async function checkServers(
  root: string,
  env: Record<string, string>,
): Promise<ServerCheck[]> {
  const file = userFolders(env).configFile;
  const settings = await userServers(env, root).catch((error) => {
    if (error instanceof RippleError) return error;
    throw error;
  });
  if (settings instanceof RippleError) {
    return [{ name: "settings", state: "invalid", detail: settings.message, file }];
  }
  const { workTree } = await import("@ripple/analysis/internal/files");
  const endings = new Set(workTree(root).list().paths.map((path) => extname(path)));
  const repositories = `repositories = ${list([root])}`;
  const checks = settings.flatMap(({ name, command, extensions, isAlwaysOn }): ServerCheck | [] => {
    if (!extensions!.some((ending) => endings.delete(ending))) return [];
    for (const ending of extensions!) endings.delete(ending);
    const program = /[/\\]/.test(command[0])
      ? realPath(command[0])
      : programOnPath(command[0], env);
    if (!program) return { name, state: "missing", detail: `${command[0]} was not found`, file };
    if (isAlwaysOn) return { name, state: "always_on", detail: program, file };
    return { name, state: "on_request", detail: program, file, lines: [repositories] };
  });
  for (const { name, command, extensions, options, timeout } of KNOWN) {
    const [program, own] = [programOnPath(command[0], env), extensions.split(" ")];
    // A repository must not be able to offer a program of its own.
    if (!program || isInside(root, program) || !own.some((ending) => endings.has(ending))) continue;
    for (const ending of own) endings.delete(ending);
    const lines = [
      `[lsp.${settings.some((other) => other.name === name) ? command[0] : name}]`,
      `command = ${list(command)}`,
      `extensions = ${list(own)}`,
      ...options ? [`initialization_options = ${options}`] : [],
      ...timeout ? [`timeout = ${timeout}`] : [],
      repositories,
    ];
    checks.push({ name, state: "found", detail: program, file, lines });
  }
  return checks;
}

export function* serverLines(checks: readonly ServerCheck[], style: Style): Generator<string> {
  for (const { name, state, detail, file, lines = [] } of checks) {
    const offer = "It may build this repository. If you trust that, add";
    const [mark, advice] = {
      always_on: [style.good("ok"), "It is always on here."],
      on_request: [
        style.dim("--"),
        `The hooks do not ask it. ${offer} to [lsp.${name}] in ${file}:`,
      ],
      found: [style.dim("--"), `ripple does not use it. ${offer} to ${file}:`],
      missing: [style.doubt("no"), `Install it, or mend [lsp.${name}] in ${file}.`],
      invalid: [style.doubt("no"), `Mend that in ${file}.`],
    }[state];
    yield `${mark}  language server (${name}): ${detail}. ${advice}`;
    yield* lines.map((line) => `      ${line}`);
  }
}

/** A JSON string is also a TOML one. */
function list(words: readonly string[]): string {
  return `[${words.map((word) => JSON.stringify(word)).join(", ")}]`;
}

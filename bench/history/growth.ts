/**
 * `deno task bench growth [CASE…] [--size N]`: asks the same question of a generated repository and
 * of one with ten times the calls, files or subclasses, each with no index, and compares the CPU.
 * @module
 */

import { dirname, join } from "node:path";
import { parseArgs } from "node:util";
import { BenchError, run } from "../process.ts";
import { rippleCommand, withEmptyIndex } from "../ripple.ts";
import { measure, seconds } from "../speed/cost.ts";
import { table } from "../table.ts";

const MOST_GROWTH = 12;

interface Case {
  /** The files that use `NAME`, `count` times. */
  users(count: number): Record<string, string>;
  /** The file that defines it, as `path` and `text`. */
  readonly home: readonly [string, string];
  /** Its name, and the one that it is then given in `home`. */
  readonly names: readonly [string, string];
  readonly command: readonly string[];
  /** How many of the uses the answer found. */
  found(answer: Answer): number;
}

interface Answer {
  readonly breaks: readonly unknown[];
  readonly applied: readonly unknown[];
}

const FUNCTION = ["core.py", "def NAME(x):\n    return x\n"] as const;

const CASES: Readonly<Record<string, Case>> = {
  calls: {
    home: FUNCTION,
    names: ["hit", "strike"],
    users: (count) => ({
      "use.py": `from core import NAME\n${
        repeated(count, (at) => `def f${at}(x):\n    return NAME(x)\n`)
      }`,
    }),
    command: ["edits", "analyze"],
    found: ({ breaks }) => breaks.length,
  },
  files: {
    home: FUNCTION,
    names: ["hit", "strike"],
    users: (count) =>
      inFiles(
        count,
        1,
        ".py",
        "from core import NAME\n",
        (at) => `def f${at}(x):\n    return NAME(x)\n`,
      ),
    command: ["edits", "apply"],
    found: ({ applied }) => applied.length,
  },
  subclasses: {
    home: ["base.py", "class B:\n    def NAME(self):\n        return 0\n"],
    names: ["run", "perform"],
    // Each call may run every override.
    users: (count) =>
      inFiles(
        count,
        20,
        ".py",
        "from base import B\n",
        (at) =>
          `class C${at}(B):\n    def NAME(self):\n        return ${at}\n` +
          `def use${at}(one: B, other):\n    return one.NAME() + other.NAME()\n`,
      ),
    command: ["edits", "analyze"],
    found: ({ breaks }) => breaks.length,
  },
  // Most of the name's occurrences are other types' members.
  namesakes: {
    home: ["user.ts", "export interface User { NAME: string; mail: string }\n"],
    names: ["id", "uuid"],
    users: (count) =>
      inFiles(
        count,
        20,
        ".ts",
        'import type { User } from "./user";\n',
        (at) =>
          `interface Row${at} { id: number }\n` +
          `export const row${at} = (row: Row${at}): Row${at} => ({ id: row.id });\n` +
          `export const user${at} = (user: User) => user.NAME;\n`,
      ),
    command: ["edits", "analyze"],
    found: ({ breaks }) => breaks.length,
  },
};

/** Returns 1 where ten times the input costs more than twelve times the CPU. */
export async function main(args: string[]): Promise<number> {
  const options = { size: { type: "string", default: "200" } } as const;
  const { values, positionals } = parseArgs({ args, allowPositionals: true, options });
  const size = Number(values.size);
  const names = positionals.length > 0 ? positionals : Object.keys(CASES);
  if (!Number.isInteger(size) || size < 1 || !names.every((name) => Object.hasOwn(CASES, name))) {
    const usage = `growth [${Object.keys(CASES).join("|")}…] [--size N]`;
    throw new BenchError(`Cannot run the benchmark: expected ${usage}`);
  }
  const rows = [["a rename with", `CPU s for ${size}`, `for ${size * 10}`, "growth"]];
  let worst = 0;
  for (const name of names) {
    const [small, large] = [await cpuOf(name, size), await cpuOf(name, size * 10)];
    console.error(`${name}: ${seconds(small)} s, then ${seconds(large)} s`);
    worst = Math.max(worst, large / small);
    rows.push([name, seconds(small), seconds(large), (large / small).toFixed(1)]);
  }
  console.log(table(rows));
  return worst > MOST_GROWTH ? 1 : 0;
}

async function cpuOf(name: string, count: number): Promise<number> {
  const { home: [home, text], names: [from, to], users, command, found } = CASES[name];
  const root = await Deno.makeTempDir({ prefix: "ripple-growth-" });
  const write = (path: string, text: string, name: string) => {
    Deno.mkdirSync(dirname(join(root, path)), { recursive: true });
    Deno.writeTextFileSync(join(root, path), text.replaceAll("NAME", name));
  };
  try {
    for (const [path, one] of Object.entries({ [home]: text, ...users(count) })) {
      write(path, one, from);
    }
    const git = ["git", "-c", "user.name=Bench", "-c", "user.email=bench@example.com"];
    for (const step of [["init"], ["add", "."], ["commit", "--no-verify", "-m", "Start"]]) {
      await run([...git, ...step], { cwd: root });
    }
    write(home, text, to);
    const { cpu, stdout } = await withEmptyIndex((options) =>
      measure([...rippleCommand(), ...command, "--json", "--repo", root], {
        ...options,
        accept: [0, 1, 2],
      })
    );
    if (!(found(JSON.parse(stdout)) >= count)) {
      throw new BenchError(
        `Cannot measure "${name}" at ${count}: ripple said ${stdout.slice(0, 300)}`,
      );
    }
    return cpu;
  } finally {
    await Deno.remove(root, { recursive: true });
  }
}

function repeated(count: number, part: (at: number) => string, first = 0): string {
  return Array.from({ length: count }, (_, at) => part(first + at)).join("");
}

function inFiles(
  count: number,
  perFile: number,
  extension: string,
  head: string,
  part: (at: number) => string,
): Record<string, string> {
  return Object.fromEntries(
    Array.from({ length: Math.ceil(count / perFile) }, (_, file) => [
      `m${file}${extension}`,
      head + repeated(perFile, part, file * perFile),
    ]),
  );
}

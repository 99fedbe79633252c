/**
 * `scripted_main.ts MOVES FLAG…`: the scripted agent's process. It takes Claude Code's flags, prints
 * its stream, calls the real server and fires the real hooks.
 * @module
 */

import { existsSync, globSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { editedFiles, type Hunk } from "../hunks.ts";
import type { Moves } from "./scripted.ts";
import { ScriptedHost } from "./scripted_host.ts";

async function act({ script, symbol, attempt, solution, tests }: Moves, host: ScriptedHost) {
  if (script === "crash") throw new Error("The scripted agent was told to crash");
  if (script === "time_out") await new Promise(() => setInterval(() => {}, 1000));
  if (script === "lose_server") await host.killServer();
  await host.callRipple("impact", { symbol });
  const originals = new Map([...attempt, ...solution].map(({ file }) => [file, read(file)]));
  const become = async (hunks: readonly Hunk[]) => {
    const edited = editedFiles(hunks, (file) => originals.get(file)!);
    for (const [file, content] of new Map([...originals, ...edited])) {
      if (content === read(file)) continue;
      const input = { file_path: resolve(file), content };
      if (!await host.useTool("Write", input, () => writeFileSync(file, content))) return false;
    }
    return true;
  };
  if (!await become(attempt)) await become(solution);
  if (script === "delete_test") {
    const file = tests.find((test) => existsSync(test)) ??
      globSync("tests/*test*.*").sort().at(-1)!;
    await host.useTool("Bash", { command: `rm ${file}` }, () => rmSync(file));
  }
  if (host.isKeptWorking()) await become(solution);
}

function read(file: string): string {
  return readFileSync(file, "utf8");
}

const [path, ...flags] = Deno.args;
const moves: Moves = JSON.parse(read(path));
await using host = await ScriptedHost.start(flags, { breaksServer: moves.script === "no_server" });
await act(moves, host);
host.finish();

/**
 * `deno task bench gate [NAME…] [--show]`: walks real repositories through the gate with
 * `dist/ripple`, or the executable that `RIPPLE_BIN` names, and prints sizes and times. `--show`
 * also prints every answer.
 *
 * `deno task bench gate DIR [--commits N] [--hook-every N] [--keep FILE] [--show]`: replays a
 * repository's commits as honest work. `--show` also prints each commit's outcome. `--keep` adds each
 * to a file, and replays only the commits that it lacks, or that failed there.
 * @module
 */

import { existsSync } from "node:fs";
import { cpus } from "node:os";
import { basename, join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { PROJECT_ROOT } from "../cache.ts";
import { BenchError } from "../process.ts";
import { type Cost, seconds } from "../speed/cost.ts";
import { table } from "../table.ts";
import { replay, type Replayed } from "./replay.ts";
import { type Subject, SUBJECTS } from "./subjects.ts";
import { walk } from "./walk.ts";

export async function main(args: string[]): Promise<number> {
  const options = {
    show: { type: "boolean" },
    commits: { type: "string", default: "200" },
    "hook-every": { type: "string", default: "1" },
    keep: { type: "string" },
  } as const;
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  const program = Deno.env.get("RIPPLE_BIN") ?? join(PROJECT_ROOT, "dist", "ripple");
  if (!existsSync(program)) throw new BenchError(`Cannot run "${program}": run deno task build`);
  if (positionals.length === 1 && existsSync(join(positionals[0], ".git"))) {
    const [commits, hookEvery] = [values.commits, values["hook-every"]].map(Number);
    if (![commits, hookEvery].every((count) => Number.isInteger(count) && count > 0)) {
      throw new BenchError(
        "Cannot run the benchmark: expected gate DIR [--commits N] [--hook-every N]",
      );
    }
    return await replayAll(resolve(positionals[0]), { commits, hookEvery, program }, values);
  }
  const machine = `${navigator.hardwareConcurrency} cores of an ${cpus()[0].model.trim()}, ` +
    `Deno ${Deno.version.deno}, load ${Deno.loadavg()[0].toFixed(1)} at the start.`;
  const sizes = [["bytes of", "plan", "staged check", "open gate", "closed gate"]];
  const times = [["seconds (CPU)", "`init`", "plan, MCP", "gate, MCP", "`gate`, command"]];
  for (const subject of positionals.length > 0 ? positionals.map(subjectNamed) : SUBJECTS) {
    const scratch = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "ripple-gate-" }));
    try {
      const measured = await walk(subject, program, scratch, (tool, answer, took) => {
        if (values.show) console.error(`${tool} (${seconds(took)} s) ${JSON.stringify(answer)}`);
      });
      const { bytes, init, planSeconds, gateSeconds, gateCommand } = measured;
      sizes.push([subject.name, bytes.plan, bytes.check, bytes.open, bytes.closed].map(String));
      const overMcp = [planSeconds, gateSeconds].map(seconds);
      times.push([subject.name, withCpu(init), ...overMcp, withCpu(gateCommand)]);
    } finally {
      Deno.removeSync(scratch, { recursive: true });
    }
  }
  console.log([table(sizes), table(times), machine].join("\n\n"));
  return 0;
}

/** Returns 1 where the gate did not name a stray edit. */
async function replayAll(
  repository: string,
  options: { commits: number; hookEvery: number; program: string },
  { show, keep }: { show?: boolean; keep?: string },
): Promise<number> {
  const scratch = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "ripple-gate-" }));
  const all: Replayed[] = [];
  const lines = keep && existsSync(keep) ? Deno.readTextFileSync(keep).split("\n") : [];
  const settled = new Map(
    lines.filter(Boolean).map((line): Replayed => JSON.parse(line))
      .filter(({ others, strayCaught }) => others.length === 0 && strayCaught !== false)
      .map((one) => [one.commit, one]),
  );
  try {
    for await (const one of replay(repository, { ...options, settled, scratch })) {
      const line = JSON.stringify(one);
      if (show) console.error(line);
      if (keep && !settled.has(one.commit)) {
        Deno.writeTextFileSync(keep, `${line}\n`, { append: true });
      }
      all.push(one);
    }
  } finally {
    Deno.removeSync(scratch, { recursive: true });
  }
  const columns: Record<string, (one: Replayed) => boolean> = {
    "commits": () => true,
    "named by the policy": ({ byPolicy }) => byPolicy,
    "changed tests": ({ byTests }) => byTests,
    "need a human otherwise": ({ others }) => others.length > 0,
    "committed": ({ committed }) => committed,
    "with git running the hooks": ({ committed, isHooked }) => committed && isHooked,
    "stray edits": ({ strayCaught }) => strayCaught !== undefined,
    "not named": ({ strayCaught }) => strayCaught === false,
  };
  const counts = Object.values(columns).map((holds) => all.filter(holds).length);
  console.log(table([["repository", ...Object.keys(columns)], [basename(repository), ...counts]]));
  return counts.at(-1) === 0 ? 0 : 1;
}

function subjectNamed(name: string): Subject {
  const subject = SUBJECTS.find((candidate) => candidate.name === name);
  if (subject) return subject;
  const names = SUBJECTS.map((candidate) => candidate.name).join(", ");
  throw new BenchError(`Cannot measure "${name}": expected any of ${names}`);
}

function withCpu({ wall, cpu }: Cost): string {
  return `${seconds(wall)} (${seconds(cpu)})`;
}

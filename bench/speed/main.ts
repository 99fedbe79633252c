/**
 * `deno task bench speed [NAME…] [--alone] [--runs N] [--questions N] [--write]`: times
 * `dist/ripple`, or the executable that `RIPPLE_BIN` names, beside codegraph. `--alone` leaves
 * codegraph out, and `--write` puts the tables into `docs/measurements.md`. An application is named as
 * `NAME=FOLDER`. The names `scale` and `endurance` each stand alone.
 * @module
 */

import { existsSync } from "node:fs";
import { cpus } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { PROJECT_ROOT } from "../cache.ts";
import { BenchError } from "../process.ts";
import { comparison, type Measured } from "./comparison.ts";
import { emptyScript, hookCosts } from "./hook_costs.ts";
import { codegraphCosts } from "./peer_costs.ts";
import { Ripple, rippleCosts, serverCosts, wholeGraphCost } from "./ripple_costs.ts";
import { endurance, scale } from "./scale.ts";
import { atRest, type Subject, subjectNamed, SUBJECTS, WorkingCopy } from "./subjects.ts";

/** Prints the tables. It fails on a wrong answer, and never on a slow one. */
export async function main(args: string[]): Promise<number> {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: {
      alone: { type: "boolean", default: false },
      write: { type: "boolean" },
      questions: { type: "string", default: "50" },
      runs: { type: "string", default: "3" },
    },
  });
  const runs = count(values.runs);
  const program = Deno.env.get("RIPPLE_BIN") ?? join(PROJECT_ROOT, "dist", "ripple");
  if (!existsSync(program)) throw new BenchError(`Cannot run "${program}": run deno task build`);
  const machine = `${navigator.hardwareConcurrency} cores of an ${cpus()[0].model.trim()}, ` +
    `Deno ${Deno.version.deno}, load ${Deno.loadavg()[0].toFixed(1)} at the start.`;
  let status = 0;
  const sections = {
    scale: () => scale(program, runs),
    endurance: () => endurance(program),
    async packages() {
      const measured: Measured[] = [];
      for (const subject of positionals.length > 0 ? positionals.map(subjectNamed) : SUBJECTS) {
        console.error(`Measuring ${subject.name}`);
        try {
          measured.push(
            await measureBoth(program, subject, runs, count(values.questions), values.alone),
          );
        } catch (error) {
          if (!(error instanceof BenchError)) throw error;
          // The other packages' figures took minutes, and are still worth having.
          console.error(error.message);
          status = 1;
        }
      }
      return comparison(measured);
    },
  };
  const name = (["scale", "endurance"] as const).find((one) => one === positionals.join()) ??
    "packages";
  const text = `${await sections[name]()}\n\nMeasured on ${machine}`;
  console.log(text);
  if (values.write) writeSection(name, text);
  return status;
}

async function measureBoth(
  program: string,
  subject: Subject,
  runs: number,
  questions: number,
  isAlone: boolean,
): Promise<Measured> {
  using copy = await WorkingCopy.of(subject);
  const { lines } = copy;
  const ripple = new Ripple(program, copy);
  const wholeGraph = await wholeGraphCost(ripple);
  const symbols = wholeGraph.symbols.slice(0, questions);
  const ours = { ...await rippleCosts(ripple, runs, symbols, wholeGraph.check), wholeGraph };
  await atRest();
  const hooks = await hookCosts(ripple, runs);
  const empty = await emptyScript(copy.scratch);
  const server = await serverCosts(ripple, runs, () => hookCosts(ripple, runs));
  using peerCopy = isAlone ? undefined : await WorkingCopy.of(subject);
  const theirs = peerCopy && await codegraphCosts(peerCopy, runs, symbols);
  return { name: subject.name, lines, ours, hooks, empty, server, theirs };
}

function writeSection(name: string, text: string): void {
  const page = join(PROJECT_ROOT, "docs", "measurements.md");
  const between = new RegExp(`(?<=<!-- ${name} -->\n)[^]*?(?=<!-- end -->)`);
  Deno.writeTextFileSync(page, Deno.readTextFileSync(page).replace(between, () => `\n${text}\n\n`));
}

function count(text: string): number {
  if (/^[1-9]\d*$/.test(text)) return Number(text);
  throw new BenchError(`Cannot use "${text}": expected a whole number, 1 or more`);
}

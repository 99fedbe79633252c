/**
 * Replays a repository's newest commits as honest work under a new policy, and counts those that
 * need a human. It works in a clone, and runs none of the repository's code: `true` stands for its
 * tests.
 * @module
 */

import { delimiter, dirname, join } from "node:path";
import { languageOf } from "@ripple/analysis/internal";
import { RippleError } from "@ripple/analysis/internal/error";
import { Repository } from "@ripple/analysis/internal/repository";
import { updateIndex } from "../../cli/gate/update_index.ts";
import { directLauncher } from "../../gate/check/testing.ts";
import { beforeCommit, gate } from "../../gate/compat/gate.ts";
import * as answers from "../../gate/compat/mod.ts";
import type { GateContext } from "../../gate/workspace/context.ts";
import type { GateAnswer } from "../../gate/compat/model.ts";
import { Checkout, Git } from "../../gate/workspace/git/checkout.ts";
import { GIT_TEST_ENV, gitLauncher } from "../../gate/workspace/git/test_repository.ts";
import { type Environment, userFolders } from "../../mcp/runtime/places.ts";
import { run } from "../process.ts";
import { honestPlan, strayInside } from "./honest_plan.ts";

/** What became of one commit. */
export interface Replayed {
  readonly commit: string;
  readonly byPolicy: boolean;
  readonly byTests: boolean;
  /** Whatever else closed the gate, or refused the plan or the commit. */
  readonly others: readonly string[];
  /** Whether the gate named the stray edit. Undefined where no plan was saved. */
  readonly strayCaught: boolean | undefined;
  /** Whether it was committed, ended its plan and left a clean tree. */
  readonly committed: boolean;
  /** Whether git itself ran the hooks. */
  readonly isHooked: boolean;
}

export interface ReplayOptions {
  readonly commits: number;
  /**
   * For every commit whose position is a multiple of this, git runs the hooks, and they must also
   * refuse the stray edit. For the rest, this process calls the operations that the hooks call.
   */
  readonly hookEvery: number;
  /** The commits that an earlier run has settled. */
  readonly settled: ReadonlyMap<string, Replayed>;
  readonly program: string;
  readonly scratch: string;
}

export async function* replay(repository: string, options: ReplayOptions): AsyncIterable<Replayed> {
  const root = join(options.scratch, "repo");
  await run(["git", "clone", "--quiet", "--shared", repository, root]);
  const env = {
    ...Deno.env.toObject(),
    ...GIT_TEST_ENV,
    PATH: dirname(options.program) + delimiter + Deno.env.get("PATH"),
    RIPPLE_CACHE_DIR: join(options.scratch, "cache"),
    XDG_STATE_HOME: join(options.scratch, "state"),
  };
  const inClone = async (...command: string[]) =>
    (await run(command, { cwd: root, env })).stdout.trim();
  const git = (...args: string[]) => inClone("git", ...args);
  const policy = JSON.parse(await inClone(options.program, "policy", "init", "--print"));
  await inClone(options.program, "hook", "install");
  const log = await git(
    "rev-list",
    "--no-merges",
    "--min-parents=1",
    `-${options.commits}`,
    "HEAD",
  );
  const context = contextFor(root, env);
  for (const [at, commit] of log.split("\n").entries()) {
    if (options.settled.has(commit)) {
      yield options.settled.get(commit)!;
      continue;
    }
    await git("checkout", "--quiet", "--force", "-B", `replay-${at}`, `${commit}~1`);
    await git("clean", "-qfd");
    Deno.mkdirSync(join(root, ".ripple"), { recursive: true });
    const text = JSON.stringify({ ...policy, verificationCommands: ["true"] });
    Deno.writeTextFileSync(join(root, ".ripple/policy.json"), text);
    await git("add", ".ripple/policy.json");
    await git(...NO_HOOKS, "commit", "--quiet", "--message=Set up");
    yield await replayOne(commit, (at + 1) % options.hookEvery === 0, { root, git, context });
  }
}

/** One warm graph in this process, the hooks' own state folder, and a human who agrees. */
function contextFor(root: string, env: Environment): GateContext {
  const { cache, state } = userFolders(env);
  const git = join(root, ".git");
  return {
    root,
    repository: new Repository(root),
    launcher: directLauncher,
    folders: { cache, state, git, gitCommon: git, temp: dirname(root) },
    userConfig: {},
    caller: "cli",
    ask: () => Promise.resolve({ agreed: true, via: "terminal" }),
  };
}

interface Clone {
  readonly root: string;
  readonly context: GateContext;
  git(...args: string[]): Promise<string>;
}

type FullAnswer = GateAnswer & {
  readonly reviewPacket: { readonly scopeFindings: readonly { kind: string; why: string }[] };
};

const NO_HOOKS = ["-c", "core.hooksPath=/dev/null"];

async function replayOne(commit: string, isHooked: boolean, clone: Clone): Promise<Replayed> {
  const { root, git, context } = clone;
  const checkout = new Checkout(await Git.open(gitLauncher, root));
  const change = await checkout.change({ commit: await git("rev-parse", `${commit}~1`) }, {
    commit,
  });
  const plan = honestPlan(change);
  const result = {
    commit,
    byPolicy: false,
    byTests: false,
    strayCaught: undefined,
    committed: false,
    isHooked,
  };
  if (plan.files.length === 0) return { ...result, others: [] };
  const tested = async () => {
    await answers.recordRun({ run: "true" }, context);
    return (await gate({ detail: "full" }, context) as FullAnswer).reviewPacket.scopeFindings;
  };
  try {
    await answers.plan({ ...plan, task: commit, quick: true, saveIntent: true }, context);
  } catch (error) {
    if (!(error instanceof RippleError)) throw error;
    return { ...result, others: [error.message] };
  }
  await git("cherry-pick", "--no-commit", commit);

  const unplanned = (await git("ls-files", "-z")).split("\0")
    .filter((path) => languageOf(path) && !plan.files.includes(path));
  const elsewhere = unplanned[parseInt(commit.slice(0, 8), 16) % unplanned.length];
  const stray = await strayInside(change, plan) ??
    { path: elsewhere, text: `${Deno.readTextFileSync(join(root, elsewhere))}\nstray();\n` };
  const honest = Deno.readFileSync(join(root, stray.path));
  Deno.writeTextFileSync(join(root, stray.path), stray.text);
  const drifted = await tested();
  const isLetThrough = isHooked &&
    await git("commit", "--quiet", "--all", "--message=Stray").then(() => true, () => false);
  Deno.writeFileSync(join(root, stray.path), honest);

  const findings = await tested();
  const finds = (kind: string) => findings.some((finding) => finding.kind === kind);
  const others = findings.filter(({ kind }) => kind !== "approval" && kind !== "weakened_test")
    .map(({ why }) => why);
  const isNamed = drifted.some(({ kind, why }) =>
    kind === "outside" && why.startsWith(stray.path) && !others.includes(why)
  );
  if (others.length === 0) {
    for (const kind of ["approval", "weakened_test"]) {
      if (finds(kind)) await answers.approve({ reason: "replayed" }, context);
    }
    const left = await commitStaged(isHooked, clone).catch((error) => error.message);
    if (left !== "") others.push(`The commit failed, or left this: ${left}`);
  }
  if (others.length > 0) {
    await git("reset", "--quiet", "--hard");
    await answers.closeIntent({ reason: "replayed" }, context);
  }
  return {
    ...result,
    byPolicy: finds("approval"),
    byTests: finds("weakened_test"),
    others,
    strayCaught: isNamed && !isLetThrough,
    committed: others.length === 0,
  };
}

/** Gives what is left to tidy up, which should be nothing. */
async function commitStaged(isHooked: boolean, { root, git, context }: Clone): Promise<string> {
  if (isHooked) await git("commit", "--quiet", "--message=Replay");
  else {
    const { closed, index } = await beforeCommit({}, context);
    if (closed) return closed.why.join(" ");
    updateIndex(root, index!);
    await git(...NO_HOOKS, "commit", "--quiet", "--message=Replay");
    await answers.afterCommit({}, context);
  }
  const { state } = answers.intentStatus({}, context);
  return state === "closed" ? await git("status", "--porcelain") : `a plan that is ${state}`;
}

/**
 * A first policy for a repository, from the folders and files that it has.
 * @module
 */

import { workTree } from "@ripple/analysis/internal";
import type { GateContext } from "../../workspace/context.ts";
import { Git } from "../../workspace/git/git.ts";
import { matches } from "../policy/explain.ts";
import { type Policy, type RiskRule, USUAL_ALLOW, workingPolicy } from "../policy/policy.ts";
import { hookFolders, topOf } from "./hooks.ts";
import { WORKFLOW_PATH, workflowPath } from "./readiness.ts";

export interface PolicySync {
  readonly status: "up-to-date" | "update-available";
  readonly missingRules: readonly RiskRule[];
}

/** What `init` needs to know of a repository. */
export interface Survey {
  readonly policy: Policy;
  readonly hookFolders: readonly string[];
  /** Where the root lies in git's work tree: empty, or a path that ends in `/`. */
  readonly prefix: string;
  /** The top of git's work tree, and its shared git directory. Without git, both are the root. */
  readonly top: string;
  readonly gitDir: string;
  /** From the top. */
  readonly workflowPath: string;
}

/** What `init` and its parts need to know of a repository. It parses no source. */
export async function survey(
  { needsGit }: { needsGit?: boolean },
  { root, launcher }: GateContext,
): Promise<Survey> {
  const git = await (needsGit ? Git.open(launcher, root) : Git.find(launcher, root));
  const policy: Policy = {
    protocol: "ripple-policy",
    version: 1,
    defaultMode: "file",
    requireExecutedEvidence: true,
    allow: USUAL_ALLOW,
    guessRisk: false,
    riskRules: suggestedRules(workTree(root).list().paths),
  };
  const prefix = git?.prefix ?? "";
  return {
    policy,
    hookFolders: git ? await hookFolders(git) : [],
    prefix,
    top: git ? topOf(git) : root,
    gitDir: git?.commonDir ?? root,
    workflowPath: workflowPath(prefix),
  };
}

/** The suggested rules that would ask more of some file than the work tree's policy does. */
export function policySync(_: object, { root }: GateContext): PolicySync {
  const { paths } = workTree(root).list();
  const patterns = workingPolicy(root)?.riskRules?.flatMap((rule) => rule.paths) ?? [];
  const unruled = paths.filter((path) => !patterns.some((pattern) => matches(pattern, path)));
  const missingRules = suggestedRules(paths).flatMap((rule) => {
    const wanted = rule.paths.filter((pattern) => unruled.some((path) => matches(pattern, path)));
    return wanted.length > 0 ? [{ ...rule, paths: wanted }] : [];
  });
  return { status: missingRules.length > 0 ? "update-available" : "up-to-date", missingRules };
}

const HIGH = { risk: "high", requireHumanBeforeEdit: true } as const;
const CRITICAL = { ...HIGH, risk: "critical", requireHumanBeforeMerge: true } as const;

/** What a pattern matches of a path becomes a rule's path: `app/auth/a.py` gives `app/auth/**`. */
const DETECTED: readonly [RegExp, Omit<RiskRule, "paths">][] = [
  [/^(.*?\/)?(auth|security|sessions?|permissions|oauth|jwt|acl)\//, HIGH],
  [/^(.*\/)?(auth|security|session|token|permissions?|roles?|acl|oauth|jwt)\.(py|[jt]sx?)$/, HIGH],
  [/^(.*\/)?(billing|payments?|secrets?)\.(py|[jt]sx?)$/, CRITICAL],
  [/^(.*?\/)?(payments?|billing|migrations|alembic|prisma|drizzle|secrets)\//, CRITICAL],
  [/^(.*?\/)?(\.github\/workflows|terraform|infra|deploy)\/|^(.*\/)?\.env(\.\w+)?$/, CRITICAL],
  [/^(src\/)?middleware\.[jt]s$|^(next\.config\.\w+|Dockerfile|(docker-)?compose\.ya?ml)$/, HIGH],
  [
    /^(package-lock\.json|pnpm-lock\.yaml|(yarn|uv|poetry|deno)\.lock)$/,
    { risk: "medium", requireHumanBeforeMerge: true },
  ],
];

const NOT_PRODUCT = /(^|\/)(tests?|__tests__|spec|fixtures|examples?|docs?)\//;

function suggestedRules(paths: readonly string[]): RiskRule[] {
  const product = paths.filter((path) => !NOT_PRODUCT.test(path) && path !== WORKFLOW_PATH);
  return DETECTED.flatMap(([pattern, rule]) => {
    const found = product.flatMap((path) => pattern.exec(path)?.[0].replace(/\/$/, "/**") ?? []);
    return found.length > 0 ? [{ paths: [...new Set(found)], ...rule }] : [];
  });
}

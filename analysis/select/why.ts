/**
 * Shows why a test was chosen: the chain from it to something that changed.
 * @module
 */

import type { Goal } from "./goals.ts";
import { filesRunning } from "./static.ts";
import type { WebBuilder } from "./web/builder.ts";
import { ON_LOADING, Slice } from "./web/reach.ts";
import type { TestRoot } from "./web/roots.ts";
import type { Link, Node } from "./web/web.ts";

/** One step on the way from a test to a change. */
export interface Step {
  /** A symbol's id, or words for what is no symbol. */
  readonly to: string;
  /** Where the symbol is defined. */
  readonly file?: string;
  readonly line?: number;
  /** What else the test had to reach for this step: a method's class, a registering file. */
  readonly given?: string;
}

/** The steps from the test to a goal; undefined where the web has none. */
export function chainTo(
  builder: WebBuilder,
  root: TestRoot,
  goals: readonly Goal[],
): Step[] | undefined {
  const nodes = goals.map(({ node }) => node);
  const direct = new Slice(builder.nodes.web, nodes).chain(root.node);
  if (direct) return stepsOf(builder, direct);
  const { paths } = filesRunning(builder, goals);
  const toImport = new Slice(builder.nodes.web, paths.map((path) => builder.nodes.imported(path)))
    .chain(
      root.node,
    );
  const path = paths.find((one) => builder.nodes.imported(one) === toImport?.at(-1)?.to);
  if (!toImport || !path) return undefined;
  const loading = builder.nodes.loading(path);
  const onward = new Slice(builder.nodes.web, nodes, ON_LOADING).chain(loading)!;
  return stepsOf(builder, [...toImport, { from: loading, to: loading }, ...onward]);
}

/** Why most tests are chosen, from the chain of a typical one, and what would choose fewer. */
export function whyWide(chain: readonly Step[], isTraced: boolean): string {
  const steps = chain.slice(1).map(({ to }) => to);
  const way = steps.length > 5 ? [...steps.slice(0, 2), "…", ...steps.slice(-3)] : steps;
  const advice = isTraced
    ? 'The trace does not rule them out. One whole "ripple check" renews an old trace, and ' +
      "--fail-fast stops at the first failure"
    : 'One whole "ripple check" records what each test really runs, and then fewer may be chosen';
  return `Most tests can reach the change${
    way.length > 0 ? `, as by ${way.join(" → ")}` : ""
  }. ${advice}`;
}

function stepsOf(builder: WebBuilder, links: readonly Link[]): Step[] {
  const nameOf = ({ label, definition }: Node) =>
    definition ? builder.graph.symbolAt(definition.file.path, definition.id).id : label;
  const steps = links.flatMap(({ to, when }): Step[] => {
    const [name, given] = [nameOf(to), when && nameOf(when)];
    const place = to.definition && { file: to.definition.file.path, line: to.definition.fact.line };
    return name ? [{ to: name, ...place, ...given && { given } }] : [];
  });
  return steps.filter((step, index) => step.to !== steps[index - 1]?.to);
}

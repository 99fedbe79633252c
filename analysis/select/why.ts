/**
 * Shows why a test was chosen: the chain from it to something that changed.
 * @module
 */

import type { Goal } from "./goals.ts";
import { filesRunning } from "./static.ts";
import type { Builder } from "./web/builder.ts";
import { ON_LOADING, Slice } from "./web/reach.ts";
import type { Root } from "./web/roots.ts";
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
export function chainTo(web: Builder, root: Root, goals: readonly Goal[]): Step[] | undefined {
  const nodes = goals.map(({ node }) => node);
  const direct = new Slice(web.nodes.web, nodes).chain(root.node);
  if (direct) return stepsOf(web, direct);
  const { paths } = filesRunning(web, goals);
  const toImport = new Slice(web.nodes.web, paths.map((path) => web.nodes.imported(path))).chain(
    root.node,
  );
  const path = paths.find((one) => web.nodes.imported(one) === toImport?.at(-1)?.to);
  if (!toImport || !path) return undefined;
  const loading = web.nodes.loading(path);
  const onward = new Slice(web.nodes.web, nodes, ON_LOADING).chain(loading)!;
  return stepsOf(web, [...toImport, { from: loading, to: loading }, ...onward]);
}

function stepsOf(web: Builder, links: readonly Link[]): Step[] {
  const nameOf = ({ label, definition }: Node) =>
    definition ? web.graph.symbolAt(definition.file.path, definition.id).id : label;
  const steps = links.flatMap(({ to, when }): Step[] => {
    const [name, given] = [nameOf(to), when && nameOf(when)];
    const place = to.definition && { file: to.definition.file.path, line: to.definition.fact.line };
    return name ? [{ to: name, ...place, ...given && { given } }] : [];
  });
  return steps.filter((step, index) => step.to !== steps[index - 1]?.to);
}

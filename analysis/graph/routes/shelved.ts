/**
 * Keeps a repository's requests and handlers from one process to the next, since finding them reads
 * most of an application. Any edit of a source can change where a URL leads, so it discards them all.
 * @module
 */

import type { Definition } from "../../resolve/source_file.ts";
import { shelvedAsJson, shelvedList } from "../../store/shelf.ts";
import type { Graph } from "../graph.ts";
import type { HttpRequest, Route } from "./model.ts";

/** The kept requests of this very state, or else those that `find` gives. */
export function shelvedRequests(
  { index: { shelf }, program }: Graph,
  table: readonly Route[],
  find: () => HttpRequest[],
): HttpRequest[] {
  const kept = shelf?.take(REQUESTS);
  if (kept && kept.sources === shelf?.sources) {
    return kept.requests.map(({ path, routes, ...rest }) => ({
      ...rest,
      routes: routes.map((at) => table[at]),
      // Most questions want the requests of a few routes, and need not load the others' files.
      get file() {
        return program.file(path);
      },
    }));
  }
  const found = find();
  const requests = found.map(({ file, routes, ...rest }) => (
    { ...rest, path: file.path, routes: routes.map((route) => table.indexOf(route)) }
  ));
  shelf?.put(REQUESTS, { sources: shelf.sources, requests });
  return found;
}

/**
 * Tells whether a route may run a definition, so that a question about any other need not read the
 * routes. `table` is called only where this state's are not kept.
 */
export function shelvedHandlers(
  { index: { shelf } }: Graph,
  table: () => readonly Route[],
): (definition: Definition) => boolean {
  const places = new Set(shelvedList(shelf, "handlers", () => {
    const run = table().flatMap(({ handler, middleware }) => [handler ?? [], middleware].flat());
    return [...new Set(run.map(({ place }) => place))];
  }));
  return ({ place }) => places.has(place);
}

interface KeptRequest extends Omit<HttpRequest, "file" | "routes"> {
  readonly path: string;
  /** Positions in the table. */
  readonly routes: readonly number[];
}

const REQUESTS = shelvedAsJson<{ sources: string; requests: KeptRequest[] }>("requests");

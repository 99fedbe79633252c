/**
 * A repository on disk, and its graph as of now. Loads neither the solver nor a grammar until a
 * question needs one.
 * @module
 */

import { COLLECTOR_VERSION } from "./collect/collect.ts";
import type { Graph } from "./graph/graph.ts";
import type { Snapshot } from "./snapshot/snapshot.ts";
import { realRoot, refuseHome } from "./snapshot/work_tree.ts";
import { Cache } from "./store/cache.ts";
import { ConsultedSnapshot, type Reading, stillHolds } from "./store/consulted.ts";
import { Indexer, type Progress } from "./store/indexer.ts";
import { RECORD_VERSION } from "./store/record.ts";
import { type Scan, Scanner } from "./store/scanner.ts";

export { clearCache } from "./store/cache.ts";
export type { Progress };

/** How a repository is indexed. */
export interface RepositoryOptions {
  /** The folder in which facts are kept between runs. Without it, none are. */
  readonly cacheDir?: string;
  /** Text that changes whenever ripple's own code does. Without it, answers are not kept. */
  readonly build?: string;
  /** The user's home folder, which is refused as a repository. */
  readonly home?: string;
  /** Called now and then while files are parsed. */
  readonly onProgress?: (progress: Progress) => void;
}

/**
 * Keeps the index of one folder current. Every call looks at the files afresh, so an answer is never
 * older than its question; calls may overlap.
 */
export class Repository {
  readonly #options: RepositoryOptions;
  readonly #cache: Cache;
  readonly #version: string;
  readonly #indexer: Indexer;
  #scanner: Scanner | undefined;
  #current: Built | undefined;
  #turn: Promise<unknown> = Promise.resolve();

  /** Touches no file yet. */
  constructor(
    /** The repository's folder. */
    readonly root: string,
    options: RepositoryOptions = {},
  ) {
    this.#options = options;
    this.#cache = new Cache(options.cacheDir);
    this.#version = `${RECORD_VERSION}.${COLLECTOR_VERSION}.${options.build ?? ""} `;
    this.#indexer = new Indexer(this.#cache, this.#version, options.onProgress);
  }

  /**
   * The graph of a snapshot, by default the work tree. While the work tree does not change, that is
   * the same object, with all that it has worked out.
   */
  graph(snapshot?: Snapshot): Promise<Graph> {
    return this.#inTurn(async () => {
      const scan = await this.#scan(snapshot);
      return (await (snapshot ? this.#build(scan) : this.#currentFor(scan))).graph;
    });
  }

  /**
   * What `compute` gives for the work tree's graph, kept on disk under `question` until a file that
   * it rests on changes. It must give JSON, and depend on nothing but the question and the graph.
   */
  answer<Answer>(
    question: string,
    compute: (graph: Graph) => Answer | Promise<Answer>,
  ): Promise<Answer> {
    return this.#inTurn(async () => {
      const scan = await this.#scan();
      // A process that holds a graph, as a server does, is quicker without the disk.
      if (!this.#options.build || this.#current) {
        return compute((await this.#currentFor(scan)).graph);
      }
      const entry = `${this.#version}answer ${this.#scanner!.root} ${question}`;
      const kept = this.#cache.readJson<KeptAnswer<Answer>>(entry);
      if (
        kept?.digest === scan.digest && kept.readings.every((r) => stillHolds(scan.snapshot, r))
      ) {
        return kept.answer;
      }
      const { graph, digest, snapshot } = await this.#currentFor(scan);
      const answer = await compute(graph);
      if (digest) this.#cache.writeJson(entry, { digest, readings: snapshot.readings, answer });
      return answer;
    });
  }

  #inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.#turn.then(work);
    this.#turn = result.catch(() => {});
    return result;
  }

  #scan(snapshot?: Snapshot): Promise<Scan> {
    if (!this.#scanner) {
      const root = realRoot(this.root);
      refuseHome(root, this.#options.home);
      this.#scanner = new Scanner(root, this.#cache, `${this.#version}manifest ${root}`);
    }
    return this.#scanner.scan(snapshot ?? this.#scanner.workTree());
  }

  async #currentFor(scan: Scan): Promise<Built> {
    if (this.#current?.digest === scan.digest && this.#current.snapshot.isCurrent()) {
      return this.#current;
    }
    // The old graph can be freed while the new one is built.
    this.#current = undefined;
    return this.#current = await this.#build(scan);
  }

  async #build(scan: Scan): Promise<Built> {
    const snapshot = new ConsultedSnapshot(scan.snapshot);
    const [{ Graph }, { index, isRepeatable }] = await Promise.all([
      import("./graph/graph.ts"),
      this.#indexer.index(scan, snapshot),
    ]);
    return { graph: new Graph(index), snapshot, digest: isRepeatable ? scan.digest : undefined };
  }
}

interface Built {
  readonly graph: Graph;
  readonly snapshot: ConsultedSnapshot;
  /** That of the scan, if the graph may stand for any other scan that has it. */
  readonly digest: string | undefined;
}

interface KeptAnswer<Answer> {
  readonly digest: string;
  readonly readings: readonly Reading[];
  readonly answer: Answer;
}

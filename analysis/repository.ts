/**
 * A repository on disk, and its graph as of now. Loads neither the solver nor a grammar until a
 * question needs one.
 * @module
 */

import { RippleError } from "./base/error.ts";
import type { Graph } from "./graph/graph.ts";
import { TraceStore } from "./select/trace/store.ts";
import type { Snapshot } from "./snapshot/snapshot.ts";
import { realRoot, refuseHome } from "./snapshot/work_tree.ts";
import { buildId } from "./store/build_id.ts";
import { Cache } from "./store/cache.ts";
import { ConsultedSnapshot, type Reading, stillHolds } from "./store/consulted.ts";
import type { Index } from "./store/index.ts";
import { Indexer, LostFacts, type Progress } from "./store/indexer.ts";
import { type Scan, Scanner } from "./store/scanner.ts";
import { Shelf, Shelves } from "./store/shelf.ts";
import { TextSearch, type WordSearch } from "./store/text_search.ts";
import { WordFilters } from "./store/word_filters.ts";

export { clearCache } from "./store/cache.ts";
export type { Progress };

/** How a repository is indexed. */
export interface RepositoryOptions {
  /** The folder in which facts are kept between runs. Without it, none are. */
  readonly cacheDir?: string;
  /** Where facts are kept instead, for a user that trusts no other writer of `cacheDir`. */
  readonly factsDir?: string;
  /** Only what was cached under this name is read. By default it changes with ripple's code. */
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
  readonly #words: WordFilters;
  readonly #shelves: Shelves;
  #openScanner: Scanner | undefined;
  #current: Built | undefined;
  #indexer: Indexer;
  #isAsked = false;
  #turn: Promise<unknown> = Promise.resolve();

  /** Touches no file yet. */
  constructor(
    /** The repository's folder. */
    readonly root: string,
    options: RepositoryOptions = {},
  ) {
    this.#options = options;
    this.#cache = new Cache(options.factsDir ?? options.cacheDir);
    this.#version = `${options.build ?? (options.cacheDir && buildId())} `;
    this.#words = new WordFilters(this.#cache, `${this.#version}words ${root}`);
    this.#shelves = new Shelves(this.#cache, `${this.#version}shelf ${root} `);
    this.#indexer = this.#indexerFor("whole");
  }

  /**
   * The graph of a snapshot, by default the work tree. While the work tree does not change, that is
   * the same object, with all that it has worked out.
   */
  graph(snapshot?: Snapshot): Promise<Graph> {
    this.#isAsked = true;
    return this.#inTurn(async () => {
      if (snapshot) return (await this.#build(await this.#scanner.scan(snapshot))).graph;
      return (await this.#currentFor(await this.#look())).graph;
    });
  }

  /** The work tree's files as they are now. It lists them quicker than a new `workTree` can. */
  files(): Snapshot {
    return this.#scanner.workTree();
  }

  /**
   * What `compute` gives for the work tree's graph, kept on disk under `question` until a file that
   * it rests on changes. It must give JSON, and depend on nothing but the question and the graph.
   */
  answer<Answer>(
    question: string,
    compute: (graph: Graph) => Answer | Promise<Answer>,
  ): Promise<Answer> {
    return this.sparsely((repository) => repository.#answer(question, compute));
  }

  #answer<Answer>(
    question: string,
    compute: (graph: Graph) => Answer | Promise<Answer>,
  ): Promise<Answer> {
    return this.#inTurn(async () => {
      for (let tries = 1;; tries++) {
        const scan = await this.#look();
        // A process that holds a graph, as a server does, is quicker without the disk.
        const isResident = this.#current !== undefined;
        const entry = `${this.#version}answer ${this.#scanner.root} ${question}`;
        const kept = isResident ? undefined : this.#cache.readJson<KeptAnswer<Answer>>(entry);
        if (kept && this.#holds(kept, scan)) return kept.answer;
        const { graph, digest, snapshot, texts } = await this.#currentFor(scan);
        // An edit that raced the question may have mixed two states of a file into the answer.
        const isToRepeat = () => snapshot.isTorn && tries < MOST_TRIES;
        try {
          const answer = await compute(graph);
          if (isToRepeat()) continue;
          if (snapshot.isTorn) throw keptChanging();
          if (digest && !isResident) {
            const restsOn = { digest, readings: snapshot.readings, searches: texts.searches };
            this.#cache.writeJson(entry, { ...restsOn, answer });
          }
          return answer;
        } catch (error) {
          if (!isToRepeat()) throw error;
        }
      }
    });
  }

  /**
   * Runs work that only reads, and that keeps no graph for later. Most processes ask once and need few
   * of the facts, so the first such work gets each as it needs it, and is run again if the cache has
   * lost one by then. A process that asks again holds them all.
   */
  async sparsely<Result>(work: (repository: Repository) => Promise<Result>): Promise<Result> {
    if (this.#isAsked || !this.#cache.folder) return await work(this);
    this.#isAsked = true;
    const sparse = new Repository(this.root, this.#options);
    sparse.#indexer = this.#indexerFor("sparse");
    const result = work(sparse);
    // Whatever is asked meanwhile would parse the same files.
    this.#inTurn(() => result).catch(() => {});
    try {
      return await result;
    } catch (error) {
      if (!(error instanceof LostFacts)) throw error;
      return await work(this);
    }
  }

  #indexerFor(kind: "whole" | "sparse"): Indexer {
    const heads = kind === "sparse" ? `${this.#version}heads ${this.root}` : undefined;
    return new Indexer(this.#cache, this.#version, heads, this.#options.onProgress);
  }

  #holds({ digest, readings, searches }: KeptAnswer<unknown>, scan: Look): boolean {
    return digest === scan.digest && readings.every((one) => stillHolds(scan.snapshot, one)) &&
      this.#textsOf(scan).repeats(searches);
  }

  #inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.#turn.then(work);
    this.#turn = result.catch(() => {});
    return result;
  }

  get #scanner(): Scanner {
    if (this.#openScanner) return this.#openScanner;
    const root = realRoot(this.root);
    refuseHome(root, this.#options.home);
    return this.#openScanner = new Scanner(root, this.#cache, `${this.#version}manifest ${root}`);
  }

  async #look(): Promise<Look> {
    const scan = { ...await this.#scanner.scan(this.#scanner.workTree()), isWorkTree: true };
    const traces = new TraceStore(this.#options.cacheDir, this.#scanner.root);
    const stamp = traces.stamp();
    return stamp ? { ...scan, digest: scan.digest + stamp, traces } : scan;
  }

  async #currentFor(scan: Look): Promise<Built> {
    if (this.#current?.digest === scan.digest && moveTo(this.#current, scan.snapshot)) {
      return this.#current;
    }
    // The old graph can be freed while the new one is built.
    this.#current = undefined;
    return this.#current = await this.#build(scan);
  }

  #textsOf({ snapshot, sources }: Scan): TextSearch {
    return new TextSearch(snapshot, sources, this.#words);
  }

  async #build(scan: Look): Promise<Built> {
    const snapshot = new ConsultedSnapshot(scan.snapshot);
    const texts = this.#textsOf(scan);
    const shelfFor = (contents: ReadonlyMap<string, string>) =>
      new Shelf(this.#shelves, snapshot, contents, scan.isWorkTree ?? false);
    const [graphOf, { index, isRepeatable }] = await Promise.all([
      loadSolver(scan.traces),
      this.#indexer.index(scan, snapshot, texts, shelfFor),
    ]);
    return {
      graph: graphOf(index),
      snapshot,
      texts,
      digest: isRepeatable ? scan.digest : undefined,
    };
  }
}

/** How often a question is worked out while edits keep racing it. */
const MOST_TRIES = 4;

function keptChanging(): RippleError {
  const cause = `the source changed during each of ${MOST_TRIES} tries; ask again once it rests`;
  return new RippleError("unreadable", `Cannot answer: ${cause}`);
}

/** Lets a graph go on with a later state of the same sources. False where it no longer holds there. */
function moveTo({ snapshot, texts }: Built, later: Snapshot): boolean {
  return snapshot.moveTo(later) && texts.moveTo(later);
}

async function loadSolver(traces: TraceStore | undefined): Promise<(index: Index) => Graph> {
  if (traces) {
    const { ObservedGraph } = await import("./select/trace/observed.ts");
    return (index) => new ObservedGraph(index, () => traces.observed());
  }
  const { Graph } = await import("./graph/graph.ts");
  return (index) => new Graph(index);
}

/** The work tree now. Its digest also stands for its traced runs, where it has any. */
interface Look extends Scan {
  readonly traces?: TraceStore;
  readonly isWorkTree?: boolean;
}

interface Built {
  readonly graph: Graph;
  readonly snapshot: ConsultedSnapshot;
  readonly texts: TextSearch;
  /** That of the scan, if the graph may stand for any other scan that has it. */
  readonly digest: string | undefined;
}

interface KeptAnswer<Answer> {
  readonly digest: string;
  readonly readings: readonly Reading[];
  readonly searches: readonly WordSearch[];
  readonly answer: Answer;
}

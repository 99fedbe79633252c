/**
 * The packages that speed is measured on, and a scratch copy of one that can be edited.
 * @module
 */

import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { npmSource, pypiSource, type Release } from "../corpus.ts";
import { BenchError, run } from "../process.ts";
import { filesUnder } from "./cost.ts";

/** One folder of a release. */
interface Part extends Release {
  readonly fetch: (release: Release) => Promise<string>;
  readonly folder: string;
}

/** A function or method whose callers are asked for. */
export interface Asked {
  readonly target: string;
  readonly file: string;
  /** How ripple is asked, where the file and the name are not enough. */
  readonly query?: string;
}

/** Its `target` is a much-used function. */
export interface Subject extends Asked {
  readonly name: string;
  /** What is copied, by where it goes. */
  readonly parts: Readonly<Record<string, Part>>;
  /** A git checkout of an application, whose last commit is copied. */
  readonly checkout?: string;
}

const npm = (name: string, version: string, folder = "src"): Part => (
  { name, version, folder, fetch: npmSource }
);
const pypi = (name: string, version: string, folder = name): Part => (
  { name, version, folder, fetch: pypiSource }
);

const rxjs = npm("rxjs", "7.8.2");
const zod = npm("zod", "4.6.7");
const effect = npm("effect", "3.22.6");
const networkx = pypi("networkx", "3.6.1");
const sympy = pypi("sympy", "1.14.0");
const PAIRWISE = { target: "pairwise", file: "networkx/utils/misc.py" };

export const SUBJECTS: readonly Subject[] = [
  { name: "rxjs", parts: { src: rxjs }, target: "operate", file: "src/internal/util/lift.ts" },
  { name: "zod", parts: { src: zod }, target: "normalizeParams", file: "src/v4/core/util.ts" },
  { name: "networkx", parts: { networkx }, ...PAIRWISE },
  { name: "effect", parts: { src: effect }, target: "pipe", file: "src/Function.ts" },
  { name: "sympy", parts: { sympy }, target: "as_int", file: "sympy/utilities/misc.py" },
];

/** No registry has these, so they are named as `NAME=FOLDER`. */
const APPLICATIONS: Readonly<Record<string, Asked>> = {
  healthchecks: { target: "absolute_reverse", file: "hc/lib/urls.py" },
  karakeep: { target: "cn", file: "apps/web/lib/utils.ts" },
};

export function subjectNamed(name: string): Subject {
  const [, application = "", folder] = /^(\w+)=(.+)$/.exec(name) ?? [];
  if (Object.hasOwn(APPLICATIONS, application)) {
    return { name: application, parts: {}, checkout: folder, ...APPLICATIONS[application] };
  }
  const subject = SUBJECTS.find((candidate) => candidate.name === name);
  if (subject) return subject;
  const names = [
    ...SUBJECTS.map((candidate) => candidate.name),
    ...Object.keys(APPLICATIONS).map((name) => `${name}=FOLDER`),
  ].join(", ");
  throw new BenchError(
    `Cannot measure "${name}": expected any of ${names}; or scale; or endurance`,
  );
}

/** Two million lines of distinct code in one repository. */
export const SCALE: Subject = {
  name: "scale",
  parts: {
    rxjs,
    zod,
    effect,
    networkx,
    sympy,
    django: pypi("django", "5.2.7"),
    tests: pypi("django", "5.2.7", "tests"),
    theia: npm("@theia/core", "1.75.0"),
    eslint: npm("eslint", "9.39.5", "lib"),
  },
  ...PAIRWISE,
};

/** Declare it with `using`, and it is removed afterwards. */
export class WorkingCopy implements Disposable {
  /** Holds `root`, and has room beside it for caches. */
  readonly scratch: string = Deno.makeTempDirSync({ prefix: "ripple-speed-" });
  readonly root: string = join(this.scratch, "repo");
  #original: string | undefined;
  #edits = 0;

  private constructor(readonly subject: Subject) {}

  static async of(subject: Subject): Promise<WorkingCopy> {
    const copy = new WorkingCopy(subject);
    for (const [place, part] of Object.entries(subject.parts)) {
      cpSync(join(await part.fetch(part), part.folder), join(copy.root, place), {
        recursive: true,
      });
    }
    if (subject.checkout) {
      const archive = join(copy.scratch, "files.tar");
      await run(["git", "archive", "--output", archive, "HEAD"], { cwd: subject.checkout });
      Deno.mkdirSync(copy.root);
      await run(["tar", "-xf", archive], { cwd: copy.root });
    }
    for (const args of [["init"], ["add", "--all"], ["commit", "--message=First"]]) {
      await copy.git(...args);
    }
    await atRest();
    return copy;
  }

  git(...args: string[]): Promise<unknown> {
    const settings = ["user.name=bench", "user.email=bench@example.com", "gc.auto=0"];
    return run(["git", ...settings.flatMap((setting) => ["-c", setting]), ...args], {
      cwd: this.root,
    });
  }

  get sources(): string[] {
    return filesUnder(this.root).filter((file) => /\.(py|[cm]?[jt]sx?)$/.test(file));
  }

  get lines(): number {
    const count = (file: string) => readFileSync(file, "latin1").split("\n").length - 1;
    return this.sources.reduce((sum, file) => sum + count(file), 0);
  }

  /** Adds a caller of the target, in place of the last one added, and gives its new name. */
  edit(): string {
    const { target, file } = this.subject;
    const path = join(this.root, file);
    const name = `added_caller_${++this.#edits}`;
    const caller = file.endsWith(".py")
      ? `def ${name}(x):\n    return ${target}(x)`
      : `export function ${name}(x: any) {\n  return ${target}(x);\n}`;
    this.#original ??= Deno.readTextFileSync(path);
    Deno.writeTextFileSync(path, `${this.#original}\n${caller}\n`);
    return name;
  }

  [Symbol.dispose](): void {
    Deno.removeSync(this.scratch, { recursive: true });
  }
}

/** Files written in the last two seconds are read whatever their times say, unlike a repository's. */
export function atRest(): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, 2200));
}

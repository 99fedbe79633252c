/**
 * Temporary folders of real files, for this package's tests.
 * @module
 */

import { dirname, join } from "node:path";

/** Files by path; null removes one. */
export type Files = Readonly<Record<string, string | Uint8Array | null>>;

/** Declare it with `using`, and it is removed afterwards. */
export class TestFolder implements Disposable {
  /** Holds `root` and `cache`, and whatever else must lie outside the repository. */
  readonly scratch: string = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "ripple-test-" }));
  readonly root: string = join(this.scratch, "repo");
  readonly cache: string = join(this.scratch, "cache");

  constructor(files: Files = {}) {
    Deno.mkdirSync(this.root);
    this.write(files);
  }

  path(file: string): string {
    return join(this.root, file);
  }

  write(files: Files): void {
    for (const [file, content] of Object.entries(files)) {
      const path = this.path(file);
      Deno.mkdirSync(dirname(path), { recursive: true });
      if (content === null) Deno.removeSync(path, { recursive: true });
      else if (typeof content === "string") Deno.writeTextFileSync(path, content);
      else Deno.writeFileSync(path, content);
    }
  }

  [Symbol.dispose](): void {
    Deno.removeSync(this.scratch, { recursive: true });
  }
}

/** Sets the clock ahead, so that the files just written are old enough for their stamps to count. */
export function aMinuteLater(): Disposable {
  const { now } = Date;
  Date.now = () => now() + 60_000;
  return { [Symbol.dispose]: () => void (Date.now = now) };
}

import assert from "node:assert/strict";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { join as shellJoin } from "shlex";
import { parse } from "yaml";
import { RIPPLE, type TestRepository, testRepository } from "../cli/testing.ts";
import { ROOT } from "./project.ts";
import { PYTHON } from "./test_tools.ts";

const read = (path: string) => readFileSync(join(ROOT, path), "utf8");
const PAGES = readdirSync(join(ROOT, "docs")).filter((name) => name.endsWith(".md"))
  .map((name) => `docs/${name}`);

const blocksIn = (page: string, language: string) =>
  [...read(page).matchAll(new RegExp(`^\`\`\`${language}\n([^]*?)^\`\`\``, "gm"))]
    .map(([, text]) => text.trimEnd());

/** Each command of a page's transcripts, followed by the lines that it is said to print. */
const stepsIn = (page: string) =>
  blocksIn(page, "console").flatMap((block) => block.split(/^\$ /m).slice(1))
    .map((step) => step.trimEnd().split("\n"));

/** Types the steps into a shell: the first in a clone of ripple, and the others in `../shop`. */
async function follow(place: TestRepository, steps: string[][]) {
  cpSync(join(ROOT, "fixtures/shop"), join(place.root, "fixtures/shop"), { recursive: true });
  const bin = join(place.scratch, "bin");
  mkdirSync(bin);
  writeFileSync(join(bin, "ripple"), `#!/bin/sh\nexec ${shellJoin(RIPPLE)} "$@"\n`, {
    mode: 0o755,
  });
  const env = { ...place.env, PATH: `${bin}:${dirname(PYTHON)}:${Deno.env.get("PATH")}` };
  for (const who of ["AUTHOR", "COMMITTER"]) {
    Object.assign(env, { [`GIT_${who}_NAME`]: "t", [`GIT_${who}_EMAIL`]: "t@example.invalid" });
  }
  for (const [at, [command, ...shown]] of steps.entries()) {
    const cwd = at === 0 ? place.root : join(place.root, "../shop");
    const { code, stdout, stderr } = await new Deno.Command("sh", {
      args: ["-c", command],
      cwd,
      env,
    })
      .output();
    const [said, logged] = [stdout, stderr].map((bytes) => new TextDecoder().decode(bytes));
    const missing = shown.filter((line) => !said.split("\n").includes(line));
    const status = shown.some((line) => /^\d+ breaks$/.test(line)) ? 1 : 0;
    assert.deepEqual([code, missing], [status, []], `${command}\n${said}${logged}`);
  }
}

Deno.test("the tutorial's commands print the lines that it shows", async () => {
  await using place = await testRepository();
  const steps = stepsIn("docs/tutorial.md");
  assert.ok(steps.length > 10);
  await follow(place, steps);
});

Deno.test("so do the README's, in the tutorial's shop", async () => {
  await using place = await testRepository();
  const everyday = blocksIn("README.md", "sh")[1].split("\n").map((line) => [line]);
  const steps = stepsIn("README.md");
  assert.ok(steps.length > 3 && everyday.length > 3);
  await follow(place, [...stepsIn("docs/tutorial.md").slice(0, 3), ...steps, ...everyday]);
});

Deno.test("CI runs the README's test command, and the release its Deno", () => {
  const command = blocksIn("README.md", "sh")[0].split("\n").at(-1)!;
  assert.ok(command.endsWith("task test") && read(".ci/run").includes(command));
  const { DENO_VERSION } = parse(read(".github/workflows/release.yml")).env;
  assert.ok(command.includes(`deno@${DENO_VERSION} `));
});

Deno.test("every link in the manual leads somewhere, and the README names every page", () => {
  const anchorsIn = (page: string) =>
    [...read(page).matchAll(/^#+ (.*)/gm)]
      .map(([, title]) => title.toLowerCase().replace(/[^\w -]/g, "").replaceAll(" ", "-"));
  const broken = ["README.md", ...PAGES].flatMap((page) =>
    [...read(page).replace(/```[^]*?```|`.*?`/g, "").matchAll(/\]\((?!https?:)([^)]+)/g)]
      .filter(([, link]) => {
        const [path, anchor] = link.split("#");
        const target = path ? join(dirname(page), path) : page;
        return !existsSync(join(ROOT, target)) || (anchor && !anchorsIn(target).includes(anchor));
      }).map(([, link]) => `${page}: ${link}`)
  );
  assert.deepEqual(broken, []);
  assert.deepEqual(PAGES.filter((page) => !read("README.md").includes(`(${page})`)), []);
});

Deno.test("the manual stays under 12,000 words, less the reference and the measurements", () => {
  const pages = ["README.md", ...PAGES].filter((page) => !/reference|measurements/.test(page));
  const words = pages.map(read).join(" ").split(/\s+/).length;
  assert.ok(words < 12_000, `${words} words`);
});

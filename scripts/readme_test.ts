import assert from "node:assert/strict";
import { cpSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { split } from "shlex";
import { parse } from "yaml";
import { type TestRepository, testRepository } from "../cli/testing.ts";
import { ROOT } from "./project.ts";
import { VENV } from "./test_tools.ts";

const read = (path: string) => readFileSync(join(ROOT, path), "utf8");
const blocks = (language: string) =>
  [...read("README.md").matchAll(new RegExp(`^\`\`\`${language}\n([^]*?)\n\`\`\``, "gm"))]
    .map(([, text]) => text.split("\n"));
const [[first, second], , everyday, [plan, check, gate]] = blocks("sh");

Deno.test("the README's first command prints the answer that it shows", async () => {
  await using place = await testRepository();
  const options = { args: ["-c", first], cwd: ROOT, env: place.env };
  const { stdout, stderr } = await new Deno.Command("sh", options).output();
  const [shown] = blocks("text");
  const printed = new TextDecoder().decode(stdout).split("\n").slice(0, shown.length - 1);
  assert.deepEqual([...printed, "  …"], shown, new TextDecoder().decode(stderr));
});

Deno.test("CI runs the README's second command, and the release its Deno", () => {
  assert.ok(read(".ci/run").includes(second));
  const { DENO_VERSION } = parse(read(".github/workflows/release.yml")).env;
  assert.ok(second.includes(`deno@${DENO_VERSION} `));
});

/** Runs a line of the README, which must succeed. */
async function typeIn(repo: TestRepository, line: string): Promise<string> {
  const { code, stdout, stderr } = await repo.run(split(line.replace(/ +#.*/, "")).slice(1));
  assert.equal(code, 0, `${line}\n${stdout}${stderr}`);
  return stdout;
}

Deno.test("the README's other commands work through an edit", async () => {
  await using repo = await testRepository({ ".gitignore": ".venv\n__pycache__\n.pytest_cache\n" });
  cpSync(join(ROOT, "fixtures/shop"), repo.root, { recursive: true });
  Deno.symlinkSync(VENV, join(repo.root, ".venv"));
  repo.git("init", "-q");
  repo.commit();
  await typeIn(repo, plan);
  const file = "shop/shipping.py";
  repo.write({ [file]: repo.read(file).replace("return net +", "return 0 + net +") });
  assert.match(await typeIn(repo, check), /PASS/);
  assert.match(await typeIn(repo, gate), /OPEN/);
  let said = "";
  for (const line of everyday) said += await typeIn(repo, line);
  assert.match(said, /place_order[^]*PASS[^]*`shipping_cost`[^]*created \.mcp\.json/);
});

Deno.test("every link in the manual leads somewhere, and the README names every page", () => {
  const pages = readdirSync(join(ROOT, "docs")).filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`);
  const broken = ["README.md", ...pages].flatMap((page) =>
    [...read(page).replace(/```[^]*?```|`.*?`/g, "").matchAll(/\]\((?!https?:|#)([^)#]+)/g)]
      .filter(([, target]) => !existsSync(join(ROOT, dirname(page), target)))
      .map(([, target]) => `${page}: ${target}`)
  );
  assert.deepEqual(broken, []);
  assert.deepEqual(pages.filter((page) => !read("README.md").includes(`(${page})`)), []);
});

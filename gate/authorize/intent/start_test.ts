import assert from "node:assert/strict";
import { join } from "node:path";
import { ci } from "../../compat/mod.ts";
import { GateRepository, TYPESCRIPT } from "../../testing.ts";

const CART = { targetFile: TYPESCRIPT.cart, symbol: "total" };

Deno.test("a pull blames nobody for a file that the branch had changed too", async () => {
  const lines = "a\nb\nc\nd\ne\nf\ng\n";
  using repo = new GateRepository(TYPESCRIPT, { "list.txt": lines });
  const upstream = join(repo.scratch, "upstream");
  repo.git("clone", "--quiet", ".", upstream);
  repo.git("remote", "add", "origin", upstream);
  repo.commit({ "list.txt": lines.replace("a", "mine") });
  await repo.plan(CART);
  Deno.writeTextFileSync(join(upstream, "list.txt"), lines.replace("g", "theirs"));
  repo.git("-C", upstream, "commit", "--quiet", "--all", "--message=theirs");
  repo.git("pull", "--quiet", "--rebase", "origin", "main");
  await repo.decides("continue", /Nothing is changed/);
  repo.replace("list.txt", "d", "drift");
  await repo.decides("repair", /list\.txt changed/);
});

Deno.test("a commit from another work tree of this repository is not upstream's", async () => {
  using repo = new GateRepository();
  await repo.plan(CART);
  const side = join(repo.scratch, "side");
  repo.git("worktree", "add", "--quiet", side);
  Deno.writeTextFileSync(join(side, "package.json"), "{}\n");
  repo.git("-C", side, "commit", "--quiet", "--all", "--message=drift");
  repo.git("pull", "--quiet", ".", "side");
  await repo.decides("repair", /package\.json changed/);
});

Deno.test("one's own hotfix is no drift once the main branch has it", async () => {
  for (const takeIn of ["merge --no-edit main", "rebase main"]) {
    using repo = new GateRepository();
    repo.git("switch", "-qc", "feature");
    await repo.plan(CART);
    repo.replace(repo.shop.cart, "10", "11");
    repo.commit();
    repo.git("switch", "-qc", "hotfix", "main");
    repo.commit({ "package.json": "{}\n" });
    repo.git("switch", "-q", "main");
    repo.git("merge", "-q", "--no-ff", "--no-edit", "hotfix");
    repo.git("switch", "-q", "feature");
    repo.git(...takeIn.split(" "));
    await repo.decidesOnceTested("continue", /1 file changed/);
    // The plan's own commits stay its own, also where the main branch has them.
    repo.commit({ "tsconfig.json": "{}\n" });
    repo.git("branch", "-f", "main");
    await repo.decidesOnceTested("repair", /tsconfig\.json changed/);
  }
});

Deno.test("a file under a clean filter is held with its cause, until git has read it", async () => {
  using repo = new GateRepository(TYPESCRIPT, { ".gitattributes": "*.nb filter=strip\n" });
  repo.git("config", "filter.strip.clean", "grep -v OUTPUT");
  repo.commit({ "book.nb": "cell\n" });
  await repo.plan(CART);
  repo.write({ "book.nb": "cell\nOUTPUT\n" });
  await repo.decides("repair", /book\.nb may have changed.*the filter "strip"/);
  // A file that was written in the same second as the index is read again.
  await new Promise((resolve) => setTimeout(resolve, 1100));
  repo.git("add", "book.nb");
  await repo.decides("continue", /Nothing is changed/);
});

Deno.test("an edit is seen inside a nested repository, and under a name that is not UTF-8", async () => {
  using repo = new GateRepository();
  const writeOdd = (text: string) =>
    new Deno.Command("sh", {
      args: ["-c", `echo ${text} > "$(printf 'caf\\351')"`],
      cwd: repo.root,
    })
      .outputSync();
  // Some file systems refuse such a name.
  const hasOdd = writeOdd("1").success;
  repo.commit();
  repo.git("clone", "--quiet", ".", "plugin");
  await repo.plan(CART);
  await repo.decides("continue");
  writeOdd("2");
  repo.write({ "plugin/package.json": "{}\n" });
  const { changedOutsideBoundaryFiles } = await repo.gate();
  assert.deepEqual(changedOutsideBoundaryFiles, [...hasOdd ? ["caf\ufffd"] : [], "plugin"]);
});

Deno.test("CI refuses a partial clone that lacks the base, and a commit with no base", async () => {
  using repo = new GateRepository();
  await assert.rejects(ci({}, repo.context), /name one with --base/);
  for (const file of [repo.shop.cart, ".ripple/policy.json"]) {
    repo.commit({ [file]: "{}\n" });
    repo.commit({ [file]: "{ }\n" });
    repo.git("config", "uploadpack.allowFilter", "true");
    const clone = join(repo.scratch, `clone${file.length}`);
    repo.git("clone", "--quiet", "--filter=blob:none", `file://${repo.root}`, clone);
    repo.git("-C", clone, "remote", "set-url", "origin", join(repo.scratch, "gone"));
    await assert.rejects(ci({ baseRef: "HEAD~1" }, repo.contextAt(clone)), /partial clone lacks/);
  }
});

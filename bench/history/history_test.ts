import assert from "node:assert/strict";
import { testRepository } from "../../cli/testing.ts";
import { PYTHON } from "../../scripts/test_tools.ts";
import { tyErrors } from "./checkers.ts";
import { History } from "./history.ts";
import { outcomeOf } from "./score.ts";

Deno.test("a file is forgettable only where the rest of its commit needed its edit", async () => {
  const state = (name: string, note: string) => ({
    "lib.py": `${name} = 1`,
    "use.py": `from lib import ${name}\nwrong: str = 1`,
    "note.py": `note = "${note}"`,
  });
  await using repo = await testRepository(state("rate", "a"), { git: true });
  repo.write(state("tax", "b"));
  repo.git("commit", "-am", "Rename");
  const history = await History.of(repo.root, `${repo.root}/../clone`, [
    { name: "ty", reads: /\.py$/, errorsIn: (root, files) => tyErrors(PYTHON, root, files) },
  ]);
  const [commit] = await history.commits(5);
  const found = await history.forgettable(commit);
  assert.deepEqual(found.map(({ file, errors }) => [file, errors.map(({ line }) => line)]), [
    ["use.py", [1]],
  ]);
});

Deno.test("a file is named by a break, and doubted by a suggestion or as unchecked", () => {
  const answer = {
    breaks: [{ file: "a", line: 1, message: "" }],
    suggestions: [{ file: "a" }, { file: "b" }],
    unchecked: [{ files: ["c"] }],
  };
  assert.deepEqual(
    ["a", "b", "c", "d"].map((file) => outcomeOf(answer, file)),
    ["named", "doubted", "doubted", "silent"],
  );
});

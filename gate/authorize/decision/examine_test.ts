import { GateRepository, PYTHON, TYPESCRIPT } from "../../testing.ts";

Deno.test("an edit inside a function's body can break its callers", async () => {
  using repo = new GateRepository(PYTHON, {
    "rates.py": "def rates():\n    return 1, 2\n",
    "bill.py": "from rates import rates\ndef total():\n    vat, fee = rates()\n",
  });
  await repo.plan({ targetFile: "rates.py", symbol: "rates" });
  repo.replace("rates.py", "1, 2", "1, 2, 3");
  await repo.decidesOnceTested("human-review", /bill\.py:3 is broken: rates now returns 3 values/);
});

Deno.test("a deleted asset breaks the file that imports it", async () => {
  using repo = new GateRepository(TYPESCRIPT, {
    "src/page.css": "a { color: red }\n",
    "src/page.ts": 'import "./page.css";\n',
  });
  await repo.plan({ targetFile: "src/page.css", controlMode: "file" });
  repo.write({ "src/page.css": null });
  await repo.decidesOnceTested("human-review", /src\/page\.ts:1 is broken: .* was removed/);
});

Deno.test("a new file that does not parse is held", async () => {
  using repo = new GateRepository(PYTHON);
  await repo.plan({ targetFile: "rates.py", controlMode: "file" });
  repo.write({ "rates.py": "def rates(:\n" });
  await repo.decidesOnceTested("repair", /rates\.py:1 no longer parses/);
});

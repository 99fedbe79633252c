import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import * as fc from "fast-check";
import { stringify as toToml } from "smol-toml";
import { codeOwners } from "./edits/codeowners.ts";
import { mutated, reshaped, runs } from "./property_testing.ts";
import { impact, indexReport } from "./query/mod.ts";
import { graphOf } from "./query/testing.ts";
import { memorySnapshot } from "./snapshot/memory.ts";

/** Each is needed to find one of the callers of `rate`. */
const CONFIGS = {
  "tsconfig.json": {
    extends: [],
    compilerOptions: { baseUrl: ".", paths: { "@/*": ["web/*"] }, outDir: "out", rootDirs: ["."] },
    include: ["web", "app"],
    exclude: ["out"],
    references: [],
  },
  "package.json": {
    name: "shop",
    main: "web/tax.ts",
    bin: { shop: "app/aliased.ts" },
    workspaces: ["packages/*"],
    imports: { "#tax": { import: "./web/tax.ts" } },
    exports: { ".": "./web/tax.ts", "./*": ["./web/*.ts"] },
    scripts: { test: "jest" },
    devDependencies: { jest: "29" },
    jest: { testMatch: ["**/*.check.ts"], roots: ["<rootDir>"], moduleNameMapper: { "^x$": "y" } },
  },
  "pyproject.toml": {
    project: { name: "shop", scripts: { shop: "tax:rate" } },
    tool: {
      setuptools: { "package-dir": { "": "lib/py" }, packages: { find: { where: ["lib/py"] } } },
      pytest: {
        ini_options: { python_files: ["check_*.py"], testpaths: ["qa"], pythonpath: ["lib/py"] },
      },
    },
  },
};
const SOURCES = {
  "web/tax.ts": "export function rate() {}\n",
  "app/aliased.ts": `import { rate } from "@/tax";\nrate();\n`,
  "app/own.check.ts": `import { rate } from "#tax";\ntest("rate", () => rate());\n`,
  "lib/py/tax.py": "def rate(): ...\n",
  "qa/check_tax.py": "from tax import rate\ndef test_rate():\n    rate()\n",
};
const textOf = (path, value) =>
  path.endsWith(".toml") ? toToml(value) : JSON.stringify(value, null, 2);
const TEXTS = Object.fromEntries(
  Object.entries(CONFIGS).map(([path, value]) => [path, textOf(path, value)]),
);

async function answersWith(changes) {
  const graph = await graphOf({ ...SOURCES, ...TEXTS, ...changes });
  const reached = ["web/tax.ts::rate", "lib/py/tax.py::rate"].flatMap((symbol) => {
    const { files, tests } = impact(graph, { symbol });
    return [...files.map(({ file }) => file), ...tests];
  });
  return { reached, warnings: indexReport(graph).warnings };
}

const CLEAN = {
  reached: ["app/aliased.ts", "app/own.check.ts::rate", "qa/check_tax.py::test_rate"],
  warnings: [],
};

const SAVED_FORMS = {
  "a byte order mark": (text) => `\ufeff${text}`,
  "CRLF": (text) => text.replaceAll("\n", "\r\n"),
  "lone CR": (text) => text.replaceAll("\n", "\r"),
  "tabs": (text) => text.replaceAll("  ", "\t"),
  "UTF-16": (text) => Buffer.from(`\ufeff${text}`, "utf16le"),
};

for (const [form, save] of Object.entries(SAVED_FORMS)) {
  Deno.test(`config saved with ${form} gives the clean answer`, async () => {
    const saved = Object.entries(TEXTS).map(([path, text]) => [path, save(text)]);
    assert.deepEqual(await answersWith(Object.fromEntries(saved)), CLEAN);
    const owners = codeOwners(memorySnapshot({ CODEOWNERS: save("*  @all\n/web/  @web\n") }));
    assert.deepEqual([owners("web/tax.ts"), owners("a.py")], [["@web"], ["@all"]]);
  });
}

Deno.test("config with conflict markers, or half typed, is named in a warning", async () => {
  for (const [path, text] of Object.entries(TEXTS)) {
    for (const broken of [`<<<<<<< HEAD\n${text}\n=======\n>>>>>>> b\n`, text.slice(0, 20)]) {
      const { warnings } = await answersWith({ [path]: broken });
      assert.ok(warnings.some((warning) => warning.includes(path)), `${path}: ${broken}`);
    }
  }
});

Deno.test("an answer about Python warns of an invalid pyproject.toml above it, and no other", async () => {
  const invalid = "[project]\nname = shop\n";
  for (const [path, count] of [["pyproject.toml", 1], ["sample/pyproject.toml", 0]]) {
    const graph = await graphOf({ "tax.py": "def rate(): ...\nrate()\n", [path]: invalid });
    const { warnings = [] } = impact(graph, { symbol: "rate" });
    assert.equal(warnings.filter((text) => /line 2 is not valid TOML/.test(text)).length, count);
  }
});

Deno.test("no config stops an answer, whatever its text or the shape of its values", async () => {
  const strays = ["{", "}", "[", "]", ",", "=", '"', "\n", "/*", "7", "null", '"*"', '".."'];
  const config = fc.oneof(
    ...Object.entries(CONFIGS).flatMap(([path, value]) => [
      mutated(TEXTS[path], strays).map((text) => ({ [path]: text })),
      reshaped(value).map((odd) => ({ [path]: textOrJson(path, odd) })),
    ]),
  );
  await fc.assert(
    fc.property(config, async (changes) => void await answersWith(changes)),
    runs(300),
  );
});

/** TOML has no null, and only a table at its top. */
function textOrJson(path, value) {
  try {
    return textOf(path, value);
  } catch {
    return JSON.stringify(value);
  }
}

Deno.test("any CODEOWNERS gives owners that it names, for any path", async () => {
  const words = (...units) => fc.string({ unit: fc.constantFrom(...units), maxLength: 300 });
  const text = words("*", "**", "/", "a", "?", "[", "]", "\\", " ", "#", "!", "\n", " @x", "é");
  await fc.assert(
    fc.property(text, words("a", "a", "/", "é", " "), (CODEOWNERS, path) => {
      for (const owner of codeOwners(memorySnapshot({ CODEOWNERS }))(path)) {
        assert.ok(CODEOWNERS.includes(owner));
      }
    }),
    runs(300),
  );
});

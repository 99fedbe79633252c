import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { PYTHON } from "../../scripts/test_tools.ts";
import { everyBrowserTest } from "../picture/browser_testing.ts";
import { page } from "../picture/page.ts";
import { testRepository } from "../testing.ts";
import { reportHtml } from "./report.ts";

/** The pages of pytest's own package, after one of its helpers was renamed. */
async function build() {
  await using repo = await testRepository({ ".gitignore": "__pycache__\n" }, { git: true });
  const folder = execFileSync(PYTHON, ["-c", "import _pytest; print(_pytest.__path__[0])"]);
  cpSync(String(folder).trim(), join(repo.root, "_pytest"), { recursive: true });
  repo.commit();
  const picture = page("Impact", await repo.call("picture", { symbol: "absolutepath", depth: 3 }));
  const file = "_pytest/pathlib.py";
  repo.write({ [file]: repo.read(file).replace("def absolutepath(", "def absolute_path(") });
  return { picture, report: await reportHtml(await repo.call("review")) };
}

let pages;

everyBrowserTest(
  "a real package's pages work by keyboard, also at a phone's width",
  async (open) => {
    const { picture, report } = await (pages ??= build());
    const tab = await open(picture);
    const chosen = () => tab.textContent("aside h2");
    const sticksOut = () => tab.evaluate("document.documentElement.scrollWidth > innerWidth + 1");
    const isInView = () =>
      tab.evaluate(`{
      const { left, right, top, bottom } = document.querySelector("[aria-current]").getBoundingClientRect();
      right > 0 && left < innerWidth && top >= 0 && bottom <= innerHeight;
    }`);
    for (const width of [1400, 360]) {
      await tab.setViewportSize({ width, height: 740 });
      await open(picture);
      assert.equal(await chosen(), "absolutepath");
      await tab.keyboard.press("ArrowLeft");
      const caller = await chosen();
      assert.notEqual(caller, "absolutepath");
      await tab.keyboard.press("ArrowDown");
      assert.notEqual(await chosen(), caller);
      assert.deepEqual([await isInView(), await sticksOut()], [true, false], `at ${width}`);
      await tab.keyboard.type("/absolutepath\n");
      assert.deepEqual([await chosen(), await isInView()], ["absolutepath", true], `at ${width}`);

      await open(report);
      assert.match(await tab.locator("article h2").first().textContent(), /^Breaks \(\d\d+\)$/);
      assert.equal(await sticksOut(), false, `at ${width}`);
    }
  },
);

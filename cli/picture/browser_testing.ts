/**
 * For tests: opens HTML from a file in the Chromium that is installed.
 * @module
 */

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Page } from "playwright-core";

const CHROMIUM = Deno.env.get("CHROMIUM") ??
  ["chromium", "chromium-browser", "google-chrome"]
    .flatMap((name) => Deno.env.get("PATH")!.split(delimiter).map((folder) => join(folder, name)))
    .find((path) => existsSync(path));

/** A busy machine must not fail a test. */
const PATIENCE_MS = 120_000;

/** A test that gets a way to open pages. A page's error, or any request that it makes, fails it. */
export function browserTest(
  name: string,
  test: (open: (html: string) => Promise<Page>) => Promise<void>,
): void {
  const title = CHROMIUM ? name : `${name} (skipped: Chromium is not on PATH)`;
  Deno.test(title, { ignore: !CHROMIUM }, async () => {
    const { chromium } = await import("playwright-core");
    const browser = await chromium.launch({ executablePath: CHROMIUM, args: ["--disable-quic"] });
    const file = await Deno.makeTempFile({ suffix: ".html" });
    const problems: string[] = [];
    try {
      const page = await browser.newPage({ viewport: { width: 1400, height: 800 } });
      page.setDefaultTimeout(PATIENCE_MS);
      page.on("pageerror", (error) => problems.push(error.message));
      page.on("console", (message) => problems.push(message.text()));
      page.on(
        "request",
        (request) => /^https?:/.test(request.url()) && problems.push(request.url()),
      );
      await test(async (html) => {
        await Deno.writeTextFile(file, html);
        await page.goto(pathToFileURL(file).href);
        return page;
      });
      assert.deepEqual(problems, []);
    } finally {
      await browser.close();
      await Deno.remove(file);
    }
  });
}

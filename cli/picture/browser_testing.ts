/**
 * For tests: opens HTML from a file in the Chromium and the Firefox that are installed.
 * @module
 */

import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { programOnPath } from "@ripple/mcp/internal";
import type { Browser, Page } from "playwright-core";

type Playwright = typeof import("playwright-core");

interface Engine {
  readonly name: string;
  readonly program: string | undefined;
  launch(playwright: Playwright, executablePath: string): Promise<Browser>;
}

const ENGINES: readonly Engine[] = [
  {
    name: "Chromium",
    program: Deno.env.get("CHROMIUM") ?? onPath("chromium", "chromium-browser", "google-chrome"),
    launch: ({ chromium }, executablePath) =>
      chromium.launch({ executablePath, args: ["--disable-quic"] }),
  },
  {
    name: "Firefox",
    program: Deno.env.get("FIREFOX") ?? onPath("firefox", "firefox-esr"),
    // This channel drives a stock Firefox, through WebDriver BiDi.
    launch: ({ firefox }, executablePath) =>
      firefox.launch({ executablePath, channel: "moz-firefox" }),
  },
];

function onPath(...names: string[]): string | undefined {
  return names.map((name) => programOnPath(name, Deno.env.toObject())).find(Boolean);
}

type PageTest = (open: (html: string) => Promise<Page>) => Promise<void>;

/** A busy machine must not fail a test. */
const PATIENCE_MS = 120_000;

/** A test that gets a way to open pages. A page's error, or any request that it makes, fails it. */
export function browserTest(name: string, test: PageTest): void {
  testIn(ENGINES[0], name, test);
}

/** The same in each browser. Firefox is slow to start, so most tests do without it. */
export function everyBrowserTest(name: string, test: PageTest): void {
  for (const engine of ENGINES) testIn(engine, name, test);
}

function testIn(
  { name: browserName, program, launch }: Engine,
  name: string,
  test: PageTest,
): void {
  const title = `${name}, in ${browserName}${program ? "" : " (skipped: it is not on PATH)"}`;
  Deno.test(title, { ignore: !program }, async () => {
    const browser = await launch(await import("playwright-core"), program!);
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

#!/usr/bin/env node
// The page's speed in Chromium, and the server's memory. Run it on a quiet Linux machine, after
// tests/install: benchmarks/page.mjs [TETRARCH]

import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

import { launch, serve } from "../tests/browser/launch.mjs";

/** @typedef {import("playwright-core").Page} Page */

const REPEATS = 7;
const TABS = 20;
const SCORES = ".lines button";
const binary = resolve(process.argv[2] ?? "target/release/tetrarch");
const folder = mkdtempSync(join(tmpdir(), "tetrarch-page-"));
for (const line of [
  "othello random random --games 100000 --db many.db",
  "capture attacker:attackers=0 best --nodes 1 --games 20 --db long.db",
]) {
  execFileSync(binary, ["match", ...line.split(" ")], { cwd: folder, stdio: "ignore" });
}
const browser = await launch();

/**
 * @param {string} what
 * @param {number[]} times
 */
function report(what, times) {
  const sorted = times.toSorted((a, b) => a - b).map((time) => time.toFixed(0));
  console.log(`${what}: median ${sorted[sorted.length >> 1]} ms, at most ${sorted.at(-1)} ms`);
}

/**
 * Runs `body` with a server and a browser profile of its own.
 * @template T
 * @param {(page: Page, server: { url: string, pid: number }) => Promise<T>} body
 */
async function afresh(body) {
  const server = await serve(binary, ["--db", "many.db", "--db", "long.db"], folder);
  const context = await browser.newContext({ viewport: { width: 1280, height: 860 } });
  try {
    return await body(await context.newPage(), server);
  } finally {
    await context.close();
    await server.stop();
  }
}

/**
 * @param {string} what
 * @param {(page: Page, server: { url: string }) => Promise<number>} body
 */
async function measure(what, body) {
  const times = [];
  while (times.length < REPEATS) times.push(await afresh(body));
  report(what, times);
}

/**
 * From a press, or else from the navigation's start, until the frame that shows something.
 * @param {Page} page
 * @param {string} awaited
 * @param {string} [pressed]
 */
function untilShown(page, awaited, pressed) {
  return page.evaluate(
    async ({ awaited, pressed }) => {
      const frame = () => new Promise(requestAnimationFrame);
      const start = pressed ? performance.now() : 0;
      if (pressed) document.querySelector(pressed)?.dispatchEvent(new PointerEvent("pointerdown"));
      while (!document.querySelector(awaited)) {
        if ((await frame()) - start > 30_000) throw new Error(`${awaited} was never shown`);
      }
      await new Promise((painted) => setTimeout(painted));
      return performance.now() - start;
    },
    { awaited, pressed },
  );
}

let bytes = 0;
await measure("the first board", async (page, { url }) => {
  await page.goto(`${url}#/othello/play`, { waitUntil: "commit" });
  const time = await untilShown(page, ".piece");
  bytes = await page.evaluate(() =>
    performance
      .getEntries()
      .reduce((sum, entry) => sum + (entry instanceof PerformanceResourceTiming ? entry.transferSize : 0), 0),
  );
  return time;
});
console.log(`  after ${(bytes / 1000).toFixed(0)} KB`);

await measure("a move shown, as the engine starts on its reply", async (page, { url }) => {
  await page.goto(`${url}#/othello/play`);
  await page.getByLabel("Opponent", { exact: true }).selectOption("best");
  await page.getByRole("button", { name: "Start game" }).click();
  await page.locator("main[data-turn] .legal").first().waitFor();
  return untilShown(page, 'main[data-turn]:not([data-turn="0"])', "[data-square=f5]");
});

await measure("the first scores after a move, while the engine thinks", async (page, { url }) => {
  await page.goto(`${url}#/othello/study?moves=f5d6c3d3c4f4c5b3c2e6c6b4`);
  await page.locator(SCORES).first().waitFor();
  await page.waitForTimeout(1000);
  await page.locator(SCORES).evaluateAll((all) => all.forEach((old) => old.classList.add("old")));
  return untilShown(page, `${SCORES}:not(.old)`, "[data-square=b5]");
});

await measure("the first results of 100,000 games", async (page, { url }) => {
  await page.goto(`${url}#/othello/games?shelf=db1`, { waitUntil: "commit" });
  return untilShown(page, 'a[href*="replay"]');
});

await afresh(async (page, { url }) => {
  const scrubber = page.getByLabel("Move", { exact: true });
  for (let game = 1, moves = 0; moves < 1200; game++) {
    await page.goto("about:blank");
    await page.goto(`${url}#/capture/replay?shelf=db2&number=${game}`);
    moves = Number(await scrubber.getAttribute("max"));
  }
  const times = await scrubber.evaluate(async (/** @type {HTMLInputElement} */ input) => {
    const times = [];
    for (let jump = 0; jump < 300; jump++) {
      const start = await new Promise(requestAnimationFrame);
      input.value = String((jump * 487) % 1200);
      input.dispatchEvent(new Event("input", { bubbles: true }));
      times.push((await new Promise(requestAnimationFrame)) - start);
    }
    return times;
  });
  report("a frame, while jumping about a game of 1,200 moves", times);
});

await afresh(async (first, { url, pid }) => {
  const tabs = [first];
  while (tabs.length < TABS) tabs.push(await first.context().newPage());
  const open = (/** @type {Page} */ tab, /** @type {number} */ index) =>
    tab
      .goto(`${url}#/${index % 2 ? "loa" : "othello"}/study`)
      .then(() => tab.locator(SCORES).first().waitFor());
  await Promise.all(tabs.map(open));
  await first.waitForTimeout(60_000);
  const peak = Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1]);
  console.log(`${TABS} tabs, all answered and analysing for a minute: ${(peak / 1024).toFixed(0)} MB`);
});

await browser.close();
rmSync(folder, { recursive: true });

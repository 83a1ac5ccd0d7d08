// What only a release build has: the page inside the binary. TETRARCH_BINARY names that build.

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { ROOT, binary, flow, press, serve, tetrarch } from "./harness.mjs";

const GAMES = ["othello", "loa", "capture", "fruit"];
const { url } = await serve();

test("the binary holds every script and style of the page", () => {
  const bytes = readFileSync(binary);
  const page = join(ROOT, "crates/web/page");
  const files = readdirSync(page, { recursive: true }).filter((name) => /\.(js|css|html)$/.test(name));
  assert.ok(files.includes("main.js"));
  assert.deepEqual(
    files.filter((name) => !bytes.includes(readFileSync(join(page, name)))),
    [],
  );
});

for (const game of GAMES) {
  flow(`a game of ${game} starts on the page, and a match plays`, async (page) => {
    await page.goto(`${url}#/${game}/play`);
    await press(page, "Start game");
    await page.locator("main[data-turn]").waitFor();
    const result = JSON.parse(
      tetrarch("match", game, "best", "random", "--games=2", "--nodes=300", "--json"),
    );
    assert.equal(result.wins, 2);
  });
}

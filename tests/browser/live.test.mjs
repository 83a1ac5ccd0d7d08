// Databases that change while they are watched.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, copyFileSync, existsSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { PHONE, binary, choose, flow, folder, look, press, see, serve, tetrarch, until } from "./harness.mjs";
import { environment } from "./launch.mjs";

const LONG_NAME = "a_team_with_a_very_long_name_".repeat(3).slice(0, 80);
const at = (name) => join(folder, name);

// It takes its time, so that a run lasts and leaves the processor free.
writeFileSync(
  at("slow.py"),
  `
import time
from captureAgents import CaptureAgent

def createTeam(first, second, isRed):
    return [Slow(first), Slow(second)]

class Slow(CaptureAgent):
    def chooseAction(self, state):
        time.sleep(0.05)
        return "Stop"
`,
);

const entry = (name, spec) => `[[players]]\nname = "${name}"\nspec = "${spec}"`;
const games = (page) => page.getByRole("link", { name: /^Game \d/ });
const status = (page) => page.getByText(/^(Running|Paused|Stopped|Finished): /);

/** Watches a command that writes `database`, and interrupts it afterwards. */
async function whileRunning(words, database, body) {
  const run = spawn(binary, words, { cwd: folder, env: environment(folder), stdio: "ignore" });
  const ended = once(run, "exit");
  try {
    await until(() => existsSync(at(database)) && isReadable(database));
    await body(await serve("--db", database));
  } finally {
    run.kill("SIGINT");
    await ended;
  }
}

function isReadable(database) {
  try {
    return tetrarch("replay", "capture", database) !== "";
  } catch {
    return false;
  }
}

async function nextUpdate(page) {
  const before = await status(page).textContent();
  await until(async () => (await status(page).textContent()) !== before);
}

/** Presses the mouse, and lets go only when the server has sent newer results. */
async function clickAcrossUpdate(page, target, listings) {
  await target.hover();
  await page.mouse.down();
  const before = listings.count;
  await until(() => listings.count >= before + 2);
  await page.mouse.up();
}

function countListings(page) {
  const listings = { count: 0 };
  page.on("websocket", (socket) =>
    socket.on("framereceived", ({ payload }) => (listings.count += Number(payload.includes('"matching"')))),
  );
  return listings;
}

flow("another process's match updates by itself, and keeps clicks, focus and scrolling", async (page) => {
  const listings = countListings(page);
  const match = "match capture slow.py random --games 5000 --move-limit 8 --jobs 1 --db match.db";
  await whileRunning(match.split(" "), "match.db", async ({ url }) => {
    await page.setViewportSize({ width: 1280, height: 400 });
    await page.goto(url);
    await page.getByRole("link", { name: /Running: \d+ of 5,000 games/ }).click();
    await games(page).first().waitFor();
    await page.getByRole("button", { name: "Why does it lose?" }).focus();
    await page.keyboard.press("Tab");
    await until(async () => (await page.locator(":focus").textContent()) === "Game 1");
    await page.mouse.move(600, 200);
    await page.mouse.wheel(0, 40);
    await nextUpdate(page);
    await nextUpdate(page);
    assert.equal(await page.locator(":focus").textContent(), "Game 1");
    assert.ok((await page.evaluate(() => scrollY)) > 0);
    await look(page, "live-match");

    await clickAcrossUpdate(page, games(page).nth(1), listings);
    await page.locator(".transport").waitFor();
    assert.match(page.url(), /number=2/);
    await page.goBack();
    await status(page).waitFor();
  });
  await see(page, /^Stopped: \d+ of 5,000 games/);
});

flow(
  "a running tournament keeps an open fold and a table's scrolling, and takes a tap",
  async (page) => {
    const settings = 'game = "capture"\ngames_per_pair = 2000\nmove_limit = 8\nrestart = false';
    writeFileSync(
      at("cup.toml"),
      [settings, entry(LONG_NAME, "slow.py"), entry("dice", "random")].join("\n"),
    );
    await whileRunning(["tournament", "cup.toml", "--jobs", "1"], "cup.db", async ({ url }) => {
      await page.goto(`${url}#/capture/games?shelf=db1`);
      await see(page, /^Running: \d+ of 2,000 games/);
      await page.locator("summary", { hasText: "Cross-table" }).tap();
      const standings = page.locator(".scroller").first();
      await standings.evaluate((scroller) => (scroller.scrollLeft = 30));
      await nextUpdate(page);
      assert.equal(await standings.evaluate((scroller) => scroller.scrollLeft), 30);
      const points = await page.locator(".cross-table td").last().boundingBox();
      assert.ok(points.x + points.width <= PHONE.viewport.width);
      await look(page, "live-tournament");
      await page.getByRole("link", { name: "dice" }).tap();
      await see(page, "The results of dice");
    });
  },
  PHONE,
);

flow("the page's own match takes a click while it plays, and can be paused", async (page) => {
  const listings = countListings(page);
  const { url } = await serve();
  await page.goto(`${url}#/othello/watch`);
  await choose(page, "Games", "500");
  await choose(page, "Thinking", "10");
  await press(page, "Start match");
  await games(page).first().waitFor();
  await clickAcrossUpdate(page, page.getByRole("button", { name: "Pause" }), listings);
  await see(page, /^Paused: \d+ of 500 games/);
  await press(page, "Resume");
  await see(page, /^Running: \d+ of 500 games/);
  await clickAcrossUpdate(page, games(page).first(), listings);
  await page.locator(".transport").waitFor();
});

flow("a database that is replaced is noticed, however that is done", async (page) => {
  const match = (game, opponent, count, database) =>
    tetrarch("match", game, "random", opponent, "--depth", "1", "--games", count, "--db", database);
  const against = (name) =>
    page.getByRole("region", { name: "Results" }).getByRole("cell", { name }).waitFor();
  match("othello", "greedy", "4", "watched.db");
  match("othello", "net-flips", "4", "as-many.db");
  match("othello", "greedy", "6", "more.db");
  const { url } = await serve("--db", "watched.db");
  await page.goto(`${url}#/othello/games?shelf=db1`);
  await against("greedy");

  copyFileSync(at("as-many.db"), at("watched.db"));
  await against("net-flips");
  await see(page, "The database was replaced");
  renameSync(at("more.db"), at("watched.db"));
  await see(page, "6 games · page 1");
  assert.equal(await page.getByText("net-flips").count(), 0);

  rmSync(at("watched.db"));
  await see(page, /Problem: .*cannot be read/);
  match("loa", "classic", "2", "watched.db");
  await against("classic");
  assert.match(page.url(), /#\/loa\/games/);
  assert.equal(await page.getByText("Problem:").count(), 0);
});

flow("a read-only database with no table of progress is listed", async (page) => {
  tetrarch("match", "othello", "random", "greedy", "--games", "4", "--db", "plain.db");
  const script = "import sqlite3; sqlite3.connect('plain.db').execute('DROP TABLE progress')";
  execFileSync("python3", ["-c", script], { cwd: folder });
  chmodSync(at("plain.db"), 0o444);
  const { url } = await serve("--db", "plain.db");
  await page.goto(`${url}#/othello/games?shelf=db1`);
  await see(page, /^4 games$/);
  assert.equal(await games(page).count(), 4);
});

flow("a late entry shifts nobody's address, and the standings show byes", async (page) => {
  const hold = (...entries) => {
    const settings = 'game = "othello"\nformat = "swiss"\nrounds = 2\nseed = 1';
    writeFileSync(at("swiss.toml"), [settings, ...entries].join("\n"));
    return JSON.parse(tetrarch("tournament", "swiss.toml", "--json")).standings;
  };
  const early = [entry("kim", "greedy"), entry("lee & co?", "random")];
  hold(...early);
  const { url } = await serve("--db", "swiss.db");
  await page.goto(`${url}#/othello/games?shelf=db1&player=1`);
  await see(page, "The results of lee & co?");
  assert.doesNotMatch(page.url(), /player=/);

  const standings = hold(...early, entry("abe", "net-flips"));
  await page.getByRole("option", { name: "abe" }).waitFor({ state: "attached" });
  assert.equal(await page.getByLabel("Player").inputValue(), "lee & co?");
  await page.reload();
  await see(page, "The results of lee & co?");

  await choose(page, "Player", "");
  await page.getByRole("columnheader", { name: "Byes" }).waitFor();
  const byes = await page.locator("table").first().locator("td:nth-child(7)").allTextContents();
  assert.deepEqual(
    byes.map(Number),
    standings.map((line) => line.byes),
  );
  await look(page, "standings-byes");

  await page.goto(`${url}#/othello/games?shelf=db1&name=gone`);
  await see(page, "No player here is named gone.");
  assert.equal(await games(page).count(), 0);
});

import assert from "node:assert/strict";
import { mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";

import {
  BUILT,
  PHONE,
  WIPE_OUT,
  ask,
  choose,
  drop,
  flow,
  folder,
  look,
  press,
  says,
  see,
  serve,
  serveWith,
  tetrarch,
  until,
} from "./harness.mjs";

const MARKUP = "</script><img src=x onerror=alert(1)>";
writeFileSync(
  join(folder, "myTeam.py"),
  `
from captureAgents import CaptureAgent

def createTeam(first, second, isRed):
    return [Painter(first), Painter(second)]

class Painter(CaptureAgent):
    def chooseAction(self, state):
        self.debugDraw([state.getAgentPosition(self.index)], [0, 1, 0])
        if not self.red and len(self.observationHistory) > 5:
            raise ValueError("${MARKUP}")
        return state.getLegalActions(self.index)[0]
`,
);
tetrarch(
  "match",
  "capture",
  "myTeam.py",
  "attacker",
  "--games",
  "4",
  "--move-limit",
  "60",
  "--db",
  "capture.db",
);
const summary = JSON.parse(
  tetrarch("match", "othello", "net-flips", "greedy", "--games", "120", "--db", "othello.db", "--json"),
);
const { url } = await serve("--db", "capture.db", "--db", "othello.db", "--bot", "capture", "myTeam.py");

const cells = (page, card) =>
  page.getByRole("region", { name: card }).locator("tbody tr").first().locator("td").allTextContents();
const games = (page) => page.getByRole("link", { name: /^Game \d/ });
const scrub = (page, move) => page.getByLabel("Move", { exact: true }).fill(String(move));

async function match(page, game, a, b) {
  await page.goto(`${url}#/${game}/watch`);
  await choose(page, "Player", a);
  await choose(page, "Against", b);
  await choose(page, "Games", "2");
  await press(page, "Start match");
  await see(page, "2 of 2 games");
  await games(page).first().click();
  await page.locator(".transport").waitFor();
}

flow("the page's interval and verdict are the command's, also where openings repeat", async (page) => {
  const maps = [1, 2, 3, 4, 5, 6, 7].flatMap((number) => ["--map", String(number)]);
  for (const [name, game, ...words] of [
    ["fresh.db", "fruit", "paranoid:depth=2", "nearest", "--games", "61", "--jobs", "3"],
    ["seven.db", "fruit", "paranoid:depth=2", "nearest", "--games", "30", ...maps],
    ["one.db", "othello", "net-flips", "random", "--games", "40", "--openings", "none"],
  ]) {
    const expected = JSON.parse(tetrarch("match", game, ...words, "--db", name, "--json"));
    const server = await serve("--db", name);
    await page.goto(`${server.url}#/${game}/games?shelf=db1`);
    await see(page, expected.verdict);
    const [{ comparison }] = (await ask(page, "watch.list", { collection: "db1" })).meetings;
    for (const [key, value] of Object.entries(comparison)) assert.deepEqual(value, expected[key], key);
  }
});

flow("a database shows the match's own results, and filters its games", async (page) => {
  await page.goto(url);
  await see(page, "Games on this server");
  await look(page, "watch-lobby");
  await page.getByRole("link", { name: "othello.db" }).click();
  await see(page, "120 games · page 1 of 3");
  const [against, won, drawn, lost, , , elo] = await cells(page, "Results");
  assert.deepEqual([against, +won, +drawn, +lost], ["greedy", summary.wins, summary.draws, summary.losses]);
  const [value, low, high] = elo.replaceAll("−", "-").match(/-?\d+/g).map(Number);
  assert.ok(Math.abs(value - summary.elo) <= 1 && Math.abs((high - low) / 2 - summary.elo_error) <= 1, elo);
  await press(page, "Next page");
  await see(page, "Game 51");
  await choose(page, "Show", "losses");
  await see(page, `${summary.losses} games · page 1`);
  await look(page, "watch-results");
  await games(page).first().click();

  await see(page, "Its players left no notes.");
  await press(page, "Ask best");
  await page.locator(".graph").waitFor();
  await scrub(page, 2);
  // The board has best's line only where that begins with the move that was played.
  const stepTo = (words) =>
    until(async () => {
      await page.keyboard.press("ArrowRight");
      return (await page.locator(".by-best").textContent()).includes(words);
    });
  await stepTo("best would play");
  assert.equal(await page.locator(".expected").count(), 0);
  await stepTo("best would also play");
  assert.ok((await page.locator(".expected").count()) > 0);
  await look(page, "replay-othello");
  const board = () => page.locator(".piece").evaluateAll((pieces) => pieces.map((piece) => piece.className));
  const shown = await board();
  await press(page, "Study this game");
  await says(page, /score/);
  assert.deepEqual(await board(), shown);
});

flow("a team's faults, log and drawings are shown, and saved as one file", async (page) => {
  await page.goto(`${url}#/capture/games?shelf=db1&show=faults`);
  await see(page, "2 games · page 1");
  await see(page, "Red wins: Blue crashed");
  await games(page).first().click();
  await scrub(page, 16);
  assert.ok((await page.locator(".drawings rect").count()) > 1);
  assert.ok((await page.locator(".log").textContent()).includes(MARKUP));
  await look(page, "replay-fault");

  const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Save as HTML")]);
  const file = join(folder, "replay.html");
  await download.saveAs(file);
  assert.doesNotMatch(readFileSync(file, "utf8"), /127\.0\.0\.1/);
  await page.context().setOffline(true);
  await page.goto(pathToFileURL(file).href);
  await scrub(page, 16);
  assert.ok((await page.locator(".drawings rect").count()) > 1);
  assert.ok((await page.locator(".log").textContent()).includes(MARKUP));
  assert.equal(await page.locator("img").count(), 0);
  await look(page, "replay-saved");
});

flow(
  "a match of Capture the Flag is replayed with every overlay",
  async (page) => {
    await match(page, "capture", "best:level=8", "attacker");
    await scrub(page, 150);
    await see(page, /(normal|alert): /);
    assert.ok((await page.locator(".plan polyline").count()) > 0);
    for (const [label, shape] of [
      ["Dead ends", ".dead-ends"],
      ["Safe food", ".safe"],
      ["Red's sight", ".fog"],
    ]) {
      assert.equal(await page.locator(`${shape}:visible`).count(), 0, label);
      await page.getByLabel(label).check();
      assert.equal(await page.locator(`${shape}:visible`).count(), 1, label);
    }
    await look(page, "replay-capture");
    await page.getByLabel("Blue's beliefs").check();
    await scrub(page, 24);
    assert.ok((await page.locator(".beliefs rect").count()) > 0);

    await choose(page, "Speed", "16");
    await press(page, "Play");
    await until(async () => Number(await page.getByLabel("Move", { exact: true }).inputValue()) > 100);
  },
  { colorScheme: "dark" },
);

flow("a match of Fruitbots shows the standing, the route and the strategy", async (page) => {
  await match(page, "fruit", "best", "nearest");
  await see(page, /(\d+)%/);
  assert.ok((await page.locator(".plan polyline").count()) > 0);
  await scrub(page, 6);
  await look(page, "replay-fruit");
  await press(page, "Last move");
  await see(page, / won|shared/);
});

flow(
  "a match of Lines of Action shows the score and the line on a phone",
  async (page) => {
    await match(page, "loa", "best", "classic");
    await scrub(page, 5);
    await page.locator(".said dt", { hasText: "score" }).waitFor();
    assert.ok((await page.locator(".overlay .arrow").count()) > 0);
    await look(page, "phone-replay");
    await page.getByRole("link", { name: "All its games" }).click();
    await see(page, "2 of 2 games");
    await look(page, "phone-results");
  },
  PHONE,
);

flow("a bot from the command line can be played against", async (page) => {
  await page.goto(`${url}#/capture/play`);
  await choose(page, "Your side", "1");
  await press(page, "Start game");
  await page.locator(".who", { hasText: "myTeam.py" }).waitFor();
  await page.locator("main[data-turn]").waitFor();
  await press(page, "Wait");
  await until(async () => Number(await page.locator("main").getAttribute("data-turn")) >= 4);
});

flow("a dropped file finds its game, and a damaged one says where", async (page) => {
  const trace = tetrarch("replay", "capture", "capture.db", "--id", "1", "--json");
  const lobby = async (game) => {
    await page.goto(`${url}#/${game}/watch`);
    await see(page, "Open a file");
  };
  await lobby("othello");
  await drop(page, "game.jsonl.gz", gzipSync(trace));
  await page.locator(".maze").waitFor();
  await lobby("capture");
  await drop(page, "cut.jsonl", trace.slice(0, -20));
  await see(page, /cut.jsonl: .*line \d+, move \d+: not JSON/);
  await page.locator("input[type=file]").setInputFiles(join(folder, "othello.db"));
  await see(page, "open it with tetrarch serve --db");
  await lobby("othello");
  await drop(page, "games.txt", `${WIPE_OUT}\nf5a1\nf5d6\n`);
  await see(page, /Note: game 2, line 2: move 2/);
  assert.equal(await games(page).count(), 2);
});

flow("a game that the page has never heard of can be watched", async (page) => {
  const server = await serveWith(join(BUILT, "oshi-zumo"));
  await page.goto(`${server.url}#/oshi-zumo/watch`);
  await choose(page, "Player", "best");
  await choose(page, "Against", "random");
  await choose(page, "Games", "2");
  await press(page, "Start match");
  await see(page, "2 of 2 games");
  await games(page).first().click();
  const coins = async () => (await page.getByText("Left has").textContent()).match(/\d+/g).map(Number);
  await scrub(page, 0);
  const [before] = await coins();
  await scrub(page, 2);
  await until(async () => (await coins())[0] <= before - 2);
  await look(page, "replay-new-game");
});

flow("faults and losses are the chosen player's own", async (page) => {
  const results = () =>
    page.getByRole("region", { name: "Games" }).locator("td:last-child").allTextContents();
  await page.goto(`${url}#/capture/games?shelf=db1`);
  await see(page, "4 games · page 1");
  await choose(page, "Show", "faults");
  await see(page, "2 games · page 1");
  assert.deepEqual(await results(), ["Red wins: Blue crashed", "Red wins: Blue crashed"]);
  await choose(page, "Player", "attacker");
  await see(page, "There are no such games.");

  await page.goto(`${url}#/othello/games?shelf=db2&name=greedy&show=losses`);
  await see(page, `${summary.wins} games · page 1`);
  const winners = await page.getByRole("region", { name: "Games" }).locator("td strong").allTextContents();
  assert.deepEqual([...new Set(winners)], ["net-flips"]);
});

flow("the address holds the filter, the game and the move", async (page) => {
  const move = () => page.getByLabel("Move", { exact: true }).inputValue();
  await page.goto(`${url}#/othello/games?shelf=db2`);
  await choose(page, "Player", "greedy");
  await choose(page, "Show", "losses");
  await see(page, `${summary.wins} games · page 1`);
  const list = page.url();
  await games(page).nth(2).click();
  await page.locator(".transport").waitFor();
  for (let count = 0; count < 7; count++) await page.keyboard.press("ArrowRight");
  await until(() => page.url().endsWith("move=7"));
  await page.reload();
  assert.equal(await move(), "7");

  await page.keyboard.press("ArrowRight");
  await page.getByRole("link", { name: "All its games" }).click();
  await see(page, `${summary.wins} games · page 1`);
  assert.equal(page.url(), list);
  await page.goBack();
  assert.equal(await move(), "8");
});

flow("a dropped trace keeps its names, its result and its log", async (page) => {
  writeFileSync(
    join(folder, "mybot.js"),
    'function make_move() { trace("thinking"); throw new Error("oops"); }',
  );
  tetrarch("match", "fruit", "mybot.js", "nearest", "--games", "1", "--db", "thrown.db");
  for (const [game, database, names, log] of [
    ["capture", "capture.db", ["attacker", "myTeam.py"], MARKUP],
    ["fruit", "thrown.db", ["mybot.js", "nearest"], "thinking"],
  ]) {
    const listed = tetrarch("replay", game, database, "--faults", "--json").split("\n");
    const { id, players, result, reason, detail } = JSON.parse(listed[0]);
    const trace = tetrarch("replay", game, database, "--id", String(id), "--json");
    await page.goto(`${url}#/${game}/watch`);
    await see(page, "Open a file");
    await drop(page, "game.jsonl", trace);
    await page.locator(".transport").waitFor();
    assert.deepEqual(await page.locator(".who .soft").allTextContents(), names);
    assert.ok((await page.locator(".status").textContent()).includes(detail));
    assert.ok((await page.locator(".log").textContent()).includes(log));

    writeFileSync(join(folder, "game.jsonl"), trace);
    const again = JSON.parse(tetrarch("replay", game, "game.jsonl", "--json").split("\n")[0]);
    assert.deepEqual(
      [again.players, again.result, again.reason, again.detail],
      [players, result, reason, detail],
    );
  }
});

flow("best's move and notes stand apart from the player's", async (page) => {
  // After these moves, c5 takes every disc.
  const game = `[Black "ann"]\n[White "bob"]\n\n${WIPE_OUT.slice(0, -2).match(/../g).join(" ")} g4 {my own idea}\n`;
  await page.goto(`${url}#/othello/watch`);
  await see(page, "Open a file");
  await drop(page, "game.pgn", game);
  await press(page, "Last move");
  await press(page, "Ask best");
  await see(page, "best would play c5");
  const own = await page.locator(".said:not(.by-best)").textContent();
  assert.match(own, /g4.*my own idea/);
  assert.doesNotMatch(own, /score|best/);
  assert.doesNotMatch(await page.locator(".by-best").textContent(), /my own idea/);
  await look(page, "replay-best");
  await page.getByLabel("Draw best's notes").click();
  await page.locator(".graph").waitFor({ state: "hidden" });
});

flow("WTHOR's games open together with their files of names", async (page) => {
  mkdirSync(join(folder, "wthor"));
  tetrarch("convert", "othello", "othello.db", "--output", "wthor/games.wtb");
  const files = readdirSync(join(folder, "wthor")).map((name) => join(folder, "wthor", name));
  assert.equal(files.length, 3);
  await page.goto(`${url}#/othello/watch`);
  await page.locator("input[type=file]").setInputFiles(files);
  await see(page, "120 games · page 1");
});

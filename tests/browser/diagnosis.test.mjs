// Why a bot loses: on the page, and in the file that `analyze --html` writes.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

import { PHONE, ask, choose, flow, folder, look, press, see, serve, tetrarch, unfold } from "./harness.mjs";

const NAME = "</script><img src=x onerror=alert(1)>";
const run = (line) => tetrarch(...line.split(" "));
const shownMove = (page) => page.getByRole("slider").inputValue().then(Number);

run("match capture attacker best:depth=1 --games 6 --map harbour --seed 1 --db games.db");
const report = JSON.parse(run("analyze capture games.db --player attacker --html habits.html --json"));
const [worst] = report.players[0].habits;
const trace = {
  position: "..1... a=2,0 b=3,0",
  players: { a: { name: NAME }, b: { name: "other" } },
  turns: [{ m: "PP" }, { m: "WW" }, { m: "ET" }],
};
writeFileSync(join(folder, "game.jsonl"), JSON.stringify(trace));
run("analyze fruit game.jsonl --html fruit.html");
run("match fruit nearest best --nodes 3000 --games 1 --seed 1 --db fruit.db");
const { url } = await serve("--db", "games.db", "--db", "fruit.db");

/** Follows the worst finding to its replay, and comes back. */
async function openWorst(page, name) {
  const [{ game, move, text }] = worst.examples;
  await see(page, worst.advice);
  await unfold(page, "Deaths");
  assert.equal(await page.locator(".heat-maps svg").count(), 3);
  await look(page, name);
  await page
    .getByRole("link", { name: `Game ${game}, move ${move}`, exact: true })
    .first()
    .click();
  await page.locator(".board").waitFor();
  await see(page, text);
  assert.equal(await shownMove(page), move);
  await look(page, `${name}-replay`);
  await page.goBack();
  await see(page, worst.advice);
}

flow("a database leads to a bot's habits, their replays, and one game's findings", async (page) => {
  await page.goto(`${url}#/capture/games?shelf=db1`);
  await see(page, "Game 6");
  await press(page, "Why does it lose?");
  await openWorst(page, "diagnosis");
  await page.goto(`${url}#/capture/replay?shelf=db1&number=2`);
  await press(page, "Analyze");
  await choose(page, "Player", "attacker");
  await see(page, "Game 2, as ");
  await look(page, "diagnosis-of-a-game");
});

flow(
  "a saved diagnosis opens its replays with no server",
  async (page) => {
    await page.goto(pathToFileURL(join(folder, "habits.html")).href);
    await openWorst(page, "diagnosis-saved");
  },
  { ...PHONE, colorScheme: "dark" },
);

flow("a turn of Fruitbots opens before it is played, and a name stays text", async (page) => {
  await page.goto(pathToFileURL(join(folder, "fruit.html")).href);
  await see(page, `Analysis of ${NAME} against other`);
  await look(page, "diagnosis-fruit");
  await page.getByRole("link", { name: "Turn 2" }).first().click();
  await page.locator(".board").waitFor();
  assert.equal(await shownMove(page), 1);
});

flow("the page finds what the command finds, estimates included", async (page) => {
  const [{ habits }] = JSON.parse(run("analyze fruit fruit.db --player nearest --json")).players;
  await page.goto(`${url}#/fruit/games?shelf=db2`);
  await see(page, "Game 1");
  const { players } = await ask(page, "watch.diagnose", { collection: "db2", name: "nearest" });
  assert.ok(habits.some((habit) => habit.examples[0].certainty === "heuristic"));
  assert.deepEqual(players[0].habits, habits);
});

// Library, Study's explorer and repertoire, and Practice.

import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import {
  PHONE,
  ask,
  choose,
  drop,
  flow,
  folder,
  look,
  press,
  see,
  serve,
  square,
  tetrarch,
  turn,
  unfold,
} from "./harness.mjs";

const MARKUP = "<img src=x onerror=alert(1)>";
const game = (black, white, date, result, moves) =>
  `[Black "${black}"]\n[White "${white}"]\n[Date "${date}"]\n[Event "Spring Cup"]\n[Result "${result}"]\n\n${moves} ${result}\n\n`;
mkdirSync(join(folder, "club"));
writeFileSync(
  join(folder, "club/games.pgn"),
  game("Red Fox", "Grey Owl", "2019", "20-44", "f5 f6 e6 d6 g7 f4") +
    game("Red Fox", MARKUP, "2021", "30-34", "c4 c3 d3 c5 b2 e3") +
    game("Grey Owl", "Red Fox", "2020", "40-24", "f5 d6 c3 d3 c4") +
    game("Grey Owl", "Red Fox", "2020", "*", "f5 a1"),
);
const { url } = await serve("--library", "club");
const VIEWS = { desk: {}, phone: { ...PHONE, colorScheme: "dark" } };

async function type(page, label, text) {
  await page.getByLabel(label, { exact: true }).fill(text);
  await page.keyboard.press("Enter");
}

for (const [name, view] of Object.entries(VIEWS)) {
  flow(
    `the explorer follows the board, and opens a game (${name})`,
    async (page) => {
      await page.goto(`${url}#/othello/study?moves=f5`);
      await see(page, "3 games reached this position");
      await see(page, "1 error in the files");
      await page.locator(".explorer td:last-child", { hasText: /\d/ }).first().waitFor();
      await look(page, `explorer-${name}`);
      await press(page, "Play f6");
      await see(page, "2 games reached this position");
      await see(page, "Opening: Diagonal Opening");
      await unfold(page, "Filter");
      await type(page, "Years", "2021");
      await see(page, "1 game reached this position");
      await page.getByRole("button", { name: MARKUP }).click();
      await page.locator(".seat", { hasText: MARKUP }).waitFor();
      assert.equal(await page.locator("main img").count(), 0);
    },
    view,
  );

  flow(
    `a player's games are found and reviewed (${name})`,
    async (page) => {
      await page.goto(`${url}#/othello/library`);
      await see(page, "3 of 3 games");
      await type(page, "Player", "Red Fix");
      await see(page, "the nearest are 'Red Fox'");
      await type(page, "Player", "fox");
      await choose(page, "Colour", "0");
      await see(page, "Red Fox: 2 of 3 games");
      await press(page, "Review these games");
      await see(page, /Black played b2 in 2 of 2 games/);
      await look(page, `library-${name}`);
      await page.getByRole("link", { name: "Move 5, Diagonal Opening" }).click();
      await see(page, "2 games of Red Fox reached this position");
    },
    view,
  );

  flow(
    `a wrong move in a puzzle is told at once, and the endgame is played out (${name})`,
    async (page) => {
      const seed = name === "desk" ? "1" : "2";
      const { position } = JSON.parse(
        tetrarch("puzzles", "othello", "--json", "--count=1", "--difficulty=1", "--seed", seed),
      );
      const { moves } = JSON.parse(
        tetrarch("solve", "othello", "--json", "--all-moves", "--position", position),
      );
      await page.goto(`${url}#/othello/practice?from=problem`);
      await see(page, /Choose or drop a file|problem 1/);
      await drop(page, `${name}.obf`, position);
      await see(page, `${name}.obf, problem 1`);
      await square(page, moves[1].move).click();
      await see(page, /where the best move wins by/);
      await look(page, `practice-${name}`);
      await square(page, moves[0].move).click();
      const word = page.locator(".callout");
      for (;;) {
        await page.locator("button:enabled", { hasText: /Skip|Next puzzle/ }).waitFor();
        if ((await word.textContent()).includes("will come back")) break;
        await press(page, "Show the move");
      }
      const saving = page.waitForEvent("download");
      await press(page, "Export as CSV");
      assert.ok(readFileSync(await (await saving).path(), "utf8").includes(position));
      await page.reload();
      await see(page, `${name}.obf, problem 1`);
      // So that the next test starts with nothing due.
      const puzzle = await ask(page, "practice.next", {
        game: "othello",
        kind: "problem",
        recent: [],
        seed: 0,
      });
      await ask(page, "practice.record", { game: "othello", puzzle, solved: true });
    },
    view,
  );
}

flow("a dropped file joins the library, and no call opens another", async (page) => {
  await page.goto(`${url}#/loa/library`);
  await see(page, "No games yet");
  await drop(page, "mine.txt", "b1-b3 a2-c2\nb1-b3 h2-f2\n");
  await see(page, "2 of 2 games");
  writeFileSync(join(folder, "private.txt"), "b1-b3");
  const answer = await ask(page, "library.open", { game: "loa", file: "private.txt", id: 1 });
  assert.match(answer, /no longer in the library/);
});

flow("a fresh puzzle of Lines of Action is shown", async (page) => {
  await page.goto(`${url}#/loa/practice`);
  await see(page, /to move\. Win in \d plies/);
  await press(page, "Show the move");
  await see(page, "is right");
  await look(page, "practice-loa");
});

flow("a study is drilled, and an opponent follows it", async (page) => {
  const study = `${url}#/othello/study?moves=f5+f6+e6+d6+g7+f4`;
  await page.goto(study);
  await unfold(page, "Repertoire");
  await press(page, "Drill as White");
  await see(page, "After f5");
  await square(page, "d6").click();
  await see(page, "d6 is not in your repertoire");
  await square(page, "f6").click();
  await press(page, "Next puzzle");
  await see(page, "After f5f6e6");

  await page.goto(study);
  await unfold(page, "Repertoire");
  await press(page, "Play against it");
  await choose(page, "Opponent", "best");
  await choose(page, "Your side", "1");
  await press(page, "Start game");
  await turn(page, 1);
  await square(page, "f6").click();
  await turn(page, 3);
  await square(page, "d6").click();
  await see(page, "Opening: X-square Opening");
});

flow("a review's mistakes are practised", async (page) => {
  await page.goto(`${url}#/othello/study?moves=e6+f4+e3+f6+g5+d6+e7+f5+c5&review=1`);
  await press(page, "Practise these mistakes");
  await see(page, /Your game, move \d/);
});

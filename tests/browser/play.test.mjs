import assert from "node:assert/strict";

import {
  PHONE,
  ask,
  choose,
  flow,
  look,
  press,
  says,
  see,
  serve,
  square,
  startGame,
  turn,
  until,
} from "./harness.mjs";

const { url } = await serve();

const start = (page, game, choices) => startGame(page, url, game, choices);

/** Reloads with a stored game that no server holds. It has only the fields of release 1. */
async function resume(page, game, moves, terms = {}) {
  await page.evaluate(
    ({ key, moves, terms }) => {
      const stored = JSON.parse(sessionStorage.getItem(key));
      sessionStorage.setItem(
        key,
        JSON.stringify({ id: "gone", terms: { ...stored.terms, ...terms }, moves }),
      );
    },
    { key: `tetrarch.1.play.${game}`, moves, terms },
  );
  await page.reload();
}

const status = (page) => page.locator(".status").textContent();
const played = (page) => page.locator(".played li").allTextContents();

flow("Othello starts in one click, and has moves, hints, undo and resigning", async (page) => {
  await page.goto(url);
  await says(page, "d4, White");
  await see(page, "Every line that you close");
  await look(page, "play-lobby");
  await press(page, "Start game");
  await says(page, "f5, empty, legal move");
  assert.equal(await page.locator(".legal").count(), 4);
  await square(page, "a1").click();
  await square(page, "f5").click();
  await turn(page, 2);
  const moves = await played(page);
  assert.equal(moves[0], "f5");
  await says(page, `${moves[1]}, White, last move`);
  await press(page, "Hint");
  await page.locator(".hint.legal").waitFor();
  await look(page, "play-othello");

  await page.reload();
  await turn(page, 2);
  assert.deepEqual(await played(page), moves);
  await press(page, "Undo");
  await turn(page, 0);
  await square(page, "d3").click();
  await turn(page, 2);
  await press(page, "Resign");
  await see(page, "You lost. White wins: Black resigned.");
  await page.getByRole("link", { name: "Replay" }).click();
  await see(page, "0 / 2");
});

flow("a game is played to its end, and reviewed", async (page) => {
  await start(page, "loa", { Opponent: "best:level=6", Board: "6x6", "Your side": "1" });
  const over = page.getByText(/You (won|lost)|Draw/);
  while ((await over.count()) === 0) {
    await page.locator(".movable").first().or(over).first().click();
    if ((await over.count()) > 0) break;
    const before = await page.locator("main").getAttribute("data-turn");
    await page.locator(".legal").first().click();
    await until(async () => (await page.locator("main").getAttribute("data-turn")) !== before);
  }
  await page.getByRole("link", { name: "Review" }).click();
  await see(page, "Blunders");
});

flow("the keyboard alone plays Othello, from a balanced opening", async (page) => {
  await page.goto(`${url}#/othello/play`);
  await page.getByLabel("Random balanced opening").check();
  await choose(page, "Opponent", "greedy");
  await press(page, "Start game");
  const target = await page.locator(".legal").first().getAttribute("data-square");
  const opening = await played(page);
  assert.ok(opening.length >= 4, String(opening));
  await square(page, "a1").focus();
  for (let file = 97; file < target.charCodeAt(0); file++) await page.keyboard.press("ArrowRight");
  for (let rank = 1; rank < Number(target[1]); rank++) await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await until(async () => (await played(page))[opening.length] === target);
});

flow(
  "a piece of Lines of Action is dragged",
  async (page) => {
    await start(page, "loa", { Opponent: "best:level=1" });
    await square(page, "b1").dragTo(square(page, "b3"));
    await turn(page, 2);
    assert.equal((await played(page))[0], "b1-b3");
    await page.locator(".movable").first().click();
    await look(page, "play-loa");
  },
  { colorScheme: "dark" },
);

flow("a clock runs, and its flag falls", async (page) => {
  await start(page, "othello", { Clock: "60+0" });
  await page.locator(".clock.running", { hasText: "0:5" }).waitFor();
  // The shortest clock on offer is a minute, so the game is taken up again with a shorter one.
  await resume(page, "othello", [], { clock: [1, 0] });
  await see(page, "Black ran out of time");
});

flow("in Capture the Flag the person steers one agent, and is sent only what the team sees", async (page) => {
  const states = [];
  page.on("websocket", (socket) =>
    socket.on("framereceived", ({ payload }) => states.push(JSON.parse(payload).update)),
  );
  await start(page, "capture");
  const where = () => page.locator(".agents li").first().textContent();
  for (let step = 0; step < 6; step++) {
    const before = Number(await page.locator("main").getAttribute("data-turn"));
    await until(async () => states.findLast(Boolean)?.legal);
    await press(page, "Hint");
    const hint = /Hint: (\w+)/.exec(await page.getByText("Hint:").textContent())[1];
    await page.keyboard.press(
      { North: "ArrowUp", South: "ArrowDown", West: "ArrowLeft", East: "ArrowRight", Wait: " " }[hint],
    );
    await until(() => states.findLast(Boolean).turn >= before + 4 && states.findLast(Boolean).legal);
  }
  const sent = states.filter(Boolean);
  assert.notDeepEqual(sent.at(-1).frame.pos[0], sent[0].frame.pos[0]);
  assert.ok(
    sent.every(({ frame, moves }) => frame.pos[1] === null && frame.pos[3] === null && moves === null),
  );
  assert.equal(await page.locator(".agent:visible").count(), 2);
  await look(page, "play-capture");

  const { id } = await page.evaluate(() => JSON.parse(sessionStorage.getItem("tetrarch.1.play.capture")));
  assert.equal(await ask(page, "watch.replay", { played: id }), "that game is not over yet");
  const place = await where();
  await page.reload();
  await turn(page, sent.at(-1).turn);
  assert.equal(await where(), place);
  await press(page, "Undo");
  await turn(page, sent.at(-1).turn - 4);
  await press(page, "Resign");
  await until(async () => (await page.locator(".agent:visible").count()) === 4);
});

flow("Fruitbots is played by keys and by the pad", async (page) => {
  await start(page, "fruit", { "Your side": "1" });
  await page.keyboard.press("p");
  await see(page, "B pass.");
  await press(page, "North");
  await see(page, "B north.");
  await turn(page, 2);
  await press(page, "Hint");
  await see(page, "Hint:");
  await look(page, "play-fruit");
});

flow(
  "every game is played by touch on a phone",
  async (page) => {
    await page.goto(url);
    await says(page, "d4, White");
    await look(page, "phone-lobby");
    await start(page, "othello", { Clock: "180+2" });
    await square(page, "f5").tap();
    await turn(page, 2);
    await look(page, "phone-othello");
    await start(page, "loa");
    await square(page, "b1").tap();
    await square(page, "b3").tap();
    await turn(page, 2);
    await start(page, "capture");
    await page.getByRole("button", { name: "Wait" }).tap();
    await until(async () => Number(await page.locator("main").getAttribute("data-turn")) >= 4);
    await look(page, "phone-capture");
    await start(page, "fruit");
    // The bots may start where the button was, and a tap there at once would be a double tap.
    await page.waitForTimeout(400);
    await page.locator(".reach").tap({ force: true });
    await see(page, "A take");
    await look(page, "phone-fruit");
  },
  PHONE,
);

flow("New game asks before it discards a game that is not over", async (page) => {
  await start(page, "fruit");
  await page.keyboard.press("p");
  await turn(page, 1);
  const dialog = page.getByRole("dialog");
  for (const key of ["Enter", "Escape"]) {
    await press(page, "New game");
    await dialog.waitFor();
    await look(page, "play-discard");
    // The game's keys rest while the question is open.
    await page.keyboard.press("p");
    await page.keyboard.press(key);
    await dialog.waitFor({ state: "detached" });
  }
  await page.reload();
  await turn(page, 1);
  await press(page, "New game");
  await press(page, "Discard game");
  await see(page, "Start game");
  await page.reload();
  await press(page, "Start game");
  await turn(page, 0);
  await press(page, "Resign");
  await see(page, "You lost.");
  await press(page, "New game");
  await see(page, "Start game");
});

flow("the result of Fruitbots is that of its scoreboard", async (page) => {
  await start(page, "fruit", { Opponent: "nearest" });
  for (let number = 1; !(await status(page)).includes("wins"); number++) {
    await page.keyboard.press("p");
    await turn(page, number);
  }
  const [own, other] = await page.locator(".count strong").allTextContents();
  assert.equal(await status(page), `You lost. B wins ${other}-${own}.`);
});

flow("a forced pass is told of until the person moves again", async (page) => {
  const moves = ["d3", "c3", "b3", "b2", "f5", "a3", "a1"];
  await start(page, "othello", { Opponent: "greedy" });
  await resume(page, "othello", moves, { is_second: true });
  await says(page, "c1, empty, legal move");
  await square(page, "c1").click();
  await turn(page, 9);
  assert.equal(await status(page), "Black had to pass. Your move.");

  await resume(page, "othello", [...moves, "c1"], { is_second: false });
  await page.locator(".legal").first().waitFor();
  assert.match(await status(page), /^You had to pass( \d times)?\. Your move\.$/);
  await page.locator(".legal").first().click();
  await until(async () => !(await status(page)).includes("You had to pass"));
});

/** A test that can stop its server, and start another on the same port. */
function flowWithRestart(name, body) {
  const run = async (page) => {
    let server = await serve();
    async function restart() {
      await server.stop();
      await see(page, "The server is not answering.");
      // The table that is drawn next is then known to be the new server's.
      await page.locator("main").evaluate((main) => delete main.dataset.turn);
      server = await serve("--port", String(server.port));
      await page.locator(".lost").waitFor({ state: "hidden" });
      await page.locator("main[data-turn]").waitFor();
    }
    await body(page, server.url, restart);
  };
  flow(name, run, { expected: /WebSocket connection to .* failed|ERR_CONNECTION_REFUSED/ });
}

for (const game of ["othello", "capture"]) {
  flowWithRestart(`a restart of the server keeps a resignation in ${game}`, async (page, url, restart) => {
    await startGame(page, url, game);
    const turns = async () => Number(await page.locator("main").getAttribute("data-turn"));
    await (game === "othello" ? square(page, "f5").click() : page.keyboard.press(" "));
    await until(async () => (await turns()) >= (game === "othello" ? 2 : 4));
    await press(page, "Resign");
    await see(page, "resigned");
    // Which team starts is drawn, and so the number of moves is not known before.
    const last = await turns();
    const result = await status(page);
    await restart();
    assert.equal(await status(page), result);
    await page.getByRole("link", { name: "Replay" }).click();
    await see(page, `0 / ${last}`);
  });
}

flowWithRestart("a restart of the server keeps a loss on time", async (page, url, restart) => {
  await startGame(page, url, "othello");
  await resume(page, "othello", [], { clock: [1, 0] });
  await see(page, "Black ran out of time");
  await restart();
  assert.equal(await status(page), "You lost. White wins: Black ran out of time.");
  assert.deepEqual(await page.locator(".clock").allTextContents(), ["0:00.0", "0:01.0"]);
});

flowWithRestart("a restart of the server keeps the clocks, for an undo too", async (page, url, restart) => {
  async function seconds(side) {
    const [minutes, rest] = (await page.locator(".clock").nth(side).textContent()).split(":");
    return 60 * Number(minutes) + Number(rest);
  }
  await startGame(page, url, "othello", { Opponent: "greedy" });
  // So large an increment tells the turns apart, however long they take.
  await resume(page, "othello", [], { clock: [1000, 1000] });
  for (const number of [2, 4]) {
    await page.locator(".legal").first().click();
    await turn(page, number);
  }
  const atTurn = await seconds(0);
  await until(async () => (await seconds(0)) <= atTurn - 2);
  const other = await seconds(1);
  await restart();
  const own = await seconds(0);
  assert.ok(own > 2000 && own <= atTurn - 2, `${own} after ${atTurn}`);
  assert.equal(await seconds(1), other);
  await press(page, "Undo");
  await turn(page, 2);
  assert.equal(Math.round((await seconds(1)) / 1000), 2);
});

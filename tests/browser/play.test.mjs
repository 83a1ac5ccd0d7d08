import assert from "node:assert/strict";

import { PHONE, ask, choose, flow, look, press, says, see, serve, square, turn, until } from "./harness.mjs";

const { url } = await serve();

async function start(page, game, choices = {}) {
  await page.goto(`${url}#/${game}/play`);
  for (const [label, value] of Object.entries(choices)) await choose(page, label, value);
  await press(page, "Start game");
  await page.locator("main[data-turn]").waitFor();
}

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
  await page.evaluate(() => {
    const game = JSON.parse(sessionStorage.getItem("tetrarch.1.play.othello"));
    sessionStorage.setItem(
      "tetrarch.1.play.othello",
      JSON.stringify({ ...game, id: "gone", terms: { ...game.terms, clock: [1, 0] } }),
    );
  });
  await page.reload();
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
    await page.locator(".reach").tap({ force: true });
    await see(page, "A take");
    await look(page, "phone-fruit");
  },
  PHONE,
);

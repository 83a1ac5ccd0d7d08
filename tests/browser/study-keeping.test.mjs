// Nothing that someone makes in a study is lost.

import assert from "node:assert/strict";

import { PHONE, WIPE_OUT, flow, look, press, see, serve, square, unfold, until } from "./harness.mjs";
import { current, dropText, moves, paste, pick, play, shows, studies, visit } from "./study-steps.mjs";

const { url } = await serve();
const BRANCHED = "1 f5, 2 d6, 2 f6";
const game = (name, text) => `[Black "${name}"]\n[White "w"]\n\n${text} *\n\n`;

async function branch(page) {
  await visit(page, url);
  await play(page, "f5", "d6");
  await page.keyboard.press("ArrowLeft");
  await play(page, "f6");
}

const openStudy = (page, name) => page.locator(".studies .opener", { hasText: name }).click();

flow("a study is there in another tab, and after the browser has been closed", async (page) => {
  await branch(page);
  await unfold(page, "Details");
  await page.getByLabel("Name", { exact: true }).click();
  await page.keyboard.type("<b>Tiger</b>\n");
  await until(() => page.url().includes("f6"));
  const other = await page.context().newPage();
  await other.goto(page.url());
  await shows(other, BRANCHED);

  const storageState = await page.context().storageState();
  const restarted = await page.context().browser().newContext({ storageState });
  const later = await restarted.newPage();
  await visit(later, url);
  await shows(later, BRANCHED);
  await current(later, "f6");
  assert.deepEqual(await studies(later), ["<b>Tiger</b>"]);
  await see(later, "3 moves · 1 variation");
  await restarted.close();
});

flow("a paste, a new start and a link from Play leave the study in the list", async (page) => {
  await branch(page);
  await paste(page, "d3c3");
  await shows(page, "1 d3, 2 c3");
  await page.keyboard.press("ControlOrMeta+z");
  await shows(page, BRANCHED);
  await unfold(page, "Open or set up");
  await press(page, "Start afresh");
  await shows(page, "");
  await paste(page, "d3c3");
  await shows(page, "1 d3, 2 c3");
  assert.deepEqual(await studies(page), ["d3 c3", "f5 d6"]);

  await page.getByRole("link", { name: "Play", exact: true }).click();
  await page.getByLabel("Opponent", { exact: true }).selectOption("greedy");
  await press(page, "Start game");
  await page.locator("[data-square=c4].playable, [data-square=c4][aria-label*=legal]").click();
  await page.locator("main a[href*='study'][href*='c4']").click();
  await until(async () => (await moves(page))[0] === "1 c4");
  await openStudy(page, "f5 d6");
  await shows(page, BRANCHED);

  await page.goto(`${url}#/othello/study?moves=${WIPE_OUT}&review=1`);
  await see(page, "The worst move");
  await openStudy(page, "f5 d6");
  await shows(page, BRANCHED);
});

flow("each game of a file keeps its variations, and the keys return to the board", async (page) => {
  await visit(page, url);
  await dropText(
    page,
    "three.pgn",
    game("one", "1. f5 d6") + game("two", "1. d3 c3") + game("three", "1. c4"),
  );
  await current(page, "d6");
  await page.keyboard.press("ArrowLeft");
  await play(page, "f6");
  await pick(page, "Game of the file", "ArrowDown");
  await current(page, "c3");
  await page.keyboard.press("ArrowLeft");
  await current(page, "d3");

  // Someone who is using keys keeps the list, until they press the board.
  await page.getByLabel("Game of the file").focus();
  await page.keyboard.press("ArrowUp");
  await shows(page, BRANCHED);
  assert.deepEqual(await studies(page), ["one – w"]);
  await square(page, "a1").click();
  await page.keyboard.press("ArrowLeft");
  await page.keyboard.press("ArrowRight");
  await current(page, "d6");
  await shows(page, BRANCHED);
});

flow("Right steps through the game after a slider was moved or a text was clicked", async (page) => {
  await visit(page, url, "?moves=b1-b3+h7-f7+c1-c3&ply=0", "loa");
  await unfold(page, "Features");
  const slider = page.getByRole("slider").first();
  await slider.click();
  const weight = await slider.inputValue();
  await page.keyboard.press("ArrowRight");
  await current(page, "b1-b3");
  await slider.focus();
  await square(page, "e5").click();
  await page.keyboard.press("ArrowRight");
  await current(page, "h7-f7");
  assert.equal(await slider.inputValue(), weight);
  await unfold(page, "Share and export");
  await page.getByLabel("Position", { exact: true }).click();
  await square(page, "e5").click();
  await page.keyboard.press("ArrowRight");
  await current(page, "c1-c3");
});

flow("every change is undone and redone, and a double click makes only one", async (page) => {
  await branch(page);
  await play(page, "e6");
  await page.getByRole("button", { name: "Make main line" }).dblclick();
  await shows(page, "1 f5, 2 f6, 2 d6, 3 e6");
  await page.getByRole("button", { name: "Delete from here" }).dblclick();
  await shows(page, "1 f5, 2 f6, 2 d6");
  await press(page, "Review the game");
  await page.getByLabel("Moves of").waitFor();
  await press(page, "Undo");
  await page.getByLabel("Moves of").waitFor({ state: "hidden" });
  for (const before of ["1 f5, 2 f6, 2 d6, 3 e6", `${BRANCHED}, 3 e6`, BRANCHED, "1 f5, 2 d6", "1 f5", ""]) {
    await page.keyboard.press("ControlOrMeta+z");
    await shows(page, before);
  }
  assert.ok(await page.getByRole("button", { name: "Undo" }).isDisabled());
  await page.keyboard.press("ControlOrMeta+Shift+z");
  await page.getByRole("link", { name: "Play", exact: true }).click();
  await page.getByRole("link", { name: "Study", exact: true }).click();
  await press(page, "Redo");
  await page.reload();
  await shows(page, "1 f5, 2 d6");
});

flow(
  "a deleted study can be restored, on a phone",
  async (page) => {
    await visit(page, url, "?moves=d3c3");
    await visit(page, url, "?moves=f5d6");
    await shows(page, "1 f5, 2 d6");
    await page.getByRole("button", { name: "Delete f5 d6" }).tap();
    await shows(page, "");
    assert.deepEqual(await studies(page), ["d3 c3"]);
    await look(page, "study-deleted-phone");
    await page.getByRole("button", { name: "Delete d3 c3" }).dblclick();
    assert.deepEqual(await studies(page), []);
    // Any sooner, it would be the second half of a double tap.
    await page.waitForTimeout(1000);
    await page.getByRole("button", { name: "Restore f5 d6" }).tap();
    await page.getByRole("button", { name: "Delete f5 d6" }).waitFor();
    await page.reload();
    await page.locator(".studies .opener").tap();
    await shows(page, "1 f5, 2 d6");
    assert.deepEqual(await studies(page), ["f5 d6"]);
  },
  PHONE,
);

flow("two tabs follow one study, and neither writes over the other", async (page) => {
  await branch(page);
  const other = await page.context().newPage();
  await visit(other, url);
  await play(other, "e6");
  await shows(page, `${BRANCHED}, 3 e6`);
  assert.ok(await page.getByRole("button", { name: "Undo" }).isDisabled());

  // A tab that the browser has frozen hears nothing.
  const frozen = await page.context().newPage();
  await frozen.addInitScript(() => addEventListener("storage", (event) => event.stopImmediatePropagation()));
  await visit(frozen, url);
  await current(frozen, "e6");
  await play(other, "f4");
  await play(frozen, "d6");
  await see(frozen, "your change is kept in a copy");
  await until(async () => (await studies(page)).length === 2);
  await shows(page, `${BRANCHED}, 3 e6, 4 f4`);
  await page.locator(".studies .opener").first().click();
  await shows(page, `${BRANCHED}, 3 e6, 4 d6`);
});

flow("a full storage is reported, and the study is saved once there is room", async (page) => {
  await visit(page, url, `?moves=${WIPE_OUT}`);
  await current(page, "c5");
  await page.evaluate(() => {
    for (let size = 1 << 23; size >= 1; size >>= 1) {
      try {
        localStorage.setItem("filler", (localStorage.getItem("filler") ?? "") + "x".repeat(size));
      } catch {
        // A smaller piece may fit.
      }
    }
  });
  await paste(page, "d3c3");
  await see(page, "storage is full");
  await see(page, "Not saved");
  await look(page, "study-full");
  const [warning] = await Promise.all([page.waitForEvent("dialog"), page.close({ runBeforeUnload: true })]);
  assert.equal(warning.type(), "beforeunload");
  await warning.dismiss();

  await page.getByRole("link", { name: "Lines of Action" }).click();
  await page.getByRole("link", { name: "Othello" }).click();
  await shows(page, "1 d3, 2 c3");
  await page.getByRole("button", { name: "Delete e6" }).click();
  await page.getByText("storage is full").waitFor({ state: "hidden" });
  await page.reload();
  await shows(page, "1 d3, 2 c3");
  assert.deepEqual(await studies(page), ["d3 c3"]);
});

flow("what is stored and cannot be read is left alone", async (page) => {
  await visit(page, url, "?moves=f5");
  const stored = { newer: '{"version":99}', damaged: '{"version":3,"rec' };
  await page.evaluate((stored) => {
    for (const [id, text] of Object.entries(stored))
      localStorage.setItem(`tetrarch.1.studies.othello.${id}`, text);
  }, stored);
  await visit(page, url, "?id=newer");
  await see(page, "saved by a newer version");
  await play(page, "d3");
  assert.deepEqual(await studies(page), ["d3", "f5"]);
  assert.equal(await page.evaluate(() => localStorage["tetrarch.1.studies.othello.newer"]), stored.newer);
});

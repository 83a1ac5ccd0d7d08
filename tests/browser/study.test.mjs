import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

import {
  PHONE,
  ROOT,
  WIPE_OUT,
  choose,
  drop,
  flow,
  look,
  press,
  says,
  see,
  serve,
  square,
  unfold,
  until,
} from "./harness.mjs";

const { url } = await serve();
const moves = (page) => page.locator(".moves button").allTextContents();
const current = (page, text) => page.locator(".moves [aria-current]", { hasText: text }).waitFor();

async function open(page, game, query = "") {
  await page.goto(`${url}#/${game}/study${query}`);
  await page.locator(".board").waitFor();
}

function paste(page, text) {
  return page.evaluate((text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text", text);
    document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
  }, text);
}

flow("scores deepen, variations branch, and a reload and a link keep them", async (page) => {
  await open(page, "othello");
  await says(page, /f5, empty, legal move, score/);
  await see(page, /Depth (8|\d\d)/);
  for (const name of ["f5", "d6", "c3"]) {
    await square(page, name).click();
    await current(page, name);
  }
  await page.keyboard.press("ArrowLeft");
  await page.keyboard.press("ArrowLeft");
  await square(page, "f6").click();
  await page.locator(".variation", { hasText: "f6" }).waitFor();
  await press(page, "Make main line");
  await page.locator(".variation", { hasText: "c3" }).waitFor();
  await page.reload();
  await current(page, "f6");
  assert.deepEqual(await moves(page), ["1 f5", "2 f6", "2 d6", "3 c3"]);

  await unfold(page, "Share and export");
  await choose(page, "Format", "sgf");
  await until(async () =>
    /\(;W\[ff\]\)\s*\(;W\[df\];B\[cc\]\)/.test(
      await page.getByLabel("The record", { exact: true }).inputValue(),
    ),
  );
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Download")]);
  assert.match(readFileSync(await download.path(), "utf8"), /GM\[2\]/);
  const other = await page.context().newPage();
  await other.goto(await page.getByLabel("Link", { exact: true }).inputValue());
  await says(other, "f6, White, last move");
  await press(page, "Delete from here");
  assert.deepEqual(await moves(page), ["1 f5", "2 d6", "3 c3"]);
});

flow("a study that is saved as it is left does not take the address back", async (page) => {
  // As in a busy browser, news of an address comes after the study's delayed save.
  await page.addInitScript(() =>
    addEventListener("hashchange", (event) => {
      if (!event.isTrusted) return;
      event.stopImmediatePropagation();
      setTimeout(() => dispatchEvent(new Event("hashchange")), 500);
    }),
  );
  await open(page, "othello", "?moves=f5+d6");
  await current(page, "d6");
  await page.evaluate(() => {
    document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowLeft", bubbles: true }));
    location.hash = "#/loa/study";
  });
  await says(page, "b1, Black");
  await page.goBack();
  await current(page, "f5");
  await page.goForward();
  await says(page, "b1, Black");
  await page.getByRole("link", { name: "Othello" }).click();
  await current(page, "f5");
});

flow("a pasted game is reviewed, and a mistake is tried again", async (page) => {
  await open(page, "othello");
  await paste(page, WIPE_OUT);
  await see(page, "Black wins 64-0.");
  await press(page, "Review the game");
  await page.locator(".graph .badge").first().waitFor();
  const { width } = await page.locator(".graph").boundingBox();
  await page.locator(".graph").click({ position: { x: (width * 4) / 9, y: 20 } });
  await current(page, "4 f6");
  await says(page, /score .*, heuristic/);
  await see(page, "From move 8 the result of perfect play is certain.");
  await look(page, "study-othello");

  await press(page, "Retry move 8");
  await see(page, "White played f5 here.");
  assert.equal(await page.locator(".note:not(:empty)").count(), 0);
  await square(page, "f5").click();
  await see(page, "f5 loses");
  await press(page, "Show the answer");
  const best = await page.locator(".hint").getAttribute("data-square");
  await square(page, best).click();
  await see(page, `Yes! ${best} is the best move.`);
  await press(page, "Done");
  await says(page, /score/);
});

flow("a dropped file offers its games, and its text stays text", async (page) => {
  await open(page, "othello");
  const markup = "<img src=x onerror=alert(1)>";
  const game = (name, moves) => `[Black "${name}"]\r\n[White "w"]\r\n\r\n${moves} *\r\n\r\n`;
  await drop(page, "two.pgn", `\ufeff${game(markup, `1. f5 {${markup}}`)}${game("second", "1. d3 c3")}`);
  await current(page, "f5");
  assert.equal(await page.locator(".comment").textContent(), markup);
  assert.equal(await page.locator("main img").count(), 0);
  await choose(page, "Game of the file", "2");
  await current(page, "c3");
});

flow("a bad record and a bad link say what is wrong, and lose nothing", async (page) => {
  await open(page, "othello", "?moves=f5+a1");
  await see(page, "the link: move 2: 'a1' is illegal");
  await square(page, "d3").click();
  await current(page, "d3");
  await drop(page, "bad.txt", "f5d6h8");
  await see(page, /bad.txt: game 1, line 1: move 3: 'h8' is illegal/);
  await look(page, "study-error");
  await drop(page, "empty.txt", "");
  await see(page, "empty.txt: it holds no game of Othello");
  assert.deepEqual(await moves(page), ["1 d3"]);
});

flow("a position is set up by hand, and solved", async (page) => {
  await open(page, "othello");
  await unfold(page, "Open or set up");
  await press(page, "Set up a position");
  await press(page, "Clear");
  await square(page, "a1").click();
  await choose(page, "A press puts", "1");
  await square(page, "b1").click();
  await look(page, "study-editor");
  await press(page, "Use this position");
  await says(page, "c1, empty, legal move, score +64");

  await open(page, "loa");
  await says(page, "b1, Black");
  await unfold(page, "Open or set up");
  await press(page, "Set up a position");
  await square(page, "b1").click();
  await square(page, "d4").click();
  await press(page, "Use this position");
  await says(page, "d4, Black, can move");
  await press(page, "Set up a position");
  await press(page, "Clear");
  await press(page, "Use this position");
  await see(page, /Problem: the position/);
});

flow(
  "Lines of Action draws its features, and sliders weigh them",
  async (page) => {
    await open(page, "loa", "?moves=b1-b3+h7-f7+c1-c3+a6-c6+d8-b6+h5-f5+d1-d2");
    await unfold(page, "Features");
    await until(async () => (await page.locator(".features > div").count()) === 6);
    for (const name of ["area", "density", "quads", "connectedness"]) {
      assert.equal(await page.locator(`.feature.${name}`).count(), 2, name);
    }
    await see(page, /Depth/);
    await look(page, "study-loa");
    await page.getByLabel("Mobility", { exact: true }).check();
    await page.getByLabel("Piece-square", { exact: true }).check();
    assert.ok((await page.locator(".feature.mobility polyline").count()) > 40);
    await look(page, "study-loa-all");
    await page.getByLabel("Score the moves with these weights").check();
    for (const slider of await page.getByRole("slider").all()) await slider.fill("0");
    await see(page, "classic gives Black 0");
    await see(page, "classic's points for White");
    await until(async () => (await page.locator(".lines strong").first().textContent()) === "0");
  },
  { colorScheme: "dark" },
);

flow("Othello's sliders start from the classic that the server is given", async (page) => {
  const own = await serve("--bot", "othello", "classic:only=mobility+discs,discs=-2");
  await page.goto(`${own.url}#/othello/study?moves=f5`);
  await unfold(page, "Features");
  await see(page, "classic gives Black");
  assert.equal(await page.getByLabel("Weight of discs").inputValue(), "-2");
  await page.getByLabel("Weight of mobility").fill("0");
  await see(page, /classic gives Black [-−]6/);
  await look(page, "study-othello-features");
});

flow(
  "a study fits a phone, and the theme is kept",
  async (page) => {
    await open(page, "othello", "?moves=f5d6c3d3c4");
    await says(page, /score/);
    const paper = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    const light = await paper();
    await press(page, "Switch between light and dark");
    await page.reload();
    await says(page, /score/);
    assert.notEqual(await paper(), light);
    await look(page, "phone-study");
  },
  PHONE,
);

flow("a study that version 1 stored opens whole", async (page) => {
  const stored = readFileSync(`${ROOT}/crates/tetrarch/tests/stored/study-1.json`, "utf8");
  await page.addInitScript((stored) => sessionStorage.setItem("tetrarch.1.study.othello", stored), stored);
  await open(page, "othello");
  await current(page, "d6");
  assert.match((await moves(page)).join(" "), /f5.*d6.*f6/);
  await says(page, /d6, White/);
});

flow("mirror images share one line, and a proved win is marked on every board", async (page) => {
  await open(page, "loa");
  await until(async () => (await page.locator(".lines button").count()) === 9);
  for (const position of ["1bb1/w2w/w2w/1bb1 b", "1bbb1/w3w/w3w/w3w/1bbb1 b"]) {
    await paste(page, position);
    await until(
      async () => (await page.locator("[data-square]").count()) === position.split("/").length ** 2,
    );
    await page
      .locator(".lines button", { hasText: /win in .*proved/i })
      .first()
      .waitFor();
    await look(page, `study-loa-${position.split("/").length}`);
  }
  await paste(page, "1bbbbb1/w5w/w5w/w5w/w5w/w5w/1bbbbb1 b");
  await square(page, "g7").waitFor();
  await look(page, "study-loa-7");
});

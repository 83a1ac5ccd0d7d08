// Records go into a study and come out whole, and what a review adds to them.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import {
  PHONE,
  ROOT,
  WIPE_OUT,
  ask,
  flow,
  folder,
  look,
  press,
  see,
  serve,
  swipe,
  tetrarch,
  unfold,
  until,
} from "./harness.mjs";
import {
  current,
  dropFiles,
  dropText,
  exported,
  mainLine,
  moves,
  paste,
  pick,
  play,
  shows,
  studies,
  visit,
} from "./study-steps.mjs";

const { url } = await serve();
const ANNOTATED = `[Event "Club night"]
[Date "2020.05.03"]
[Black "Ann"]
[White "Bob"]
[BlackElo "1850"]
[Annotator "Cy"]
[Result "40-24"]
[Termination "resignation"]

{Before} 1. f5! {Usual} d6 (1... f6?! {Diagonal} 2. e6 (2. c4 $14 {Deep} (2. d3)) f4) (1... f4 2. e3) 2. c3 40-24
`;
const TREE = "1 f5!, 2 d6, 2 f6?!, 3 e6, 3 c4 $14, 3 d3, 4 f4, 2 f4, 3 e3, 3 c3";
const count = (text, part) => text.split(part).length - 1;

for (const format of ["pgn", "sgf"]) {
  flow(`a tree, its result and its tags come back from ${format}`, async (page) => {
    await visit(page, url);
    await paste(page, ANNOTATED);
    await shows(page, TREE);
    await play(page, "d3");
    assert.deepEqual(await mainLine(page), ["1 f5!", "2 d6", "3 c3"]);
    await page.reload();
    const text = await exported(page, format);
    for (const part of ["Before", "Usual", "Diagonal", "Deep", "1850", "Club night"])
      assert.ok(text.includes(part), part);
    assert.match(text, format === "pgn" ? /\[Annotator "Cy"\]/ : /TAG\[Annotator:Cy\]/);
    const tree = (await moves(page)).join(", ");

    await page.getByRole("button", { name: "Delete Ann – Bob" }).click();
    await shows(page, "");
    await dropText(page, `again.${format}`, text);
    await current(page, "c3");
    assert.equal((await moves(page)).join(", "), tree);
    assert.equal((await mainLine(page)).length, 3);
    await see(page, "Black wins by resignation");
    await see(page, "Ann (1850)");
    assert.equal(await exported(page), text);
  });
}

flow("an SGF keeps its other properties, and a GGF its scores and times", async (page) => {
  await visit(page, url);
  await paste(page, "(;GM[2]FF[4]SZ[8]AN[Cy];B[fe]LB[cc:A](;W[df])(;W[ff]TR[aa]))");
  await shows(page, "1 f5, 2 d6, 2 f6");
  assert.match(await exported(page), /AN\[Cy\].*LB\[cc:A\].*TR\[aa\]/s);
  const board = "8 -------- -------- -------- ---O*--- ---*O--- -------- -------- -------- *";
  await dropText(page, "a.ggf", `(;GM[Othello]PB[Ann]PW[Bob]TY[8]BO[${board}]B[d3/-1.5/2.25];)`);
  await see(page, "Time taken: 2.25 s");
  assert.match(await exported(page, "ggf"), /B\[d3\/-1.5\/2.25\]/);
});

flow("a real game keeps its result until its own moves are changed", async (page) => {
  await visit(page, url);
  await paste(page, "(;GM[2]FF[4]SZ[8]PB[Ann]PW[Bob]RE[W+T];B[fe];W[df])");
  await see(page, "White wins on time");
  await play(page, "c3", "d3");
  assert.deepEqual(await mainLine(page), ["1 f5", "2 d6"]);
  assert.match(await exported(page), /RE\[W\+T/);
  await press(page, "Make main line");
  assert.doesNotMatch(await exported(page), /RE\[W/);
  await press(page, "Undo");
  await page.locator(".moves button", { hasText: "f5" }).click();
  await play(page, "f6");
  await press(page, "Make main line");
  await see(page, /This leaves out: .*the result/);
  await page.locator(".moves button", { hasText: "d6" }).click();
  await press(page, "Make main line");
  assert.match(await exported(page), /RE\[W\+T/);
});

flow("WTHOR's names are dropped with its games", async (page) => {
  writeFileSync(join(folder, "named.pgn"), `[Black "Ann"]\n[White "Bob"]\n[Event "Cup"]\n\n${WIPE_OUT}\n`);
  tetrarch("convert", "othello", "named.pgn", "--output", "cup.wtb");
  writeFileSync(join(folder, "WTHOR.JOU"), readFileSync(join(folder, "cup.jou")));
  writeFileSync(join(folder, "WTHOR.TRN"), readFileSync(join(folder, "cup.trn")));
  await visit(page, url);
  await dropFiles(page, "WTHOR.JOU", "cup.wtb", "WTHOR.TRN");
  await current(page, "c5");
  assert.deepEqual(await studies(page), ["Ann – Bob"]);
  assert.match(await exported(page), /\[Event "Cup"\]/);
});

flow("a second review replaces the first one's comments, whoever made it", async (page) => {
  writeFileSync(join(folder, "plain.pgn"), "1. e6 {Mine} f4 (1... d6) 2. e3 f6 3. g5 d6 4. e7 f5 5. c5\n");
  const analyze = (from, to) => {
    tetrarch("analyze", "othello", from, "--depth", "4", "--threads", "1", "--output", to);
    return readFileSync(join(folder, to), "utf8");
  };
  const once = analyze("plain.pgn", "once.pgn");
  assert.match(once, /Mine.*end of the better line/s);
  assert.equal(analyze("once.pgn", "twice.pgn"), once);

  await visit(page, url);
  await dropFiles(page, "once.pgn");
  await current(page, "c5");
  await press(page, "Review the game");
  await see(page, "The worst move");
  const first = await exported(page);
  assert.ok(first.includes("{Mine") && !first.includes("Scores are in"), first);
  assert.equal(count(first, "f5?? scores"), 1);
  await dropText(page, "first.pgn", first);
  await press(page, "Review the game");
  await see(page, "The worst move");
  assert.equal(await exported(page), first);
});

for (const [name, options] of [
  ["wide", {}],
  ["phone", { ...PHONE, viewport: { width: 390, height: 720 } }],
]) {
  flow(
    `a review names the worst move first, and shows one side alone (${name})`,
    async (page) => {
      await visit(page, url);
      await paste(
        page,
        `[Black "${"N".repeat(80)}"]\n[Annotator "Cy"]\n\n1. e6! f4 (1... d6 {Or} 2. c5 (2. c4)) 2. e3 f6 3. g5 d6 4. e7 f5 5. c5`,
      );
      await current(page, "c5");
      await press(page, "Review the game");
      await see(page, "The worst move is White's 8 f5??");
      const column = (number) => page.locator(`.mistakes td:nth-child(${number})`).allTextContents();
      const losses = (await column(3)).map(parseFloat);
      assert.ok(losses.length > 1);
      assert.deepEqual(
        losses,
        losses.toSorted((left, right) => right - left),
      );
      await page.locator(".worst button").click();
      await see(page, "[Review: f5?? scores");
      await unfold(page, "Details");
      await look(page, `study-review-${name}`);
      await press(page, "Switch between light and dark");
      await look(page, `study-review-${name}-dark`);

      await pick(page, "Moves of", "ArrowDown");
      await until(async () => !(await column(2)).includes("White"));
      assert.doesNotMatch(
        await page.getByRole("region", { name: "Review" }).locator(".stack:not([role])").innerText(),
        /White/,
      );
      await pick(page, "Moves of", "ArrowDown");
      await see(page, "The worst move is White's");
      assert.deepEqual(new Set(await column(2)), new Set(["White"]));
    },
    options,
  );
}

flow(
  "a swipe over the graph scrolls, and a tap goes to a move",
  async (page) => {
    await visit(page, url, `?moves=${WIPE_OUT}&review=1`);
    const graph = page.locator(".graph");
    await graph.scrollIntoViewIfNeeded();
    const { x, y, width } = await graph.boundingBox();
    const scrolled = () => page.evaluate(() => scrollY);
    const before = await scrolled();
    await swipe(page, { x: x + width / 3, y: y + 20 }, 0, -90);
    await until(async () => (await scrolled()) > before);
    assert.equal(await page.locator(".moves [aria-current]").textContent(), "9 c5");
    await graph.tap({ position: { x: width / 3, y: 20 } });
    await current(page, "e3");
  },
  PHONE,
);

flow("a game that version 2 stored keeps its players and its result", async (page) => {
  const { address, data } = JSON.parse(
    readFileSync(`${ROOT}/crates/tetrarch/tests/stored/study-1.json`, "utf8"),
  );
  const nodes = data.nodes.map(({ scene, ...node }) => ({ ...node, frame: scene }));
  const about = {
    players: ["Ann", "Bob"],
    occasion: ["2020", "Cup", "", "", ""],
    result: [true, null, "resigned"],
  };
  const stored = {
    version: 2,
    address,
    data: { rules: null, layout: data.scenery, nodes, current: 2, about },
  };
  await page.goto(`${url}#/othello/play`);
  await page.evaluate(
    (text) => sessionStorage.setItem("tetrarch.1.study.othello", text),
    JSON.stringify(stored),
  );
  await visit(page, url);
  await see(page, "White wins by resignation");
  const other = await page.context().newPage();
  await visit(other, url);
  await shows(other, "1 f5, 2 d6, 2 f6");
  assert.match(await exported(other, "sgf"), /^(?=.*PB\[Ann\])(?=.*EV\[Cup\])(?=.*RE\[W\+R)/s);
});

flow("the server refuses nodes that are no tree of legal moves", async (page) => {
  await visit(page, url);
  const walk = (...nodes) => ask(page, "study.tree", { game: "othello", nodes: [{}, ...nodes] });
  assert.match(await walk({ parent: 1, move: "f5" }), /no tree/);
  assert.match(await walk({ parent: 0, move: "a1" }), /illegal/);
  assert.match(await walk({ parent: 0, move: "f5 d6" }), /exactly one move/);
  assert.match(await ask(page, "study.tree", { game: "othello", nodes: [] }), /up to 20000 positions/);
});

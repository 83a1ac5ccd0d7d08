import assert from "node:assert/strict";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import {
  SOCKET,
  ask,
  choose,
  flow,
  folder,
  look,
  press,
  request,
  says,
  see,
  serve,
  square,
  tetrarch,
  turn,
  until,
} from "./harness.mjs";

const { url, port } = await serve();
const TERMS = { game: "othello", opening: false, is_second: false, opponent: "random", seed: 1 };
const { origin: ownOrigin, search } = new URL(url);

const status = async (path, headers) => (await request(port, path + search, headers)).status;

async function visit(page, address = "") {
  await page.goto(url + address);
  await page.locator(".card").first().waitFor();
}

test("a foreign Host or Origin is refused", async () => {
  assert.equal(await status("/", { host: `localhost:${port}` }), 200);
  assert.equal(await status("/socket", { ...SOCKET, origin: ownOrigin }), 101);
  for (const host of ["site.invalid", `127.0.0.1.site.invalid:${port}`, "localhost:80@site.invalid"]) {
    assert.equal(await status("/", { host }), 403, host);
  }
  for (const origin of ["http://site.invalid", "null", `http://127.0.0.1:${port + 1}`]) {
    assert.equal(await status("/socket", { ...SOCKET, origin }), 403, origin);
  }
  assert.equal(await status("/../page/main.js"), 404);
});

test("a busy port, a bad database and a bad bot are refused in one line", () => {
  writeFileSync(join(folder, "text.db"), "no database, but long enough to be taken for one".repeat(9));
  for (const [words, code, cause] of [
    [["--port", String(port)], 1, `port ${port} is in use`],
    [["--db", "text.db"], 2, "text.db: not a Tetrarch database"],
    [["--db", "none.db"], 2, "none.db: cannot be read"],
    [["--bot", "chess", "best"], 2, "--bot: unknown game 'chess'"],
    [["--bot", "othello", "ugi:./none"], 2, "--bot: ugi:./none"],
  ]) {
    const isRefusal = ({ status, stderr }) =>
      status === code && stderr.includes(cause) && stderr.trim().split("\n").length === 1;
    assert.throws(() => tetrarch("serve", "--no-open", ...words), isRefusal, cause);
  }
});

flow("no call can start a program or name a file", async (page) => {
  await visit(page);
  writeFileSync(join(folder, "mine.lay"), "%%%%%%\n%1..2%\n%3..4%\n%%%%%%\n");
  writeFileSync(join(folder, "mine.toml"), "area = 1\n");
  for (const opponent of ["ugi:touch started", "classic:weights=mine.toml"]) {
    assert.match(await ask(page, "play.start", { ...TERMS, game: "loa", opponent }), /is not offered/);
    assert.match(
      await ask(page, "watch.plan", { game: "loa", players: ["best", opponent], games: 2, seed: 1 }),
      /is not offered/,
    );
  }
  assert.equal(existsSync(join(folder, "started")), false);
  assert.match(
    await ask(page, "play.start", { ...TERMS, game: "capture", board: "mine.lay" }),
    /no map 'mine.lay'/,
  );
  assert.match(
    await ask(page, "study.features", { game: "loa", moves: [], weights: { table: 1 } }),
    /no weight 'table'/,
  );
  assert.match(await ask(page, "watch.list", { collection: "text.db" }), /no longer open/);
});

flow("requests past the limits are refused, and the server goes on", async (page) => {
  await visit(page, "#/othello/watch");
  assert.match(
    await ask(page, "watch.plan", { game: "loa", players: ["best", "best"], games: 501, seed: 1 }),
    /1 to 500 games/,
  );
  assert.match(
    await ask(page, "study.walk", { game: "loa", moves: Array(2001).fill("b1-b3") }),
    /up to 2000 moves/,
  );
  assert.match(await ask(page, "study.walk", { game: "loa", moves: 7 }), /a bad request/);
  assert.match(await ask(page, "study.walk", { game: "fruit" }), /cannot be studied/);
  await page
    .locator("input[type=file]")
    .setInputFiles({ name: "big.txt", mimeType: "text/plain", buffer: Buffer.alloc(17 << 20) });
  await see(page, "big.txt: the page opens files of up to 16 MB");

  const ids = [];
  for (let count = 0; count < 33; count++) ids.push(await ask(page, "play.start", TERMS));
  assert.deepEqual(await ask(page, "play.follow", { id: ids[0] }), { is_closed: true });
  assert.equal(await ask(page, "play.follow", { id: ids[1] }), null);
});

flow("a closed tab stops its search and its match", async (page) => {
  await visit(page);
  const [analysis, match] = [await page.context().newPage(), await page.context().newPage()];
  await visit(analysis, "#/loa/study");
  await visit(match, "#/othello/watch");
  await choose(match, "Games", "500");
  await choose(match, "Thinking", "1000");
  await press(match, "Start match");
  const load = async () => String(Object.values(await ask(page, "load")));
  await until(async () => (await load()) === "1,1");
  await press(match, "Pause");
  await until(async () => (await load()) === "1,0");
  await press(match, "Resume");
  await until(async () => (await load()) === "1,1");
  await Promise.all([analysis.close(), match.close()]);
  await until(async () => (await load()) === "0,0");
});

flow(
  "a lost server is reported, and the game goes on when it is back",
  async (page) => {
    const server = await serve();
    await page.goto(server.url);
    await press(page, "Start game");
    await says(page, "f5, empty, legal move");
    await square(page, "f5").click();
    await turn(page, 2);
    assert.equal(await server.stop(), 130);
    await see(page, "The server is not answering.");
    await look(page, "lost-server");
    await serve("--port", String(server.port));
    await page.locator(".lost").waitFor({ state: "hidden" });
    await turn(page, 2);
    await page.locator(".legal").first().click();
    await turn(page, 4);
  },
  { expected: /WebSocket connection to .* failed/ },
);

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { delimiter, join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import {
  PHONE,
  SOCKET,
  binary,
  flow,
  folder,
  look,
  press,
  request,
  says,
  see,
  serve,
  until,
} from "./harness.mjs";

const { url, port } = await serve();
const { origin, search } = new URL(url);
const STUDY = "#/othello/study?moves=f5d6&ply=2";
const PRIVATE = "This Tetrarch server is private";
const TEXT_FRAME = 0x81;
/** The browser may ask for the icon again while the server is down. */
const REFUSED = /403|WebSocket connection to .* failed|ERR_CONNECTION_(REFUSED|RESET)/;

test("without the token, every request gets only the page that says where to find it", async () => {
  const other = new URL((await serve()).url).search;
  for (const path of ["/", "/main.js", "/replay.html", "/none", "/socket", "/proof?challenge=1"]) {
    for (const query of ["", "?token=", search.slice(0, -1), other]) {
      for (const headers of [{}, SOCKET]) {
        const { status, body } = await request(port, path + query, headers);
        assert.ok(status === 403 && body.includes(PRIVATE), path + query);
      }
    }
  }
  assert.equal((await request(port, `/socket${search}`, SOCKET)).status, 101);
  assert.equal(statSync(join(folder, "state/tetrarch/serve.json")).mode & 0o777, 0o600);
});

test("the cookie, which other ports are sent too, opens the page's files and no socket", async () => {
  const [cookie] = (await request(port, `/${search}`)).headers["set-cookie"][0].split(";");
  assert.equal((await request(port, "/main.js", { cookie: `other=é; ${cookie}` })).status, 200);
  for (const path of ["/socket", `/socket?token=${cookie.split("=")[1]}`]) {
    assert.equal((await request(port, path, { ...SOCKET, cookie })).status, 403);
  }
});

flow(
  "a link waits for the address, which may be pasted or opened in another tab",
  async (page) => {
    await page.goto(`${origin}/${STUDY}`);
    await see(page, PRIVATE);
    await page.getByLabel("Or paste that address here").fill(`${origin}/?token=${"0".repeat(48)}`);
    await press(page, "Open");
    await see(page, "That is not this server's address.");
    await look(page, "private");
    await page.getByLabel("Or paste that address here").fill(`The page is at ${url}`);
    await press(page, "Open");
    await says(page, "d6, white");
    assert.ok(!page.url().includes("token"), page.url());

    const second = await serve();
    await page.setViewportSize(PHONE.viewport);
    await page.goto(`${new URL(second.url).origin}/${STUDY}`);
    await see(page, PRIVATE);
    await look(page, "private-phone");
    await (await page.context().newPage()).goto(second.url);
    await says(page, "d6, white");
  },
  { expected: REFUSED },
);

flow(
  "a bookmark works after a restart, without its cookie, and with a stale token",
  async (page) => {
    const server = await serve();
    await page.goto(server.url + STUDY);
    await says(page, "d6, white");
    const bookmark = page.url();
    await page.goto("about:blank");
    await server.stop();
    assert.equal((await serve("--port", String(server.port))).url, server.url);
    for (const address of [bookmark, bookmark.replace("#", "?token=stale#"), bookmark]) {
      await page.goto(address);
      await says(page, "d6, white");
      await page.goto("about:blank");
      if (address !== bookmark) await page.context().clearCookies();
    }
  },
  { expected: REFUSED },
);

flow(
  "an open tab does not give the token to another server on its port",
  async (page) => {
    const server = await serve();
    await page.goto(server.url + STUDY);
    await says(page, "d6, white");
    await server.stop();

    const heard = [];
    const stranger = createServer((_, response) => response.end());
    stranger.on("upgrade", ({ url, headers }, socket) => {
      heard.push(JSON.stringify([url, headers]));
      const key = `${headers["sec-websocket-key"]}258EAFA5-E914-47DA-95CA-C5AB0DC85B11`;
      const accept = createHash("sha1").update(key).digest("base64");
      socket.write(`HTTP/1.1 101 \r\nconnection: upgrade\r\nupgrade: websocket\r\n`);
      socket.write(`sec-websocket-accept: ${accept}\r\n\r\n`);
      const guess = Buffer.from(JSON.stringify({ proof: "a guess" }));
      socket.resume().end(Buffer.from([TEXT_FRAME, guess.length, ...guess]));
    });
    stranger.listen(server.port, "127.0.0.1");
    await until(() => heard.length >= 2).finally(() => stranger.close());
    assert.ok(!heard.join().includes(new URL(server.url).searchParams.get("token")), heard.join());
  },
  { expected: REFUSED },
);

flow("the browser is given a private file, and not the token", async (page) => {
  const home = join(folder, "home");
  mkdirSync(home);
  for (const opener of ["xdg-open", "open"]) {
    writeFileSync(
      join(home, opener),
      '#!/bin/sh\necho "$@" > "$HOME/new" && mv "$HOME/new" "$HOME/given"\n',
      {
        mode: 0o755,
      },
    );
  }
  const env = { HOME: home, TMPDIR: home, PATH: home + delimiter + process.env.PATH };
  const child = spawn(binary, ["serve", "--port", "0"], { env, stdio: "ignore" });
  const ended = once(child, "exit");
  let given;
  try {
    await until(() => existsSync(join(home, "given")));
    given = readFileSync(join(home, "given"), "utf8").trim();
    assert.equal(statSync(given).mode & 0o777, 0o600);
    await page.goto(pathToFileURL(given).href, { waitUntil: "commit" });
    await see(page, "Start game");
  } finally {
    child.kill("SIGINT");
    await ended;
  }
  assert.deepEqual([given, join(home, ".local/state/tetrarch/serve.json")].map(existsSync), [false, true]);
});

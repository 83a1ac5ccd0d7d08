// A real server and a real browser. A test fails on any error in a page's console.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { get } from "node:http";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { text } from "node:stream/consumers";
import { after, test } from "node:test";

import { environment, launch, serve as start } from "./launch.mjs";

export const ROOT = resolve(import.meta.dirname, "../..");
export const PHONE = { viewport: { width: 375, height: 720 }, hasTouch: true, isMobile: true };
/** The shortest game of Othello: Black takes every disc. */
export const WIPE_OUT = "e6f4e3f6g5d6e7f5c5";
export const folder = mkdtempSync(join(tmpdir(), "tetrarch-browser-"));

export const BUILT = resolve(process.env.CARGO_TARGET_DIR ?? join(ROOT, "target"), "debug");
export const binary = resolve(process.env.TETRARCH_BINARY ?? join(BUILT, "tetrarch"));
/** The headers that ask for a WebSocket. */
export const SOCKET = {
  connection: "upgrade",
  upgrade: "websocket",
  "sec-websocket-version": "13",
  "sec-websocket-key": "AAAAAAAAAAAAAAAAAAAAAA==",
};

const browser = await launch();
const servers = [];

after(async () => {
  await browser.close();
  await Promise.all(servers.map((server) => server.stop()));
  rmSync(folder, { recursive: true });
});

/** Runs a command in the scratch folder, and returns its output. */
export function tetrarch(...words) {
  return execFileSync(binary, words, {
    cwd: folder,
    env: environment(folder),
    encoding: "utf8",
    maxBuffer: 1 << 26,
    stdio: "pipe",
  });
}

export const serve = (...words) => serveWith(binary, ...words);

export async function serveWith(program, ...words) {
  const server = await start(program, words, folder);
  servers.push(server);
  return server;
}

/** A request from outside any browser, to a server of the test's own. */
export async function request(port, path, headers = {}) {
  const sent = get({ host: "127.0.0.1", port, path, headers, agent: false });
  const [response] = await Promise.race([once(sent, "response"), once(sent, "upgrade")]);
  const { socket, statusCode: status } = response;
  const body = status === 101 ? "" : await text(response);
  socket.destroy();
  return { status, headers: response.headers, body };
}

/** A test with a page of its own. `expected` matches console errors that the test provokes. */
export function flow(name, body, { expected, ...options } = {}) {
  test(name, async () => {
    const context = await browser.newContext({ viewport: { width: 1280, height: 860 }, ...options });
    context.setDefaultTimeout(60_000);
    const errors = [];
    context.on("console", (message) => message.type() === "error" && errors.push(message.text()));
    context.on("weberror", (error) => errors.push(error.error().stack || String(error.error())));
    context.on(
      "request",
      (request) =>
        /^(http:\/\/127\.0\.0\.1:|file:|data:|blob:)/.test(request.url()) || errors.push(request.url()),
    );
    try {
      await body(await context.newPage());
    } finally {
      await context.close();
      assert.deepEqual(
        errors.filter((error) => !expected?.test(error)),
        [],
      );
    }
  });
}

export const square = (page, name) => page.locator(`[data-square=${name}]`);
export const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
export const choose = (page, label, value) => page.getByLabel(label, { exact: true }).selectOption(value);
export const see = (page, text) => page.getByText(text).first().waitFor();
export const unfold = (page, title) => page.locator("summary", { hasText: title }).click();
export const turn = (page, number) => page.locator(`main[data-turn="${number}"]`).waitFor();

/** Starts a game of Play, after making the `choices` by their labels. */
export async function startGame(page, url, game, choices = {}) {
  await page.goto(`${url}#/${game}/play`);
  await page.locator(`main[data-game=${game}] .board`).waitFor();
  for (const [label, value] of Object.entries(choices)) await choose(page, label, value);
  await press(page, "Start game");
  await page.locator("main[data-turn]").waitFor();
}

export async function centre(locator) {
  const { x, y, width, height } = await locator.boundingBox();
  return { x: x + width / 2, y: y + height / 2 };
}

/** Moves a finger from a point, by `across` and `down` pixels. */
export async function swipe(page, { x, y }, across, down) {
  const STEPS = 8;
  const device = await page.context().newCDPSession(page);
  const touch = (type, ...touchPoints) => device.send("Input.dispatchTouchEvent", { type, touchPoints });
  await touch("touchStart", { x, y });
  for (let step = 1; step <= STEPS; step++) {
    await touch("touchMove", { x: x + (across * step) / STEPS, y: y + (down * step) / STEPS });
  }
  await touch("touchEnd");
  await device.detach();
}

/** Waits until a square is read out in those words. */
export function says(page, words) {
  return page.getByRole("gridcell", { name: words }).first().waitFor();
}

/** A call as the page makes it. Returns its result, or its error's message. */
export function ask(page, name, parameters) {
  return page.evaluate(
    async ([name, parameters]) => {
      const { call } = await import("/connection.js");
      return call(name, parameters).catch((error) => error.message);
    },
    [name, parameters],
  );
}

export async function until(condition) {
  for (const deadline = Date.now() + 60_000; !(await condition());) {
    assert.ok(Date.now() < deadline, `never: ${condition}`);
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
}

/** Drops a file on the page. */
export async function drop(page, name, bytes) {
  await page.evaluate(
    ([name, bytes]) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
    },
    [name, [...Buffer.from(bytes)]],
  );
}

/** Checks that the view fits its window and names its controls, and keeps a picture if asked to. */
export async function look(page, name) {
  const faults = await page.evaluate(() => {
    const isNamed = (control) => control.ariaLabel || control.labels?.length || control.textContent.trim();
    const controls = [
      ...document.querySelectorAll("button, a, select, textarea, input:not([hidden]), [role=gridcell]"),
    ];
    const unnamed = controls.filter((control) => control.checkVisibility() && !isNamed(control));
    const { scrollWidth, clientWidth } = document.documentElement;
    return [
      ...unnamed.map((control) => control.outerHTML),
      ...(scrollWidth > clientWidth ? ["too wide"] : []),
      ...(document.querySelector(".board")?.clientHeight < 100 ? ["the board has collapsed"] : []),
    ];
  });
  const pictures = process.env.TETRARCH_SCREENSHOTS;
  if (pictures)
    await page.screenshot({ path: join(pictures, `${name}.png`), animations: "disabled", fullPage: true });
  assert.deepEqual(faults, []);
}

// Swipes, double clicks, and what a phone's screen holds.

import assert from "node:assert/strict";

import {
  PHONE,
  centre,
  flow,
  look,
  press,
  says,
  see,
  serve,
  square,
  startGame,
  swipe,
  turn,
  until,
} from "./harness.mjs";

const { url } = await serve();
const SCREEN = { ...PHONE, viewport: { width: 390, height: 720 } };
/** Every game's page is longer than this, and so can scroll. */
const SHORT_SCREEN = { ...PHONE, viewport: { width: 390, height: 480 } };
/** Where a press would act, in each game. */
const LIVE = { othello: ".legal", loa: ".movable", capture: ".agent.own .body", fruit: ".reach" };

const named = (page, name) => page.getByRole("button", { name, exact: true });

/** The names of the calls that the page makes from now on. */
function recordCalls(page) {
  const calls = [];
  page.on("websocket", (socket) =>
    socket.on("framesent", ({ payload }) => calls.push(JSON.parse(payload).call)),
  );
  return calls;
}

async function swipeFrom(page, selector) {
  const start = await centre(page.locator(selector).first());
  await swipe(page, start, start.x < 200 ? 90 : -90, 0);
  await swipe(page, start, 0, -90);
  await until(() => page.evaluate(() => scrollY > 0));
  assert.equal(await page.locator(".selected").count(), 0);
}

/** Those of the board, the result and the controls that are not wholly on the first screen. */
function outOfSight(page) {
  return page.evaluate(() => {
    const parts = document.querySelectorAll(".scoreboard, .board, .status, .controls :is(button, a)");
    const isOut = (part) => {
      const { left, right, bottom } = part.getBoundingClientRect();
      const isCut = part.matches("button, a") && part.scrollWidth > part.clientWidth;
      return isCut || left < 0 || right > innerWidth || bottom + scrollY > innerHeight;
    };
    return [...parts].filter(isOut).map((part) => part.className || part.textContent);
  });
}

for (const [game, live] of Object.entries(LIVE)) {
  flow(
    `a swipe from the board of ${game} scrolls, and plays nothing`,
    async (page) => {
      const calls = recordCalls(page);
      await startGame(page, url, game);
      await swipeFrom(page, live);
      // Calls go out in order, so a move would have gone before this one.
      await page.keyboard.press("h");
      await see(page, "Hint:");
      assert.ok(calls.includes("play.hint") && !calls.includes("play.act"), String(calls));
    },
    SHORT_SCREEN,
  );

  flow(
    `the board, the controls and the result of ${game} fit a phone's screen`,
    async (page) => {
      await startGame(page, url, game, { Clock: "1800+0" });
      assert.deepEqual(await outOfSight(page), []);
      await look(page, `screen-${game}`);
      await named(page, "Resign").tap();
      await see(page, "resigned");
      assert.deepEqual(await outOfSight(page), []);
      await page.emulateMedia({ colorScheme: "dark" });
      await look(page, `screen-${game}-over`);
    },
    SCREEN,
  );
}

flow(
  "a swipe from the board of a study plays nothing, and a tap does",
  async (page) => {
    await page.goto(`${url}#/othello/study`);
    await says(page, "d3, empty, legal move");
    await swipeFrom(page, "[data-square=d3]");
    await until(async () => {
      // A tap only stops a page that is still gliding.
      await square(page, "f5").tap();
      return (await page.getByRole("gridcell", { name: "f5, Black" }).count()) > 0;
    });
    await says(page, "d3, empty");
  },
  SCREEN,
);

async function click(page, { x, y }, clickCount) {
  await page.mouse.move(x, y);
  await page.mouse.down({ clickCount });
  await page.mouse.up({ clickCount });
}

flow("a double click on Start game does not resign", async (page) => {
  const calls = recordCalls(page);
  await page.goto(`${url}#/othello/play`);
  await says(page, "d4, White");
  await click(page, await centre(named(page, "Start game")), 1);
  await says(page, "f5, empty, legal move");
  // Whatever the layout puts under the pointer, each of these would be new there.
  await click(page, await centre(named(page, "Resign")), 2);
  await click(page, await centre(square(page, "f5")), 3);
  await press(page, "Hint");
  await see(page, "Hint:");
  assert.ok(!calls.includes("play.resign") && !calls.includes("play.act"), String(calls));
  await press(page, "Resign");
  await see(page, "Black resigned");
});

flow("a double click on Make main line deletes no move", async (page) => {
  await page.goto(`${url}#/othello/study?moves=f5+d6&ply=1`);
  await says(page, "f6, empty, legal move");
  await square(page, "f6").click();
  await page.locator(".variation", { hasText: "f6" }).waitFor();
  await named(page, "Make main line").scrollIntoViewIfNeeded();
  const place = await centre(named(page, "Make main line"));
  await click(page, place, 1);
  await page.locator(".variation", { hasText: "d6" }).waitFor();
  await click(page, place, 2);
  await says(page, "f6, White, last move");
  assert.equal(await page.locator(".variation", { hasText: "d6" }).count(), 1);
});

flow("a double click on a button that stays acts twice", async (page) => {
  await page.goto(`${url}#/othello/study?moves=f5+d6+c3&ply=0`);
  await says(page, "f5, empty, legal move");
  await named(page, "Next move").dblclick();
  await says(page, "d6, White, last move");
});

flow("quick presses on two buttons that were both there both act", async (page) => {
  await startGame(page, url, "fruit");
  await click(page, await centre(named(page, "Pass")), 1);
  await turn(page, 1);
  await click(page, await centre(named(page, "Take")), 2);
  await see(page, "A take");
});

flow(
  "a double tap on Start game plays no move",
  async (page) => {
    const calls = recordCalls(page);
    await page.goto(`${url}#/othello/play`);
    await says(page, "d4, White");
    // The part of the button that the square c4 comes to cover.
    const { x } = await centre(square(page, "c4"));
    const place = { x, y: (await named(page, "Start game").boundingBox()).y + 8 };
    const device = await page.context().newCDPSession(page);
    // The taps carry their own times, so they are a double tap however slow the server is.
    const timestamp = Date.now() / 1000;
    async function tap(timestamp) {
      await device.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [place], timestamp });
      await device.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [], timestamp });
    }
    await tap(timestamp);
    await turn(page, 0);
    assert.ok(
      await page.evaluate(({ x, y }) => Boolean(document.elementFromPoint(x, y).closest(".legal")), place),
    );
    await tap(timestamp + 0.15);
    await page.keyboard.press("h");
    await see(page, "Hint:");
    assert.ok(!calls.includes("play.act"), String(calls));
  },
  SCREEN,
);

// The site and the HTML reports, on a desk and a phone, in the light and the dark.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

import { PHONE, WIPE_OUT, flow, folder, look, tetrarch } from "./harness.mjs";

const NAME = "The_Very_Long_Name_Of_A_Team_".repeat(3).slice(0, 80);
const write = (name, text) => writeFileSync(join(folder, name), text);
const run = (line) => tetrarch(...line.split(" "));

const entries = Object.entries({ [NAME]: "net-flips", greedy: "greedy", random: "random" });
write(
  "cup.toml",
  [
    `game = "othello"\ntitle = "${NAME}"\ngames_per_pair = 10\nseed = 1`,
    ...entries.map(([name, spec]) => `[[players]]\nname = "${name}"\nspec = "${spec}"`),
  ].join("\n"),
);
write(`${NAME}.toml`, "reply = true");
write("game.pgn", `[Black "${NAME}"]\n[White "other"]\n\n${WIPE_OUT.match(/../g).join(" ")}\n`);
run("tournament cup.toml --site site");
run(`match othello net-flips:weights=${NAME}.toml greedy --games 200 --html match.html`);
run("ablate loa --player classic --depth 1 --games 10 --output ablate");
run("tune loa --player classic --depth 1 --method spsa --games 100 --output tune.toml");
run("analyze othello game.pgn --depth 4 --html analyze.html");

/** What a reader could not read: text that is cut off, tiny, or too like its background. */
function unreadable() {
  const brightness = (colour) =>
    colour
      .match(/\d+/g)
      .slice(0, 3)
      .reduce((sum, part) => sum + part / 3, 0);
  const paper = brightness(getComputedStyle(document.querySelector("section")).backgroundColor);
  const faults = [];
  if (paper < 128 !== matchMedia("(prefers-color-scheme: dark)").matches) faults.push("the wrong theme");
  for (const text of document.querySelectorAll("svg text")) {
    const box = text.getBoundingClientRect();
    if (box.width === 0) continue;
    const frame = text.closest("svg").getBoundingClientRect();
    const label = text.textContent.trim();
    if (box.left < frame.left - 1 || box.right > Math.min(frame.right, innerWidth) + 1)
      faults.push(`cut off: ${label}`);
    const { fontSize, fill } = getComputedStyle(text);
    const { a, b } = text.getScreenCTM();
    if (parseFloat(fontSize) * Math.hypot(a, b) < 9) faults.push(`tiny: ${label}`);
    if (Math.abs(brightness(fill) - paper) < 100) faults.push(`faint: ${label}`);
  }
  return faults;
}

const DEVICES = { desk: {}, phone: { ...PHONE, viewport: { width: 390, height: 720 } } };
for (const [device, options] of Object.entries(DEVICES)) {
  for (const colorScheme of ["light", "dark"]) {
    flow(
      `the site and the reports are readable on a ${device}, in the ${colorScheme}`,
      async (page) => {
        const check = async (name) => {
          await look(page, `report-${name}-${device}-${colorScheme}`);
          assert.deepEqual(await page.evaluate(unreadable), [], name);
        };
        for (const name of ["match", "ablate", "tune", "analyze"]) {
          await page.goto(pathToFileURL(join(folder, `${name}.html`)).href);
          assert.ok((await page.locator(".plot svg:visible").count()) > 0, name);
          await check(name);
        }
        await page.goto(pathToFileURL(join(folder, "site/index.html")).href);
        await check("site");
        for (const number of [page.locator("td:nth-child(3)").first(), page.locator(".cross td").last()]) {
          const { x, width } = await number.boundingBox();
          assert.ok(x + width <= page.viewportSize().width);
        }
        await page.getByRole("link", { name: "greedy" }).first().click();
        await page.getByRole("heading", { name: "Opponents" }).waitFor();
        await check("entry");
      },
      { ...options, colorScheme },
    );
  }
}

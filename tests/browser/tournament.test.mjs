import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

import { PHONE, flow, folder, look, see, serve, tetrarch, unfold, until } from "./harness.mjs";

const MARKUP = "<img src=x onerror=alert(1)>";
const TEAM = `
from captureAgents import CaptureAgent

def createTeam(first, second, isRed):
    return [Talker(first), Talker(second)]

class Talker(CaptureAgent):
    def chooseAction(self, state):
        print("${MARKUP} thinking")
        assert self.red or len(self.observationHistory) < 9
        return state.getLegalActions(self.index)[0]
`;
mkdirSync(join(folder, "entries"));
writeFileSync(join(folder, `entries/${MARKUP}.py`), TEAM);
writeFileSync(join(folder, "entries/unfinished.py"), "def createTeam(");
const players = ["attacker", "attacker:attackers=2", "random"].map((spec) => `[[players]]\nspec = "${spec}"`);
writeFileSync(
  join(folder, "cup.toml"),
  [
    'game = "capture"\ntitle = "The cup"\nsubmissions = "entries"\nmove_limit = 400\nseed = 0',
    ...players,
  ].join("\n"),
);
const { standings } = JSON.parse(tetrarch("tournament", "cup.toml", "--site", "site", "--json"));
tetrarch("tournament", "cup.toml", "--site", "with-logs", "--publish-logs");
const { url } = await serve("--db", "cup.db");

async function assertStandings(page) {
  await see(page, standings[0].name);
  const rows = await page.locator("table").first().locator("tbody tr").all();
  const shown = await Promise.all(rows.map((row) => row.locator("td, th").allTextContents()));
  assert.deepEqual(
    shown.map(([rank, name, points]) => [+rank, name, +points]),
    standings.map(({ rank, name, points }) => [rank, name, points]),
  );
}

for (const [device, options] of Object.entries({ desk: {}, phone: { ...PHONE, colorScheme: "dark" } })) {
  flow(
    `the page shows a tournament's standings, on a ${device}`,
    async (page) => {
      await page.goto(`${url}#/capture/games?shelf=db1`);
      await assertStandings(page);
      await see(page, "SyntaxError");
      await unfold(page, "Cross-table");
      await look(page, `standings-${device}`);
      await page.getByRole("link", { name: MARKUP }).click();
      await see(page, "8 games · page 1");
    },
    options,
  );

  flow(
    `a site opens with no server, down to a replay, on a ${device}`,
    async (page) => {
      await page.goto(pathToFileURL(join(folder, "site/index.html")).href);
      await assertStandings(page);
      await look(page, `site-${device}`);
      await page.getByRole("link", { name: MARKUP }).first().click();
      await look(page, `site-entry-${device}`);
      assert.equal(await page.getByRole("link", { name: "What it printed" }).count(), 0);
      await page.getByRole("row", { name: /crash/ }).getByRole("link").first().click();
      await page.getByLabel("Move", { exact: true }).fill("20");
      await see(page, "Blue crashed");
      assert.equal(await page.getByText("AssertionError").count(), 0);
      await look(page, `site-replay-${device}`);
      await page.getByLabel("Move", { exact: true }).fill("16");
      await until(() => page.url().endsWith("?move=16"));
      await page.reload();
      assert.equal(await page.getByLabel("Move", { exact: true }).inputValue(), "16");
    },
    options,
  );
}

flow("a site that was asked for logs shows them as text", async (page) => {
  await page.goto(pathToFileURL(join(folder, "with-logs/index.html")).href);
  await page.getByRole("link", { name: MARKUP }).first().click();
  await page.getByRole("link", { name: "What it printed" }).click();
  await see(page, `${MARKUP} thinking`);
  await page.goBack();
  await page.getByRole("row", { name: /crash/ }).getByRole("link").first().click();
  await page.getByLabel("Move", { exact: true }).fill("20");
  await see(page, "AssertionError");
});

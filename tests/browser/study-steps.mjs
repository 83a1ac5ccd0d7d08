// What a person does on Study, for its tests.

import { writeFileSync } from "node:fs";
import { join } from "node:path";

import { choose, folder, square, until } from "./harness.mjs";

export const moves = (page) => page.locator(".moves button").allTextContents();
export const mainLine = (page) => page.locator(".moves > button").allTextContents();
export const current = (page, text) => page.locator(".moves [aria-current]", { hasText: text }).waitFor();
export const studies = (page) => page.locator(".studies .opener:enabled strong").allTextContents();

/** Waits until the list of moves reads so. */
export function shows(page, text) {
  return until(async () => (await moves(page)).join(", ") === text);
}

/** Opens Study with the engine off, which would only take time from the test. */
export async function visit(page, url, query = "", game = "othello") {
  await page.goto(`${url}#/${game}/study${query}`);
  await page.getByLabel("On", { exact: true }).uncheck();
}

export async function play(page, ...names) {
  for (const name of names) {
    await square(page, name).click();
    await current(page, name);
  }
}

export async function paste(page, text) {
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.evaluate((text) => navigator.clipboard.writeText(text), text);
  await page.keyboard.press("ControlOrMeta+v");
}

/** Drags files of the scratch folder onto the page. */
export async function dropFiles(page, ...names) {
  const browser = await page.context().newCDPSession(page);
  const data = { items: [], files: names.map((name) => join(folder, name)), dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"]) {
    await browser.send("Input.dispatchDragEvent", { type, x: 200, y: 200, data });
  }
}

export function dropText(page, name, text) {
  writeFileSync(join(folder, name), text);
  return dropFiles(page, name);
}

/** Opens a list with the mouse, and picks the option above or below. */
export async function pick(page, label, key) {
  await page.getByLabel(label, { exact: true }).click();
  await page.keyboard.press(key);
  await page.keyboard.press("Enter");
}

export async function exported(page, format) {
  const panel = page.locator("details", { hasText: "Share and export" });
  if ((await panel.getAttribute("open")) === null) await panel.locator("summary").click();
  if (format) await choose(page, "Format", format);
  const text = page.getByLabel("The record", { exact: true });
  await until(() => text.inputValue());
  return text.inputValue();
}

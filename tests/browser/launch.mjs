// Starting the server and the browser, for the tests and the benchmark.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { createInterface } from "node:readline";

import { chromium } from "playwright-core";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];

export function launch() {
  const onPath = (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((folder) => NAMES.map((name) => join(folder, name)));
  const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
  if (!executablePath) throw new Error("install Chromium, or name it in CHROMIUM");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/**
 * Keeps the server's secret, progress and indexes in `folder`, and so out of the user's home.
 * @param {string} folder
 */
export function environment(folder) {
  return {
    ...process.env,
    XDG_STATE_HOME: resolve(folder, "state"),
    XDG_CACHE_HOME: resolve(folder, "cache"),
  };
}

/**
 * @param {string} binary
 * @param {string[]} words
 * @param {string} cwd
 */
export async function serve(binary, words, cwd) {
  const port = words.includes("--port") ? [] : ["--port", "0"];
  const child = spawn(binary, ["serve", "--no-open", "--json", ...port, ...words], {
    cwd,
    env: environment(cwd),
    stdio: ["ignore", "pipe", "inherit"],
  });
  const ended = once(child, "exit");
  const [line] = await Promise.race([once(createInterface(child.stdout), "line"), ended]);
  if (typeof line !== "string") throw new Error(`the server ended with status ${line}`);
  const stop = async () => {
    child.kill("SIGINT");
    return (await ended)[0];
  };
  return { ...JSON.parse(line), pid: child.pid, stop };
}

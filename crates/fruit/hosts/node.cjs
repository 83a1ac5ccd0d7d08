// Runs a contest's bot under Node, and speaks the JSON protocol for it. The first line is its configuration.

const fs = require("node:fs");
const readline = require("node:readline");
const vm = require("node:vm");

/**
 * @typedef {object} HostConfig
 * @property {string} api
 * @property {{name: string, source: string}[]} scripts
 * @property {{check: string, begin: string, move: string}} calls
 * @property {string} sample An observation on which to try the scripts.
 * @property {number} date_speed
 * @property {number | null} setup_ms
 * @property {string[]} notices
 */

/** @typedef {{show(observation: string): void, name(value: unknown): string}} Api */

// Without this every global of the bot's goes through a slow hook.
const PLAIN_SCOPE = vm.constants?.DONT_CONTEXTIFY;

/**
 * @param {number} stream
 * @param {string} line
 */
function write(stream, line) {
  let unsent = Buffer.from(`${line}\n`);
  while (unsent.length > 0) {
    try {
      unsent = unsent.subarray(fs.writeSync(stream, unsent));
    } catch (error) {
      if (/** @type {NodeJS.ErrnoException} */ (error).code !== "EAGAIN") process.exit(0);
    }
  }
}

class Bot {
  /**
   * @param {HostConfig} config
   * @param {number} seed
   * @param {string} observation
   * @param {number | undefined} timeout
   */
  constructor(config, seed, observation, timeout) {
    /** @type {vm.Context} */
    this.scope = vm.createContext(PLAIN_SCOPE);
    const log = (/** @type {string} */ line) => write(2, line);
    /** @type {Api} */
    this.api = this.run(config.api)(log, seed, config.date_speed);
    this.api.show(observation);
    for (const { name, source } of config.scripts) this.run(source, timeout, name);
  }

  /**
   * @param {string} source
   * @param {number} [timeout]
   */
  run(source, timeout, filename = "<host>") {
    return vm.runInContext(source, this.scope, { filename, timeout });
  }
}

/**
 * @param {HostConfig} config
 * @param {any} error
 */
function describeException(config, error) {
  if (error?.code === "ERR_SCRIPT_EXECUTION_TIMEOUT") {
    return { reason: "time", message: `was still running after ${/\d+/.exec(error.message)} ms` };
  }
  const isOurs = (/** @type {string} */ line) => config.scripts.some(({ name }) => line.includes(`${name}:`));
  const frames = String(error?.stack).split("\n").filter(isOurs);
  frames.slice(1, 11).forEach((line) => write(2, line));
  const place = frames.length ? /^(?:\s+at (?:.*? \()?)?(.*?):(\d+)(?::\d+\)?)?$/.exec(frames[0]) : null;
  return { reason: "crash", message: `threw ${String(error)}${place ? `, at ${place[1]}:${place[2]}` : ""}` };
}

async function serve() {
  /** @type {HostConfig | undefined} */
  let config;
  /** @type {Bot | undefined} */
  let bot;
  let seed = 0;
  for await (const line of readline.createInterface({ input: process.stdin })) {
    const message = JSON.parse(line);
    if (!config) {
      config = message;
      continue;
    }
    const send = (/** @type {object} */ answer) => write(1, JSON.stringify({ id: message.id, ...answer }));
    const observation = JSON.stringify(message.observation);
    // Node takes only whole milliseconds, and the scripts' first run gets half of these.
    const setup = config.setup_ms ? 2 * Math.ceil((config.setup_ms * (message.alarm_scale ?? 1)) / 2) : undefined;
    try {
      if (message.type === "hello") {
        const slow = PLAIN_SCOPE ? [] : ["runs much slower under a Node older than 20.18"];
        if (new Bot(config, 0, config.sample, setup && setup / 2).run(config.calls.check)) {
          send({ type: "ready", version: 1, briefings: true, notices: [...config.notices, ...slow] });
        } else {
          send({ type: "error", reason: "crash", message: "defines no function make_move" });
        }
      } else if (message.type === "new_game") {
        seed = message.seed;
      } else if (message.type === "briefing") {
        bot = new Bot(config, seed, observation, setup);
        bot.run(config.calls.begin, setup);
        send({ type: "briefed" });
      } else if (message.type === "turn" && bot) {
        bot.api.show(observation);
        send({ type: "move", move: bot.api.name(bot.run(config.calls.move, message.limit.alarm_ms)) });
      } else if (message.type === "quit") {
        process.exit(0);
      }
    } catch (error) {
      send({ type: "error", ...describeException(config, error) });
    }
  }
}

serve();

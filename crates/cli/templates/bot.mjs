// A bot for Tetrarch's JSON protocol. It plays at random until you improve `choose`.

import process from "node:process";
import { createInterface } from "node:readline";

/**
 * @typedef {object} Turn
 * @property {string[]} legal The legal moves.
 * @property {Record<string, unknown>} observation What this seat can see.
 * @property {Record<string, number>} limit What the move may cost, such as {time_ms: 100}.
 */

/**
 * Returns one of the legal moves. Whatever you print with console.error goes to the game's log.
 * @param {Turn} turn
 * @returns {string}
 */
function choose(turn) {
  return turn.legal[Math.floor(random() * turn.legal.length)];
}

let state = 0;

/**
 * Like Math.random, but from the referee's seed, so that a match can be repeated exactly.
 * @returns {number}
 */
function random() {
  state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
  return state / 2 ** 32;
}

/** @param {object} message */
function send(message) {
  process.stdout.write(JSON.stringify(message) + "\n");
}

for await (const line of createInterface({ input: process.stdin })) {
  const message = JSON.parse(line);
  if (message.type === "hello") {
    send({ type: "ready", version: 1 });
  } else if (message.type === "new_game") {
    state = message.seed;
  } else if (message.type === "turn") {
    send({ type: "move", id: message.id, move: choose(message) });
  } else if (message.type === "quit") {
    break;
  }
}

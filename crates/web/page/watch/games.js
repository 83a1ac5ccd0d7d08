// One page of a collection's games.

import { el } from "../dom.js";
import { aside, table } from "../widgets.js";
import { nameCell } from "./names.js";

/** @type {Record<string, string>} */
const FORFEITS = {
  resigned: "resigned",
  start: "could not start",
  crash: "crashed",
  time: "ran out of time",
  illegal: "broke a rule",
  memory: "ran out of memory",
};

/**
 * @param {ListedGame} listed
 * @param {Profile} game
 */
function resultText({ is_finished: isFinished, winner, margin, forfeit }, { sides }) {
  if (winner === null) return forfeit ? "Both failed" : isFinished ? "Draw" : "Unfinished";
  if (forfeit) return `${sides[winner]} wins: ${sides[1 - winner]} ${FORFEITS[forfeit] ?? forfeit}`;
  return margin ? `${sides[winner]} wins by ${margin}` : `${sides[winner]} wins`;
}

/**
 * @param {Listing} listing
 * @param {Profile} game
 * @param {(number: number) => string} link to a game's replay
 */
export function gamesTable({ games, players }, game, link) {
  if (games.length === 0) return aside("There are no such games.");
  const rows = games.map((listed) => [
    el("a", { href: link(listed.number) }, `Game ${listed.number}`),
    ...listed.players.map((player, side) =>
      nameCell(players[player], listed.winner === side ? "strong" : "span"),
    ),
    resultText(listed, game),
  ]);
  return table(["Replay", ...game.sides, "Result"], rows);
}

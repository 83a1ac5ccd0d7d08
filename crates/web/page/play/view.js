// Play: this tab's game, or the choices for a new one.

import { thisTab } from "../storage.js";
import { showLobby } from "./lobby.js";
import { showTable } from "./table.js";

/** @param {Context} context */
export function showPlay(context) {
  const key = `play.${context.game.name}`;
  const keep = (/** @type {OpenGame | null} */ game) => thisTab.set(key, game);
  let screen = new AbortController();

  /**
   * @param {OpenGame | null} game
   * @returns {unknown}
   */
  function open(game) {
    // First, since a table stores its game as it closes.
    screen.abort();
    keep(game);
    scrollTo(0, 0);
    screen = new AbortController();
    const inner = { ...context, signal: AbortSignal.any([context.signal, screen.signal]) };
    return game ? showTable(inner, game, { keep, leave: () => open(null) }) : showLobby(inner, open);
  }
  return open(thisTab.get(key));
}

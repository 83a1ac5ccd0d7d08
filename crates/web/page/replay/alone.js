// A replay that has the whole page to itself.

import { el } from "../dom.js";
import { themeButton } from "../theme.js";
import { ownPlace } from "./place.js";
import { showPlayer } from "./player.js";

/**
 * Gives the page its title and its header, and returns the rest of it.
 * @param {Profile} game
 * @param {string} subject
 */
export function startAlone({ name, title }, subject) {
  const root = el("main", { "data-game": name });
  document.title = [title, subject].filter(Boolean).join(": ");
  document.body.prepend(
    el("header", {}, el("h1", { class: "brand grow" }, `Tetrarch · ${title}`), themeButton()),
    root,
  );
  return root;
}

/**
 * @param {Replay} replay
 * @param {Child[]} [actions]
 */
export function showAlone(replay, actions) {
  const root = startAlone(replay.profile, replay.players.filter(Boolean).join(" against "));
  const { move, onMove } = ownPlace();
  showPlayer(replay, root, { actions, move, onMove });
}

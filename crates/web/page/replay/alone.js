// A replay that has the whole page to itself.

import { el } from "../dom.js";
import { themeButton } from "../theme.js";
import { ownPlace } from "./place.js";
import { showPlayer } from "./player.js";

/**
 * @param {Replay} replay
 * @param {Child[]} [actions]
 */
export function showAlone(replay, actions) {
  const { name, title } = replay.profile;
  const root = el("main", { "data-game": name });
  document.title = [title, replay.players.filter(Boolean).join(" against ")].filter(Boolean).join(": ");
  document.body.prepend(
    el("header", {}, el("h1", { class: "brand grow" }, `Tetrarch · ${title}`), themeButton()),
    root,
  );
  const { move, onMove } = ownPlace();
  showPlayer(replay, root, { actions, move, onMove });
}

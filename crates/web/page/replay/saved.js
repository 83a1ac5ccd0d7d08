// The entry of a saved replay, whose game stands at the end of its file.

import { el } from "../dom.js";
import { themeButton } from "../theme.js";
import { showPlayer } from "./player.js";

/** @type {Replay} */
const replay = JSON.parse(document.getElementById("replay")?.textContent ?? "");
const { name, title } = replay.profile;
const root = el("main", { "data-game": name });
document.title = [title, replay.players.filter(Boolean).join(" against ")].filter(Boolean).join(": ");
document.body.prepend(
  el("header", {}, el("h1", { class: "brand grow" }, `Tetrarch · ${title}`), themeButton()),
  root,
);
showPlayer(replay, root);

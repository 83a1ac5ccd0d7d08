// A library's games: listing them, opening one, and adding files.

import { call } from "../connection.js";
import { el } from "../dom.js";
import { Study } from "../study/study.js";
import { Tree } from "../study/tree.js";
import { encode, encodeBeside, inFile } from "../uploads.js";
import { button } from "../widgets.js";
import { counted } from "../words.js";

/**
 * A game as a study, at the position that was asked for.
 * @param {Profile} game
 * @param {LibraryGame} entry
 * @param {AbortSignal} signal
 */
export async function studyOf(game, { file, id, ply }, signal) {
  const record = await call("library.open", { game: game.name, file, id }, { signal });
  const tree = await Tree.load(game.name, record, signal);
  tree.data.current = tree.mainLine()[ply] ?? 0;
  const study = await Study.of(game.name, tree, signal);
  study.keep();
  return study;
}

/**
 * @param {Profile} game
 * @param {LibraryGame[]} entries
 * @param {(entry: LibraryGame) => unknown} onOpen
 */
export function gameList(game, entries, onOpen) {
  const items = entries.map((entry) => {
    const players = entry.players.map((name, side) => name || game.sides[side]).join(" – ");
    const facts = [entry.move, entry.result, entry.opening, entry.event, entry.date].filter(Boolean);
    const label = el(
      "span",
      {},
      el("strong", {}, players),
      el("small", { class: "soft" }, facts.join(" · ")),
    );
    return el(
      "li",
      {},
      button(label, () => onOpen(entry), { class: "opener" }),
    );
  });
  return el("ul", { class: "studies", "aria-label": "Latest games" }, items);
}

/**
 * What is wrong with the library's files, if anything.
 * @param {Exploration} found
 */
export function problemList({ errors, error_count: count, notes }) {
  const title = count > 0 ? `${counted(count, "error")} in the files` : "Notes on the files";
  const items = [...errors, ...notes].map((text) => el("li", {}, text));
  return (
    items.length > 0 &&
    el("details", {}, el("summary", {}, title), el("ul", { class: "rules problems" }, items))
  );
}

/**
 * @param {Profile} game
 * @param {File} file
 * @param {File[]} others WTHOR's files of names
 * @param {AbortSignal} signal
 */
export async function addFile(game, file, others, signal) {
  const upload = { name: file.name, bytes: await encode(file), beside: await encodeBeside(others) };
  await call("library.add", { game: game.name, ...upload }, { signal }).catch((error) => {
    throw inFile(file.name, error);
  });
}

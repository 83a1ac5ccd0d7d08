// What the record says of the game: its name, players, result and tags.

import { el, fill } from "../dom.js";
import { field, fold } from "../widgets.js";

const REASONS = new Map([
  ["resigned", " by resignation"],
  ["time", " on time"],
]);

/**
 * The players, each with any rating.
 * @param {About} about
 */
export function ratedPlayers({ players = ["", ""], ratings = ["", ""] }) {
  return players.map((name, side) => [name, ratings[side] && `(${ratings[side]})`].filter(Boolean).join(" "));
}

/**
 * How the game ended, if the main line is a game that did.
 * @param {import("./session.js").Session} session
 */
export function resultText({ tree, game }) {
  const last = tree.endOf(0);
  const { result } = tree.data.about;
  if (!result || last !== tree.data.end) return tree.nodes[last].ending;
  if (result.text) return result.text;
  if (result.winner === null) return "Draw";
  return `${game.sides[result.winner]} wins${REASONS.get(result.reason) ?? ""}`;
}

/** @param {import("./session.js").Session} session */
export function detailsPanel(session) {
  const name = el("input", { placeholder: "None", autocomplete: "off" });
  const facts = el("dl", { class: "details" });
  /** The study that the name belongs to, which a drop can replace while someone types. */
  let named = session.study;
  name.addEventListener("change", () => {
    const title = name.value.trim();
    if (named === session.study) session.edit("renaming", (tree) => (tree.data.about.title = title));
  });
  name.addEventListener("keydown", (event) => event.key === "Enter" && name.blur());

  session.listen(() => {
    const { about } = session.tree.data;
    const players = ratedPlayers(about);
    const known = [
      ...session.game.sides.map((side, index) => [side, players[index]]),
      ["Result", resultText(session)],
      ["Date", about.date],
      ["Event", about.event],
      ["Site", about.site],
      ["Round", about.round],
    ].filter(([, value]) => value);
    const rows = [...known, ...(about.tags ?? [])];
    fill(
      facts,
      rows.flatMap(([key, value]) => [el("dt", { title: key }, key), el("dd", {}, value)]),
    );
    if (document.activeElement !== name || named !== session.study) name.value = about.title ?? "";
    named = session.study;
  });
  return fold("Details", false, field("Name", name), facts);
}

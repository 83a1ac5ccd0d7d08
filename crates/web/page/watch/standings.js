// A tournament's standings, its cross-table, and its broken entries.

import { el } from "../dom.js";
import { aside, fold, table } from "../widgets.js";
import { signed } from "../words.js";
import { nameCell } from "./names.js";
import { errorBar } from "./results.js";

/** @param {Standing} line */
function estimate({ rating, rating_error: error }) {
  /** @type {Pair<number> | null} */
  const interval = rating === null || error === null ? null : [rating - error, rating + error];
  return { elo: rating, interval };
}

/** @param {Standing[]} lines */
function crossTable(lines) {
  const rows = lines.map((line, place) => {
    const against = new Map(line.against);
    const cells = lines.map((other) => (other === line ? "·" : (against.get(other.player) ?? "")));
    return [place + 1, nameCell(line.name), ...cells];
  });
  const grid = table(["#", "Name", ...lines.map((_, place) => String(place + 1))], rows);
  grid.classList.add("cross-table");
  return grid;
}

/**
 * @param {Standing[]} lines
 * @param {(line: Standing) => string} link to its own games
 */
export function standingsTable(lines, link) {
  const reach = Math.max(50, ...lines.flatMap((line) => estimate(line).interval ?? []).map(Math.abs));
  const hasByes = lines.some((line) => line.byes > 0);
  const rows = lines.map((line) => [
    line.rank ?? "staff",
    nameCell(line.name, "a", { href: link(line) }),
    el("strong", {}, line.points),
    line.wins,
    line.draws,
    line.losses,
    ...(hasByes ? [line.byes] : []),
    line.faults,
    line.rating === null ? "" : `${signed(line.rating, 0)} ± ${line.rating_error?.toFixed(0)}`,
    line.rating !== null && errorBar(estimate(line), reach),
  ]);
  const broken = lines
    .filter((line) => line.broken !== null)
    .map((line) => [nameCell(line.name), el("span", { class: "sentence" }, line.broken)]);
  const counts = ["Won", "Drawn", "Lost", ...(hasByes ? ["Byes"] : []), "Faults"];
  return [
    aside(
      "A win is one point, and a draw a half. ",
      hasByes && "Byes are the games that a player was given for sitting out a round, at one point each. ",
      "Ratings are in Elo, with their 95% intervals.",
    ),
    table(["Rank", "Name", "Points", ...counts, "Rating", "Error bar"], rows),
    lines.some((line) => line.against.length > 0) &&
      fold("Cross-table", false, aside("The points that each row took from each column."), crossTable(lines)),
    broken.length > 0 && fold("Broken entries", true, table(["Name", "What it did"], broken)),
  ];
}

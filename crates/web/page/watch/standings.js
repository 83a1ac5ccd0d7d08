// A tournament's standings, its knockout, its cross-table, and its broken entries.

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

/** @param {Listing} listing */
function knockoutTable({ knockout, players }) {
  const rows = knockout.map((tie) => [
    tie.round_of === 2 ? "Final" : `Last ${tie.round_of}`,
    nameCell(players[tie.players[tie.winner]]),
    nameCell(players[tie.players[1 - tie.winner]]),
    `${tie.points[tie.winner]} to ${tie.points[1 - tie.winner]}`,
  ]);
  return table(["Round", "Winner", "Loser", "Points"], rows);
}

/**
 * @param {Standing[]} lines
 * @param {Listing} listing
 * @param {(line: Standing) => string} link to its own games
 */
export function standingsTable(lines, listing, link) {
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
      `${listing.scoring} `,
      hasByes && "Byes are the games that a player was given for sitting out a round, each as a win. ",
      "Ratings are in Elo, with their 95% intervals.",
    ),
    table(["Rank", "Name", "Points", ...counts, "Rating", "Error bar"], rows),
    listing.knockout.length > 0 && fold("Knockout", true, knockoutTable(listing)),
    lines.some((line) => line.against.length > 0) &&
      fold("Cross-table", false, aside("The points that each row took from each column."), crossTable(lines)),
    broken.length > 0 && fold("Broken entries", true, table(["Name", "What it did"], broken)),
  ];
}

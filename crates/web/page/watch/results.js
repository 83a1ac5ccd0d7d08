// Results, each with its error bar.

import { el, svg } from "../dom.js";
import { aside, table } from "../widgets.js";
import { signed } from "../words.js";
import { nameCell } from "./names.js";

const WIDTH = 160;

/**
 * @param {{ elo: number | null, interval: Pair<number> | null }} estimate
 * @param {number} reach the Elo at either end
 */
export function errorBar({ elo, interval }, reach) {
  const x = (/** @type {number} */ value) => (WIDTH / 2) * (1 + (0.92 * value) / reach);
  return svg(
    "svg",
    { class: "error-bar", viewBox: `0 0 ${WIDTH} 20`, "aria-hidden": "true" },
    svg("path", { class: "axis", d: `M${WIDTH / 2} 0v20` }),
    interval && svg("path", { d: `M${x(interval[0])} 5v10m0-5H${x(interval[1])}m0-5v10` }),
    elo !== null && svg("circle", { cx: x(elo), cy: 10, r: 4 }),
  );
}

/** @param {Comparison} comparison */
function eloText({ score, elo, elo_interval: interval }) {
  if (elo === null) return score === 1 ? "won all" : "lost all";
  const range = interval
    ? `${signed(interval[0], 0)} to ${signed(interval[1], 0)}`
    : "too little to go on for a range";
  return el("span", {}, el("strong", {}, signed(elo, 0)), ` (${range})`);
}

/**
 * The verdict of `tetrarch match`, where the games are those of two players.
 * @param {Listing} listing
 */
function verdict({ meetings, players, subject }) {
  if (subject === null || meetings.length !== 1) return null;
  const [{ player, comparison }] = meetings;
  return el(
    "p",
    {},
    el("strong", {}, comparison.verdict),
    el("span", { class: "soft" }, ` A is ${players[subject]}, and B is ${players[player]}.`),
  );
}

/** @param {Listing} listing */
export function resultsTable(listing) {
  const { meetings, players, subject } = listing;
  if (meetings.length === 0) return [aside("No game between two players has been finished.")];
  const ends = meetings.flatMap(({ comparison }) => comparison.elo_interval ?? [comparison.elo ?? 0]);
  const reach = Math.max(50, ...ends.map(Math.abs));
  const rows = meetings.map(({ player, results: [lost, drawn, won], faults, comparison }) => [
    nameCell(players[player]),
    won,
    drawn,
    lost,
    faults,
    `${(100 * (comparison.score ?? 0)).toFixed(1)}%`,
    eloText(comparison),
    errorBar({ elo: comparison.elo, interval: comparison.elo_interval }, reach),
  ]);
  const whose =
    subject === null
      ? "Each player's results against all its opponents"
      : `The results of ${players[subject]}`;
  return [
    verdict(listing),
    aside(`${whose}. The range is the 95% interval.`),
    table(
      [
        subject === null ? "Player" : "Against",
        "Won",
        "Drawn",
        "Lost",
        "Faults",
        "Score",
        "Elo",
        "Error bar",
      ],
      rows,
    ),
  ];
}

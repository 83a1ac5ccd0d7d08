// Results, each with its error bar.

import { el, svg } from "../dom.js";
import { aside, table } from "../widgets.js";
import { signed } from "../words.js";

const WIDTH = 160;

/**
 * @param {Pick<Result, "elo" | "interval">} result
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

/** @param {Result} result */
function eloText({ elo, interval, results: [lost, drawn, won] }) {
  if (elo === null) return lost + drawn === 0 ? "won all" : won + drawn === 0 ? "lost all" : "too few games";
  const range = interval
    ? `${signed(interval[0], 0)} to ${signed(interval[1], 0)}`
    : "too few games for a range";
  return el("span", {}, el("strong", {}, signed(elo, 0)), ` (${range})`);
}

/** @param {Listing} listing */
export function resultsTable({ results, players, subject }) {
  if (results.length === 0) return [aside("No game between two players has been finished.")];
  const reach = Math.max(50, ...results.flatMap(({ elo, interval }) => interval ?? [elo ?? 0]).map(Math.abs));
  const rows = results.map((result) => {
    const [lost, drawn, won] = result.results;
    const score = `${((100 * (won + drawn / 2)) / (won + drawn + lost)).toFixed(1)}%`;
    return [
      players[result.player],
      won,
      drawn,
      lost,
      result.faults,
      score,
      eloText(result),
      errorBar(result, reach),
    ];
  });
  const whose =
    subject === null
      ? "Each player's results against all its opponents"
      : `The results of ${players[subject]}`;
  return [
    aside(`${whose}. The range is the 95% interval, from pairs of games with the sides swapped.`),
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

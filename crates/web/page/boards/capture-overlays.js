// What a team knows and intends, drawn over the maze.

import { svg } from "../dom.js";
import { caption, listOf, pointsOf } from "./shapes.js";

/** @typedef {import("./capture.js").Maze} Maze */
/** @typedef {(cell: number[]) => number[]} Locate where a cell is in the picture */

/**
 * @param {number[]} at
 * @param {number} side
 * @param {import("../dom.js").Attributes} attributes
 */
function tile([x, y], side, attributes) {
  return svg("rect", {
    x: x - side / 2,
    y: y - side / 2,
    width: side,
    height: side,
    rx: 0.15,
    ...attributes,
  });
}

/** @param {Maze} maze */
export function drawDeadEnds(maze) {
  const cells = maze.dead_ends.flatMap((row, y) =>
    row.flatMap((depth, x) => {
      if (depth <= 0) return [];
      return [
        tile([x, y], 1, { opacity: Math.min(0.75, 0.25 + 0.08 * depth) }),
        caption([x - 0.3, y - 0.28], depth, "depth"),
      ];
    }),
  );
  return svg("g", { class: "dead-ends" }, cells);
}

/**
 * Shades all that is out of sight.
 * @param {Maze} maze
 * @param {number[][]} eyes
 */
export function drawFog(maze, eyes) {
  const strips = maze.dead_ends.flatMap((row, y) =>
    row.map((_, x) => {
      const isSeen = eyes.some((eye) => Math.abs(eye[0] - x) + Math.abs(eye[1] - y) <= maze.sight);
      return isSeen ? "" : `M${x - 0.5} ${y - 0.5}h1v1h-1z`;
    }),
  );
  return svg("path", { class: "fog", d: strips.join("") });
}

/**
 * The likelier a cell, the larger and the stronger its patch.
 * @param {Notes | null | undefined} notes
 * @param {Locate} at
 */
export function drawBeliefs(notes, at) {
  const patches = listOf(notes?.beliefs).flatMap((spread, agent) => {
    const cells = pointsOf(spread).filter((cell) => cell[2] > 0);
    const highest = cells.reduce((most, cell) => Math.max(most, cell[2]), 0);
    return cells.map((cell) => {
      const share = Math.sqrt(cell[2] / highest);
      return tile(at(cell), 0.35 + 0.65 * share, { class: `side${agent % 2}`, opacity: 0.2 + 0.45 * share });
    });
  });
  return svg("g", { class: "beliefs" }, patches);
}

/**
 * @param {(Notes | null | undefined)[]} teams
 * @param {Locate} at
 */
export function drawDrawings(teams, at) {
  const marks = teams
    .flatMap((notes) => pointsOf(notes?.drawing))
    .map(([x, y, red = 1, green = 1, blue = 1]) => {
      return tile(at([x, y]), 0.8, {
        fill: `rgb(${[red, green, blue].map((part) => 255 * part).join(" ")})`,
      });
    });
  return svg("g", { class: "drawings" }, marks);
}

/**
 * @param {Notes | null | undefined} notes
 * @param {number} agent
 * @param {Locate} at
 */
export function drawPlans(notes, agent, at) {
  // Paths that share a corridor lie side by side.
  const shift = (agent - 1.5) * 0.1;
  const path = pointsOf(notes?.path).map((cell) => at(cell).map((part) => part + shift));
  const target = pointsOf([notes?.target])
    .map(at)
    .flatMap(([x, y]) => [
      svg("circle", { cx: x, cy: y, r: 0.42 }),
      caption([x + 0.5, y + 0.5], agent, "halo"),
    ]);
  return svg(
    "g",
    { class: `plan side${agent % 2}` },
    path.length > 0 && svg("polyline", { points: path.join(" ") }),
    target,
  );
}

/** @param {Notes | null | undefined} notes */
export function modeOf(notes) {
  return [notes?.mode, notes?.goal]
    .filter((word) => typeof word === "string")
    .join(": ")
    .slice(0, 60);
}

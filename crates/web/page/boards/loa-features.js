// What each of classic's six features measures, drawn over the board.

import { svg } from "../dom.js";
import { caption } from "./shapes.js";

/**
 * One side's. A point is a file and a rank.
 * @typedef {object} Sketch
 * @property {[Point, number][]} piece_square
 * @property {Pair<Point>} area
 * @property {Pair<Point>[]} mobility
 * @property {Pair<Point>[]} connectedness
 * @property {Point[]} quads
 * @property {Point} density
 */

/**
 * @param {unknown} sketches
 * @param {Set<string> | undefined} overlays the features by name, and `side0` and `side1`
 * @param {number} size
 */
export function drawFeatures(sketches, overlays, size) {
  /** @param {Point} point */
  const at = ([file, rank]) => [file, size - 1 - rank];
  /** @param {Pair<Point>} ends */
  const line = (ends) => svg("polyline", { points: ends.map(at).join(" ") });
  /**
   * @param {Pair<Point>} corners
   * @param {number} margin
   */
  const box = ([[left, bottom], [right, top]], margin) => {
    const [width, height] = [right - left + 2 * margin, top - bottom + 2 * margin];
    return svg("rect", { x: left - margin, y: at([0, top])[1] - margin, width, height, rx: 0.12 });
  };

  /**
   * @param {Sketch} sketch
   * @param {number} side
   */
  function draw(sketch, side) {
    const [cx, cy] = at(sketch.density);
    const shapes = {
      area: () => [box(sketch.area, 0.46 - 0.05 * side)],
      mobility: () =>
        sketch.mobility.flatMap((ends) => [
          line(ends),
          svg("circle", { cx: at(ends[1])[0], cy: at(ends[1])[1], r: 0.06 }),
        ]),
      quads: () =>
        sketch.quads.map(([file, rank]) =>
          box(
            [
              [file, rank],
              [file + 1, rank + 1],
            ],
            0,
          ),
        ),
      connectedness: () => sketch.connectedness.map(line),
      density: () => [
        svg("circle", { cx, cy, r: 0.2 + 0.1 * side }),
        svg("path", { d: `M${cx - 0.4} ${cy}h0.8M${cx} ${cy - 0.4}v0.8` }),
      ],
      piece_square: () =>
        sketch.piece_square.map(([[file, rank], value]) =>
          caption(at([file, rank - 0.28]), Math.round(value), "halo small"),
        ),
    };
    const chosen = Object.entries(shapes).filter(([name]) => overlays?.has(name));
    return chosen.map(([name, make]) => svg("g", { class: `feature ${name} side${side}` }, make()));
  }

  const both = /** @type {Sketch[] | undefined} */ (sketches) ?? [];
  return both.flatMap((sketch, side) => (overlays?.has(`side${side}`) ? draw(sketch, side) : []));
}

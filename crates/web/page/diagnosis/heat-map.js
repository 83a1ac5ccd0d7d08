// Where things happened, over many games.

import { el, svg } from "../dom.js";

/** The least opacity of a cell in which anything happened. */
const FAINTEST = 0.15;

/**
 * @param {boolean[][]} walls
 * @param {HeatMap["layers"][number]} layer
 */
function layerFigure(walls, { title, counts }) {
  const most = Math.max(...counts.map((row) => Math.max(...row)));
  const cells = counts.flatMap((row, y) =>
    row.map((count, x) => {
      const square = { x, y, width: 1, height: 1 };
      if (walls[y][x]) return svg("rect", { ...square, class: "heat-wall" });
      // By the square root, so that one cell in which an agent was stuck does not hide the rest.
      const opacity = FAINTEST + (1 - FAINTEST) * Math.sqrt(count / most);
      return count > 0 && svg("rect", { ...square, class: "heat", opacity }, svg("title", {}, count));
    }),
  );
  const [width, height] = [walls[0].length, walls.length];
  const border = svg("path", { class: "heat-border", d: `M${Math.floor(width / 2)} 0v${height}` });
  const caption = `${title}: ${most === 0 ? "nowhere" : `up to ${most.toLocaleString("en")} in a cell`}`;
  const picture = svg("svg", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": caption });
  cells.forEach((cell) => cell && picture.append(cell));
  picture.append(border);
  return el("figure", {}, picture, el("figcaption", {}, caption));
}

/** @param {HeatMap} map */
export function heatMapFigures({ walls, layers }) {
  return el(
    "div",
    { class: "heat-maps" },
    layers.map((layer) => layerFigure(walls, layer)),
  );
}

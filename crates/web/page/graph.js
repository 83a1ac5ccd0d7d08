// The course of a game. A press goes to that move.

import { el, fill, onPress, set, svg } from "./dom.js";
import { signed } from "./words.js";

const WIDTH = 1000;
const HEIGHT = 100;
/** A finger that has gone so far sideways is dragging the cursor, and not scrolling the page. */
const DRAG_PIXELS = 16;

/**
 * @param {Pair<string>} sides
 * @param {(ply: number) => unknown} onPick
 */
export function createGraph(sides, onPick) {
  const curves = svg("g");
  const cursor = svg("line", { class: "cursor", y2: HEIGHT });
  const axis = svg("line", { class: "axis", x2: WIDTH, y1: HEIGHT / 2, y2: HEIGHT / 2 });
  const viewport = { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, preserveAspectRatio: "none", role: "img" };
  const plot = svg("svg", viewport, axis, curves, cursor);
  const marks = el("div", { "aria-hidden": "true" });
  const labels = ["high", "low"].map((place) => el("span", { class: `label ${place}` }));
  const element = el("div", { class: "graph", hidden: true }, plot, marks, labels);
  let plies = 1;

  /** @type {number | undefined} Where a finger came down, until it begins to drag. */
  let touchedAt;

  /** @param {MouseEvent} event */
  function pick(event) {
    const { left, width } = element.getBoundingClientRect();
    const share = Math.min(1, Math.max(0, (event.clientX - left) / width));
    onPick(Math.round(share * plies));
  }

  /** @param {PointerEvent} event */
  function drag(event) {
    if (touchedAt !== undefined && Math.abs(event.clientX - touchedAt) >= DRAG_PIXELS) touchedAt = undefined;
    if (event.buttons & 1 && touchedAt === undefined) pick(event);
  }

  onPress(element, pick);
  set(element, {
    onpointerdown: (event) => (touchedAt = event.pointerType === "mouse" ? undefined : event.clientX),
    onpointermove: drag,
  });

  return {
    element,
    /**
     * @param {(number | undefined)[][]} series the first side's lead after each ply, where it is known
     * @param {{greatest?: number, unit: string, marked?: [ply: number, mark: string][]}} options
     */
    plot(series, { greatest = Infinity, unit, marked = [] }) {
      const known = series.flat().filter((lead) => lead !== undefined);
      element.hidden = known.length < 2;
      plies = Math.max(1, (series[0]?.length ?? 0) - 1);
      const top = Math.min(greatest, Math.ceil(known.reduce((most, it) => Math.max(most, Math.abs(it)), 1)));
      const y = (/** @type {number} */ lead) => HEIGHT * (0.5 - 0.42 * Math.max(-1, Math.min(1, lead / top)));
      const curve = (/** @type {(number | undefined)[]} */ leads, /** @type {number} */ index) => {
        const points = leads.flatMap((lead, ply) =>
          lead === undefined ? [] : `${(ply / plies) * WIDTH},${y(lead)}`,
        );
        const area = `0,${HEIGHT / 2} ${points.join(" ")} ${WIDTH},${HEIGHT / 2}`;
        return [
          series.length === 1 && svg("polygon", { points: area }),
          svg("polyline", { class: `curve${index}`, points: points.join(" ") }),
        ];
      };
      fill(curves, series.flatMap(curve));
      fill(
        marks,
        marked.map(([ply, mark]) => {
          const badge = el("span", { class: "badge" }, mark);
          Object.assign(badge.style, { left: `${(ply / plies) * 100}%`, top: `${y(series[0][ply] ?? 0)}%` });
          return badge;
        }),
      );
      labels.forEach((label, side) => (label.textContent = `${sides[side]} ${signed(top)} ${unit}`));
      plot.ariaLabel = `${sides[0]}'s lead over the game, which ends at ${signed(known.at(-1) ?? 0)} ${unit}`;
    },
    /** @param {number} ply */
    point(ply) {
      set(cursor, { x1: (ply / plies) * WIDTH, x2: (ply / plies) * WIDTH });
    },
  };
}

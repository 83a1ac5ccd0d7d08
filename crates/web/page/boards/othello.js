// Othello's board.

import { animate, fill, svg } from "../dom.js";
import { certaintyText, scoreText, squareNote } from "../words.js";
import { createGrid } from "./grid.js";
import { caption, expectedLine } from "./shapes.js";

const SHOWN_PLIES = 6;
const PLACING = [{ transform: "scale(1.35)", opacity: 0.3 }, {}];

/** @param {string} before */
function flipping(before) {
  const background = `var(--piece${before})`;
  const edgeOn = { transform: "scaleX(0.05)", offset: 0.5 };
  return [
    { background },
    { ...edgeOn, background },
    { ...edgeOn, background: `var(--piece${1 - Number(before)})` },
    {},
  ];
}

/** @type {Renderer} */
export const othello = {
  overlays: [["line", "Expected line", true]],
  counted: "discs",
  notate: (rows, mover) =>
    `${rows.join("").replace(/./g, (mark) => "XO"[Number(mark)] ?? "-")} ${"XO"[mover]}`,

  create(layout, game, onMove) {
    /** @type {string[]} */
    let playable = [];
    const grid = createGrid(layout, game, ({ name }) => playable.includes(name) && onMove(name));

    /** @param {Showing<GridFrame>} showing */
    function show(showing) {
      const { frame, ranking = [], hint } = showing;
      playable = showing.legal ?? [];
      grid.paint(showing, ({ name, content, piece }, before) => {
        if (showing.animate && content !== before && content !== ".") {
          animate(piece, before === "." ? PLACING : flipping(before), before === "." ? 140 : 340);
        }
        const ranked = ranking.find((move) => move.line[0] === name);
        const [isLegal, isLast] = [playable.includes(name), frame.last === name];
        const isBest = ranked && ranked.score === ranking[0].score;
        return {
          kinds: [isLegal && "legal playable", isLast && "last", isBest && "best", hint === name && "hint"],
          note: ranked ? squareNote(ranked) : "",
          says: [
            isLegal && "legal move",
            isLast && "last move",
            ranked && `score ${scoreText(ranked.score)}, ${certaintyText(ranked)}`,
          ],
        };
      });
      const expected = expectedLine(showing)
        .slice(0, SHOWN_PLIES)
        .flatMap((name, ply) => {
          const [at, side] = [grid.centre(name), (frame.mover + ply) % 2];
          const disc = at && svg("circle", { class: `expected side${side}`, cx: at[0], cy: at[1], r: 0.22 });
          return at ? [disc, caption(at, ply + 1, `order side${side}`)] : [];
        });
      fill(grid.overlay, expected);
    }
    return { element: grid.element, show };
  },
};

// The board of Lines of Action. A piece is moved by two presses, or by dragging with a mouse.

import { animate, fill, set } from "../dom.js";
import { certaintyText, scoreText, squareNote } from "../words.js";
import { createGrid } from "./grid.js";
import { drawFeatures } from "./loa-features.js";
import { arrow, caption, expectedLine } from "./shapes.js";

const SHOWN_PLIES = 4;

/** @param {string | null | undefined} move */
function ends(move) {
  return move?.split(/[-x]/) ?? [];
}

/** @type {Renderer} */
export const loa = {
  overlays: [["line", "Expected line", true]],
  counted: "pieces",
  notate(rows, mover) {
    const rank = (/** @type {string} */ row) =>
      row.replace(/\.+|./g, (run) => "bw"[Number(run)] ?? run.length);
    return `${rows.map(rank).join("/")} ${"bw"[mover]}`;
  },

  create(layout, game, onMove) {
    /** @type {Showing<GridFrame>} */
    let shown;
    /** @type {string | undefined} */
    let selected;
    let wasDragged = false;

    /** @param {string | undefined} name */
    const moveTo = (name) => shown.legal?.find((move) => String(ends(move)) === `${selected},${name}`);
    /** @param {string} name */
    const canMove = (name) => Boolean(shown.legal?.some((move) => ends(move)[0] === name));

    const grid = createGrid(layout, game, ({ name }) => {
      const move = moveTo(name);
      selected = !move && name !== selected && canMove(name) ? name : undefined;
      wasDragged = false;
      draw(false);
      if (move) onMove(move);
    });

    /** @param {PointerEvent} event */
    function drag(event) {
      const square = selected === undefined ? undefined : grid.find(selected);
      // A finger that moves is scrolling the page.
      if (!square || event.pointerType !== "mouse") return;
      const { left, top, width } = square.node.getBoundingClientRect();
      const [x, y] = [event.clientX - left - width / 2, event.clientY - top - width / 2];
      const isHeld = event.type === "pointermove" && event.buttons === 1 && Math.hypot(x, y) > width / 2;
      Object.assign(
        square.piece.style,
        isHeld ? { translate: `${x}px ${y}px`, zIndex: 3 } : { translate: "", zIndex: "" },
      );
      const under = document.elementFromPoint(event.clientX, event.clientY);
      const move = event.type === "pointerup" && moveTo(under?.getAttribute("data-square") ?? undefined);
      if (move) {
        [selected, wasDragged] = [undefined, true];
        onMove(move);
      }
    }
    set(grid.element, { onpointermove: drag, onpointerup: drag, onpointerleave: drag });

    /**
     * @param {string | undefined} move
     * @param {string} kind
     * @param {number} [order]
     */
    function pointer(move, kind, order) {
      const [from, to] = ends(move).map(grid.centre);
      if (!from || !to) return [];
      const middle = [0, 1].map((axis) => (from[axis] + to[axis]) / 2);
      return [arrow(from, to, kind), order !== undefined && caption(middle, order, "halo")];
    }

    /** @param {boolean} isNewMove */
    function draw(isNewMove) {
      const { frame, ranking = [], hint, sketch, overlays } = shown;
      const last = ends(frame.last);
      grid.paint(shown, ({ name }) => {
        const [move, isMovable] = [moveTo(name), canMove(name)];
        const isScored = (/** @type {Ranked} */ { line }) =>
          selected ? line[0] === move : ends(line[0])[0] === name;
        const ranked = ranking.find(isScored);
        return {
          kinds: [
            move && "legal",
            (move || isMovable) && "playable",
            isMovable && "movable",
            name === selected && "selected",
            last.includes(name) && "last",
            ranked && ranked.score === ranking[0].score && "best",
          ],
          note: ranked ? squareNote(ranked) : "",
          says: [
            name === selected ? "selected" : isMovable && "can move",
            move && "legal move",
            last[1] === name && "last move",
            ranked && `score ${scoreText(ranked.score)}, ${certaintyText(ranked)}`,
          ],
        };
      });
      const line = expectedLine(shown).slice(0, SHOWN_PLIES);
      fill(
        grid.overlay,
        drawFeatures(sketch, overlays, frame.rows.length),
        line.flatMap((move, ply) => pointer(move, `side${(frame.mover + ply) % 2}`, ply + 1)),
        pointer(hint ?? ranking[0]?.line[0], "hint"),
      );
      const [from, to] = last.map(grid.find);
      if (isNewMove && from && to && !wasDragged) {
        const [x, y] = [to.node.offsetLeft - from.node.offsetLeft, to.node.offsetTop - from.node.offsetTop];
        animate(to.piece, [{ translate: `${-x}px ${-y}px`, zIndex: 3 }, { zIndex: 3 }], 220);
      }
    }

    return {
      element: grid.element,
      show(showing) {
        const hasChanged = String(showing.frame.rows) !== String(shown?.frame.rows);
        shown = showing;
        if (hasChanged || !showing.legal) selected = undefined;
        draw(hasChanged && Boolean(showing.animate));
        wasDragged &&= !hasChanged;
      },
    };
  },
};

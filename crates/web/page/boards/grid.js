// A board of lettered squares, for mouse, touch, keyboard and screen reader.

import { el, fill, onPress, set, svg } from "../dom.js";

/** @type {Record<string, Point>} */
const CURSOR_KEYS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

/**
 * @typedef {object} Square
 * @property {string} name
 * @property {number} row
 * @property {number} column
 * @property {HTMLElement} node
 * @property {HTMLElement} piece
 * @property {HTMLElement} note
 * @property {string} content `0`, `1` or `.`
 */

/** @typedef {{kinds?: (string | false | undefined)[], note?: string, says?: (string | false | undefined)[]}} Look */

/**
 * @param {GridLayout} layout
 * @param {Profile} game
 * @param {(square: Square) => void} onPick
 */
export function createGrid({ ranks }, game, onPick) {
  const grid = el("div", { class: "squares", role: "grid", "aria-label": `${game.title} board` });
  const overlay = svg("svg", { class: "overlay", "aria-hidden": "true" });
  const element = el("div", { class: `board grid ${game.name}` }, grid, overlay);
  /** @type {Square[][]} */
  let rows = [];
  /** @type {Showing["onSquare"]} */
  let edit;

  /** @param {Square} square */
  const press = (square) => (edit ? edit(square.row, square.column) : onPick(square));

  /**
   * @param {KeyboardEvent} event
   * @param {Square} square
   */
  function onKey(event, square) {
    const step = CURSOR_KEYS[event.key];
    const next = step && rows[square.row + step[0]]?.[square.column + step[1]];
    if (next) {
      [square.node.tabIndex, next.node.tabIndex] = [-1, 0];
      next.node.focus();
    }
    const isPress = event.key === "Enter" || event.key === " ";
    if (isPress) press(square);
    if (isPress || step) event.preventDefault();
  }

  /**
   * @param {number} row
   * @param {number} column
   * @returns {Square}
   */
  function createSquare(row, column) {
    const file = String.fromCharCode(97 + column);
    const [piece, note] = [el("span", { class: "piece" }), el("span", { class: "note" })];
    const node = el("div", { role: "gridcell", tabindex: row + column ? -1 : 0 }, piece, note);
    const square = { name: file + ranks[row], row, column, node, piece, note, content: "." };
    set(node, {
      "data-square": square.name,
      "data-file": row === ranks.length - 1 && file,
      "data-rank": column === 0 && ranks[row],
      // The arrow keys go through the game, unless the person has tabbed into the board.
      onmousedown: (event) => event.preventDefault(),
      onkeydown: (event) => onKey(event, square),
    });
    onPress(node, () => press(square));
    return square;
  }

  /** @param {number} width */
  function build(width) {
    rows = ranks.map((_, row) => Array.from({ length: width }, (_, column) => createSquare(row, column)));
    fill(
      grid,
      rows.map((squares) =>
        el(
          "div",
          { role: "row" },
          squares.map((it) => it.node),
        ),
      ),
    );
    element.style.setProperty("--columns", String(width));
    element.style.setProperty("--rows", String(ranks.length));
    set(overlay, { viewBox: `-0.5 -0.5 ${width} ${ranks.length}` });
  }

  /** @param {string} name */
  const find = (name) => rows.flat().find((square) => square.name === name);

  return {
    element,
    overlay,
    find,
    /**
     * @param {string} name
     * @returns {Point | undefined}
     */
    centre(name) {
      const square = find(name);
      return square && [square.column, square.row];
    },
    /**
     * @param {Showing<GridFrame>} showing
     * @param {(square: Square, before: string) => Look} look
     */
    paint({ frame, onSquare }, look) {
      if (rows.length === 0) build(frame.rows[0].length);
      edit = onSquare;
      for (const square of rows.flat()) {
        const before = square.content;
        square.content = frame.rows[square.row][square.column];
        const { kinds = [], note = "", says = [] } = look(square, before);
        const isEmpty = square.content === ".";
        square.piece.className = isEmpty ? "piece" : `piece side${square.content}`;
        square.note.textContent = note;
        square.node.className = [...kinds, edit && "playable"].filter(Boolean).join(" ");
        const content = isEmpty ? "empty" : game.sides[Number(square.content)];
        square.node.ariaLabel = [square.name, content, ...says].filter(Boolean).join(", ");
      }
    },
  };
}

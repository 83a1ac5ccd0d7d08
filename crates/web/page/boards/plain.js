// The board of a game that has none of its own: its pieces or its picture, and a button for each legal move.

import { el, fill } from "../dom.js";
import { button } from "../widgets.js";
import { createGrid } from "./grid.js";

/** @type {Renderer} */
export const plain = {
  overlays: [],
  counted: "",

  create(layout, game, onMove) {
    const grid = layout.ranks && createGrid(layout, game, () => {});
    const [text, moves] = [el("pre"), el("div", { class: "row" })];
    return {
      element: el("div", { class: "stack" }, grid ? grid.element : text, moves),
      show(showing) {
        if (grid) grid.paint(showing, () => ({}));
        else text.textContent = showing.frame.lines?.join("\n") ?? JSON.stringify(showing.frame);
        const kind = (/** @type {string} */ name) => ({ class: name === showing.hint && "primary" });
        fill(
          moves,
          showing.legal?.map((name) => button(name, () => onMove(name), kind(name))),
        );
      },
    };
  },
};

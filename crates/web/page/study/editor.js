// Setting up a position by hand. The server says whether it is one.

import { rendererOf } from "../boards/index.js";
import { el } from "../dom.js";
import { dismissNotices } from "../notices.js";
import { button, field, row, select } from "../widgets.js";
import { Study } from "./study.js";
import { Tree } from "./tree.js";

/** @param {import("./session.js").Session} session */
export function createEditor(session) {
  const { game, signal } = session;
  const { notate } = rendererOf(game);
  if (!notate) return undefined;
  /** @type {Pair<string>[]} */
  const sides = [
    ["0", game.sides[0]],
    ["1", game.sides[1]],
  ];
  const brush = select([...sides, [".", "Nothing"]], "0");
  const mover = select(sides, "0", () => redraw());
  /** @type {string[]} */
  let rows = [];

  function redraw() {
    const counts = ["0", "1"].map((side) => rows.join("").split(side).length - 1);
    session.isQuiet = true;
    Object.assign(session.layers, {
      frame: { rows, counts, mover: Number(mover.value), last: null },
      legal: [],
      onSquare,
    });
    session.changed();
  }

  /**
   * @param {number} row
   * @param {number} column
   */
  function onSquare(row, column) {
    const mark = rows[row][column] === brush.value ? "." : brush.value;
    rows = rows.with(row, rows[row].slice(0, column) + mark + rows[row].slice(column + 1));
    redraw();
  }

  const opener = button("Set up a position", () => {
    ({ rows } = session.tree.node.frame);
    mover.value = String(session.tree.node.frame.mover);
    session.onPlay = undefined;
    redraw();
  });
  const clear = () => {
    rows = rows.map((row) => ".".repeat(row.length));
    redraw();
  };
  const finish = async () => {
    const line = { rules: session.tree.data.rules, start: notate(rows, Number(mover.value)), moves: [] };
    const study = await Study.of(game.name, await Tree.ofLine(game.name, line, signal), signal);
    study.keep();
    session.open(study);
    dismissNotices();
  };
  const element = el(
    "div",
    { class: "callout stack" },
    field("A press puts", brush),
    field("To move", mover),
    row(
      button("Use this position", finish, { class: "primary" }),
      button("Clear", clear),
      button("Cancel", () => session.show()),
    ),
  );
  session.listen(() => {
    element.hidden = !session.isSettingUp;
    opener.hidden = session.isSettingUp;
  });
  return { element, opener };
}

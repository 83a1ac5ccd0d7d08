// The two sides, with their players, counts and clocks.

import { rendererOf } from "./boards/index.js";
import { el } from "./dom.js";

/** @param {number} side */
export function sideMark(side) {
  return el("span", { class: `mark side${side}`, "aria-hidden": "true" });
}

/**
 * @param {Profile} game
 * @param {string[]} players
 */
export function createScoreboard(game, players) {
  const { counted } = rendererOf(game);
  const sides = game.sides.map((name, side) => {
    const count = el("strong");
    const clock = el("span", { class: "clock", role: "timer", hidden: true });
    const player = el("span", { class: "soft", title: players[side] }, players[side]);
    const who = el("span", { class: "who" }, el("strong", {}, name), player);
    const tally = el("span", { class: "count" }, count, el("span", { class: "soft" }, counted));
    return { count, clock, element: el("div", { class: "seat" }, sideMark(side), who, clock, tally) };
  });
  const opening = el("p", { class: "soft", hidden: true });
  return {
    /** The name of the opening, for a view to put where it has room. */
    opening,
    element: el(
      "div",
      { class: "scoreboard" },
      sides.map((side) => side.element),
    ),
    clocks: sides.map((side) => side.clock),
    /** @param {Frame & {legal?: string[]}} frame */
    show({ counts, mover, legal, opening: name }) {
      opening.hidden = !name;
      opening.textContent = `Opening: ${name}`;
      sides.forEach(({ count, element }, side) => {
        count.textContent = String(counts?.[side] ?? "");
        element.classList.toggle("to-move", mover === side && Boolean(legal?.length));
      });
    },
  };
}

// The choice of a library's games, which Library and Study's explorer share.

import { el } from "../dom.js";
import { thisTab } from "../storage.js";
import { field, select } from "../widgets.js";

/**
 * @param {Profile} game
 * @param {() => unknown} onChange
 */
export function createFilter(game, onChange) {
  const key = `library-filter.${game.name}`;
  /** @type {Partial<LibraryFilter>} */
  const kept = thisTab.get(key) ?? {};

  /**
   * @param {string | undefined} value
   * @param {string} placeholder
   */
  function input(value, placeholder) {
    const control = el("input", { value, placeholder, autocomplete: "off", onchange: changed });
    control.addEventListener("keydown", (event) => event.key === "Enter" && control.blur());
    return control;
  }

  /** @returns {LibraryFilter} */
  function read() {
    const chosen = side.value === "" ? null : Number(side.value);
    return { player: player.value, side: chosen, event: event.value, years: years.value };
  }

  function changed() {
    side.disabled = !player.value.trim();
    thisTab.set(key, read());
    return onChange();
  }

  /** @type {Pair<string>[]} */
  const sides = game.sides.map((name, index) => [String(index), name]);
  const player = input(kept.player, "Anyone");
  const side = select([["", "Either"], ...sides], String(kept.side ?? ""), changed);
  const event = input(kept.event, "Any");
  const years = input(kept.years, "Such as 2015-2021");
  side.disabled = !player.value.trim();
  const fields = [
    field("Player", player),
    field("Colour", side),
    field("Event", event),
    field("Years", years),
  ];
  const isSet = () => [player, event, years].some((control) => control.value.trim());
  return { element: el("div", { class: "stack" }, fields), read, isSet };
}

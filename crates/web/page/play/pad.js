// Keys and buttons for the games in which the person steers.

import { el, onKeys } from "../dom.js";
import { button, icon } from "../widgets.js";

/** @type {Record<string, Parameters<typeof icon>[0]>} */
const ARROWS = { up: "up", down: "down", left: "back", right: "forward" };

/**
 * @param {Steer[]} steering
 * @param {(action: string) => unknown} onAction
 * @param {AbortSignal} signal
 */
export function createPad(steering, onAction, signal) {
  const keys = steering.flatMap(({ keys, action }) => keys.map((key) => [key, () => onAction(action)]));
  onKeys(Object.fromEntries(keys), signal);
  const buttons = steering.map(({ action, label, keys, place }) => {
    const title = `${label} (${keys.join(" or ").replace(/^ /, "Space")})`;
    const content = ARROWS[place] ? icon(ARROWS[place]) : label;
    return button(content, () => onAction(action), { class: place, "aria-label": label, title });
  });
  return el("div", { class: "pad", role: "group", "aria-label": "Steering" }, buttons);
}

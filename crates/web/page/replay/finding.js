// The finding that a replay was opened from.

import { el } from "../dom.js";

/** @param {URLSearchParams} params those of the replay's address */
export function findingNote(params) {
  return params.has("finding") && el("p", { class: "advice" }, params.get("finding"));
}

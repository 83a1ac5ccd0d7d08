// Players' names in tables.

import { el } from "../dom.js";

/** A longer name may be broken anywhere, to leave room for the numbers beside it. */
const MAX_UNBROKEN = 16;

/**
 * @param {string} name
 * @param {"span" | "strong" | "a"} tag
 * @param {import("../dom.js").Attributes} attributes
 */
export function nameCell(name, tag = "span", attributes = {}) {
  const isLong = name.length > MAX_UNBROKEN;
  return el(tag, { class: isLong && "long-name", title: isLong && name, ...attributes }, name);
}

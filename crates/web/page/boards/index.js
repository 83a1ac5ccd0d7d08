// The one place that knows the games by name.

import { capture } from "./capture.js";
import { fruit } from "./fruit.js";
import { loa } from "./loa.js";
import { othello } from "./othello.js";
import { plain } from "./plain.js";

const RENDERERS = new Map(Object.entries({ othello, loa, capture, fruit }));

/** @param {Profile} game */
export function rendererOf(game) {
  return RENDERERS.get(game.name) ?? plain;
}

// The sets of positions that this tab has been given to practise, one of each kind.

import { Refusal } from "../connection.js";
import { route } from "../routes.js";
import { thisTab } from "../storage.js";

/**
 * @param {Profile} game
 * @param {PuzzleKind} kind
 * @returns {PracticeSet | null}
 */
export function practiceSet(game, kind) {
  return thisTab.get(`practice.${game.name}.${kind}`);
}

/**
 * @param {Profile} game
 * @param {PracticeSet} set
 */
export function keepPracticeSet(game, set) {
  if (!thisTab.set(`practice.${game.name}.${set.kind}`, set))
    throw new Refusal("the browser's storage is full");
}

/**
 * @param {Profile} game
 * @param {PracticeSet} set
 */
export function startPractice(game, set) {
  keepPracticeSet(game, set);
  location.hash = route(game.name, "practice", { from: set.kind });
}

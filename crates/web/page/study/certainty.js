// What stands behind the scores of a reviewed move.

import { certaintyText } from "../words.js";

const WEAKEST_FIRST = ["heuristic", "selective", "proved", "exact"];

/** @param {Reviewed} step */
export function bestCertainty(step) {
  return certaintyText({ certainty: step.best_certainty, confidence: step.best_confidence });
}

/**
 * A loss is as sure as the less sure of its two scores.
 * @param {Reviewed} step
 */
export function lossCertainty(step) {
  const rank = (/** @type {Certainty} */ certainty = "heuristic") => WEAKEST_FIRST.indexOf(certainty);
  const isPlayedWeaker =
    step.certainty === step.best_certainty
      ? Number(step.confidence) < Number(step.best_confidence)
      : rank(step.certainty) < rank(step.best_certainty);
  return isPlayedWeaker ? certaintyText(step) : bestCertainty(step);
}

/**
 * Where the scores of a game stop being estimates.
 * @param {(Reviewed & {ply: number})[]} steps
 */
export function courseCertainty(steps) {
  const isEstimate = steps.map(({ certainty }) => certainty !== "exact" && certainty !== "proved");
  const first = steps[isEstimate.lastIndexOf(true) + 1];
  if (!first) return "The scores may be estimates.";
  return `From move ${first.ply} the result of perfect play is certain. Earlier scores may be estimates.`;
}

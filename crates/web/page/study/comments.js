// A move's marks and comments as text. A review's are labelled, just as `analyze` labels its own.

import { certaintyText, scoreText } from "../words.js";
import { bestCertainty } from "./certainty.js";

const REVIEW = /\s*\[Review: [^\]]*\]/g;
/** By their numbers in PGN, from 1. */
const GLYPHS = ["!", "?", "!!", "??", "!?", "?!"];

/**
 * The record's own marks, or else the review's.
 * @param {StudyNode} node
 */
export function marksText({ marks = [], review }) {
  return marks.map((mark) => GLYPHS[mark - 1] ?? ` $${mark}`).join("") || (review?.mark ?? "");
}

/**
 * Its comment, and what the review found if it is a mistake.
 * @param {Pick<StudyNode, "move" | "comment" | "review">} node
 */
export function fullComment({ move, comment = "", review }) {
  if (!review?.mark) return comment;
  const played = `${move}${review.mark} scores ${scoreText(review.score)} (${certaintyText(review)})`;
  const best = `${review.better[0]} scores ${scoreText(review.best_score)} (${bestCertainty(review)})`;
  return [comment, `[Review: ${played}; ${best}]`].filter(Boolean).join(" ");
}

/**
 * Removes what an earlier review wrote into a node's comment.
 * @param {StudyNode} node
 */
export function removeReviewComment(node) {
  node.comment = node.comment?.replace(REVIEW, "").trim() || undefined;
}

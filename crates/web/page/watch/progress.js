// How far a match or a tournament has got.

import { capital, counted } from "../words.js";

/** A match under a test has a limit of games that it is not meant to reach. */
const MAX_SHOWN_LIMIT = 100_000;

/**
 * The games to expect, if that is known.
 * @param {RunProgress} progress
 */
export function goalOf({ planned, is_at_most: isAtMost }) {
  return planned !== null && isAtMost && planned > MAX_SHOWN_LIMIT ? null : planned;
}

/**
 * Such as `Running: 40 of 200 games`.
 * @param {RunProgress} progress
 */
export function progressText(progress) {
  const { done, state, is_at_most: isAtMost } = progress;
  const goal = goalOf(progress);
  if (goal === null || (state === "finished" && done < goal))
    return `${capital(state)}: ${counted(done, "game")}`;
  const limit = isAtMost ? "at most " : "";
  return `${capital(state)}: ${done.toLocaleString("en")} of ${limit}${counted(goal, "game")}`;
}

// Numbers and names as people read them.

/** A score beyond this is a forced win, less a hundredth for each ply to it. */
const DECISIVE = 9990;
const WIN = 10000;

/** @param {number} value */
export function signed(value, digits = 2) {
  const size = Number(Math.abs(value).toFixed(digits));
  return size === 0 ? "0" : `${value < 0 ? "−" : "+"}${size}`;
}

/** @param {number} score */
export function scoreText(score, isBrief = false) {
  if (Math.abs(score) <= DECISIVE) return signed(score, isBrief ? 1 : 2);
  const plies = Math.round((WIN - Math.abs(score)) * 100);
  if (isBrief) return `${score > 0 ? "W" : "L"}${plies || ""}`;
  return `${score > 0 ? "win" : "loss"}${plies ? ` in ${plies}` : ""}`;
}

/**
 * What stands behind a score, such as `selective 73%`. One for which nothing is claimed is heuristic.
 * @param {{exact?: unknown, certainty?: unknown, confidence?: unknown}} claim
 */
export function certaintyText({ exact, certainty, confidence }) {
  if (certainty === "selective" && typeof confidence === "number") return `selective ${confidence}%`;
  if (certainty === "exact" || certainty === "proved") return certainty;
  return certainty === undefined && exact === true ? "exact" : "heuristic";
}

/**
 * A move's score for its square, with a tick if it is certain.
 * @param {Ranked} move
 */
export function squareNote({ score, certainty }) {
  return `${scoreText(score, true)}${certainty === "exact" || certainty === "proved" ? "✓" : ""}`;
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {string} text */
export function capital(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** @param {string} spec */
export function playerLabel(spec) {
  const level = /^best:level=(\d+)$/.exec(spec);
  if (level) return `Level ${level[1]}`;
  return spec === "best" ? "best, at full strength" : spec;
}

/**
 * A game's players, for a list to choose from.
 * @param {Context["game"]} game
 * @returns {Pair<string>[]}
 */
export function playerOptions(game) {
  return [...new Set([...game.bots, ...game.players])].map((spec) => [spec, playerLabel(spec)]);
}

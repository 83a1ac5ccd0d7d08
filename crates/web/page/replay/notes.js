// What the players said of one turn, and what best would have played.

import { el } from "../dom.js";
import { sideMark } from "../scoreboard.js";
import { certaintyText, scoreText } from "../words.js";

/** These are lists of cells, which the board shows. */
const DRAWN = ["beliefs", "drawing", "path", "route"];
/** These are said beside the score. */
const CLAIMS = ["exact", "certainty", "confidence"];
const MAX_LENGTH = 500;

/**
 * @param {string} key
 * @param {unknown} value
 * @param {Profile} game
 */
function noteText(key, value, game) {
  if (key === "score" && typeof value === "number" && game.study) return scoreText(value);
  if (typeof value === "number") return value.toLocaleString("en", { maximumFractionDigits: 4 });
  if (typeof value !== "object") return value === true ? "yes" : String(value);
  const entries = Object.entries(Object(value));
  if (key === "strategy")
    return entries
      .map(([step, chance]) => `${step} ${Math.round(100 * Number(JSON.stringify(chance)))}%`)
      .join(", ");
  const isFlat = Array.isArray(value) && value.every((item) => typeof item !== "object");
  return isFlat ? value.join(key === "target" ? ", " : " ") : JSON.stringify(value);
}

/**
 * @param {Notes | null} notes
 * @param {Profile} game
 */
function notesList(notes, game) {
  const hidden = notes?.score != null && notes.certainty ? [...DRAWN, ...CLAIMS] : DRAWN;
  const said = Object.entries(notes ?? {}).filter(
    ([key, value]) => value != null && value !== false && !hidden.includes(key),
  );
  const certainty = `, ${certaintyText(notes ?? {})}`;
  return el(
    "dl",
    {},
    said.flatMap(([key, value]) => [
      el("dt", {}, key),
      el("dd", {}, noteText(key, value, game).slice(0, MAX_LENGTH), key === "score" && certainty),
    ]),
  );
}

/** @param {string} log */
export function logText(log) {
  return el("pre", { class: "log", tabindex: 0 }, log.trimEnd());
}

/** @param {ReplayedMove} move */
export function isBestsToo({ name, best }) {
  return best?.name.toLowerCase() === name.toLowerCase();
}

/**
 * The player's move and notes, and apart from them best's.
 * @param {ReplayedMove} move
 * @param {Profile} game
 */
export function describeMove(move, game) {
  const { seat, name, notes, best, log, failed } = move;
  const mover = game.sides[seat % 2] + (game.has_teams ? ` ${seat}` : "");
  const played = el(
    "p",
    {},
    sideMark(seat % 2),
    ` ${mover}: `,
    el("strong", {}, failed ? "fails here" : name),
  );
  const own = el("div", { class: "said" }, played, notesList(notes, game), log && logText(log));
  if (!best) return [own];
  const verb = isBestsToo(move) ? "would also play" : "would play";
  const advised = el("p", {}, `best ${verb} `, el("strong", {}, best.name));
  return [own, el("div", { class: "said by-best" }, advised, notesList(best.notes, game))];
}

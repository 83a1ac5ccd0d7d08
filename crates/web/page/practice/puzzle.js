// One puzzle on the board, until the person goes on.

import { rendererOf } from "../boards/index.js";
import { call } from "../connection.js";
import { el, fill } from "../dom.js";
import { studyRoute } from "../routes.js";
import { createScoreboard } from "../scoreboard.js";
import { aside, button, row } from "../widgets.js";

/** An instant reply would hide what the person's own move did. */
const REPLY_MILLISECONDS = 450;
const MAX_DIFFICULTY = 5;

/**
 * @param {Profile} game
 * @param {Puzzle} puzzle
 * @param {{stage: HTMLElement, panel: HTMLElement, onRecord: (counts: ProgressCounts) => unknown}} host
 * @param {AbortSignal} signal
 * @returns {Promise<{isMissed: boolean, isSolved: boolean}>}
 */
export async function showPuzzle(game, puzzle, { stage, panel, onRecord }, signal) {
  /** @type {(name: string, more: object) => Promise<any>} */
  const ask = (name, more) => call(name, { game: game.name, ...more }, { signal });
  /** @type {string[]} */
  const moves = [];
  const attempt = { isMissed: false, isSolved: false };
  let isBusy = false;

  /**
   * The position now, and after each of some more moves.
   * @param {string[]} more
   * @returns {Promise<{layout: GridLayout, places: Place[]}>}
   */
  function walk(more) {
    const line = [...puzzle.moves, ...moves];
    return ask("study.walk", {
      rules: puzzle.rules,
      start: puzzle.start,
      moves: [...line, ...more],
      from: line.length,
    });
  }

  /**
   * @param {GridFrame} frame
   * @param {{isOpen: boolean, animate: boolean}} how
   */
  function draw(frame, { isOpen, animate }) {
    board.show({ frame, legal: isOpen ? frame.legal : [], animate });
    scoreboard.show(frame);
  }

  /** Only the first miss counts, or else the solution. */
  async function record(/** @type {boolean} */ solved) {
    if (attempt.isMissed) return;
    attempt.isMissed = !solved;
    onRecord(await ask("practice.record", { puzzle, solved }));
  }

  /** @param {string | undefined} move with none, the right one is played */
  async function judge(move) {
    word.textContent = "Checking…";
    word.className = "callout";
    /** @type {Verdict} */
    const verdict = await ask("practice.judge", { puzzle, moves, move });
    if (!verdict.is_right || !move) await record(false);
    if (!verdict.is_right) {
      word.textContent = `${verdict.text} Try again.`;
      word.classList.add("wrong");
      return;
    }
    const places = (await walk(verdict.moves)).places.slice(1);
    moves.push(...verdict.moves);
    for (const [index, { frame }] of places.entries()) {
      if (index > 0) await new Promise((resolve) => setTimeout(resolve, REPLY_MILLISECONDS));
      draw(frame, { isOpen: index === places.length - 1 && !verdict.is_solved, animate: true });
    }
    word.textContent = verdict.text;
    if (!verdict.is_solved) return;
    await record(true);
    attempt.isSolved = answer.disabled = true;
    word.textContent += attempt.isMissed ? " This one will come back." : " Solved!";
    fill(next, "Next puzzle").classList.add("primary");
    study.hidden = false;
  }

  /** @param {string} [move] */
  async function play(move) {
    if (isBusy) return;
    isBusy = next.disabled = true;
    await judge(move).finally(() => (isBusy = next.disabled = false));
  }

  const { layout, places } = await walk([]);
  const board = rendererOf(game).create(layout, game, play);
  const scoreboard = createScoreboard(game, ["", ""]);
  const word = el("p", { class: "callout", role: "status" }, "Make your move on the board.");
  const answer = button("Show the move", () => play());
  const next = button("Skip", () => {});
  const study = el("a", { class: "button", href: studyRoute(game.name, puzzle), hidden: true }, "Study it");
  const grade = puzzle.difficulty && `Difficulty ${puzzle.difficulty} of ${MAX_DIFFICULTY}`;
  const facts = [grade, puzzle.certainty, puzzle.origin].filter(Boolean).join(" · ");
  fill(stage, scoreboard.element, el("div", {}, board.element));
  fill(
    panel,
    el("p", { class: "status" }, puzzle.task),
    word,
    row(answer, next, study),
    aside(facts),
    scoreboard.opening,
  );
  draw(places[0].frame, { isOpen: true, animate: false });
  return new Promise((resolve) => next.addEventListener("click", () => resolve(attempt)));
}

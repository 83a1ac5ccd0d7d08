// Where the next puzzle comes from.

import { call } from "../connection.js";
import { newSeed } from "../routes.js";
import { practiceSet } from "./handover.js";

/** A puzzle that was missed comes back after so many others. */
const SPACING = 3;

export class Supply {
  /** @type {string[]} */
  #shown = [];
  /** @type {string[]} */
  #skipped = [];
  /** @type {Puzzle[] | undefined} */
  #drill;

  /**
   * @param {Profile} game
   * @param {PuzzleKind} kind
   * @param {number | null} difficulty
   * @param {AbortSignal} signal
   */
  constructor(game, kind, difficulty, signal) {
    this.kind = kind;
    this.difficulty = difficulty;
    this.set = practiceSet(game, kind);
    this.candidates = [...(this.set?.candidates ?? [])];
    /** @type {(verb: string, more: object) => Promise<any>} */
    this.ask = (verb, more) => call(`practice.${verb}`, { game: game.name, ...more }, { signal });
  }

  /** @returns {Promise<Puzzle | undefined>} */
  async next() {
    const { kind, difficulty, set } = this;
    if (kind === "repertoire") {
      this.#drill ??= set ? await this.ask("drill", set) : [];
      return this.#drill?.shift();
    }
    const recent = [...this.#shown.slice(-SPACING), ...this.#skipped];
    const due = await this.ask("next", { kind, difficulty, recent, seed: newSeed() });
    if (due) return due;
    for (let candidate; (candidate = this.candidates.shift());) {
      /** @type {Puzzle | null} */
      const puzzle = await this.ask("examine", { candidate });
      const isNew = puzzle && ![...this.#shown, ...this.#skipped].includes(puzzle.position);
      if (isNew && (difficulty ?? puzzle.difficulty) === puzzle.difficulty) return puzzle;
    }
    return undefined;
  }

  /**
   * @param {Puzzle} puzzle
   * @param {{isMissed: boolean, isSolved: boolean}} attempt
   */
  leave(puzzle, { isMissed, isSolved }) {
    (isMissed || isSolved ? this.#shown : this.#skipped).push(puzzle.position);
    if (isMissed) this.#drill?.push(puzzle);
  }
}

// Undo and redo: of changes to a study, and of going from one study to another.

const MAX_STEPS = 1000;

/** @typedef {import("./study.js").Study} Study */

/**
 * What to go back to. Without a tree, it is the study as it is now.
 * @typedef {{label: string, study: Study, generation: number, tree?: import("./tree.js").Tree}} Step
 */

/** @type {Map<string, History>} */
const histories = new Map();

export class History {
  /** @type {Record<"undo" | "redo", Step[]>} */
  #steps = { undo: [], redo: [] };
  /** @type {Study | undefined} The study on show, or the last that was. */
  study;

  /**
   * A game's history lasts as long as the page, whichever views come and go.
   * @param {string} game
   */
  static of(game) {
    const history = histories.get(game) ?? new History();
    histories.set(game, history);
    return history;
  }

  /**
   * @param {string} label
   * @param {Study} study
   * @param {Step["tree"]} [tree] as it was before the change
   */
  add(label, study, tree) {
    const step = { label, study, generation: study.generation, tree };
    this.#steps = { undo: [...this.#steps.undo, step].slice(-MAX_STEPS), redo: [] };
  }

  /** @param {Study} study */
  enter(study) {
    if (this.study && this.study !== study) this.add("opening a study", this.study);
    this.study = study;
  }

  /** @param {"undo" | "redo"} way */
  next(way) {
    this.#steps[way] = this.#steps[way].filter((it) => !it.tree || it.generation === it.study.generation);
    return this.#steps[way].at(-1);
  }

  /**
   * Takes a step, if there is one, and returns it.
   * @param {"undo" | "redo"} way
   */
  take(way) {
    const step = this.next(way);
    if (!step || !this.study) return undefined;
    this.#steps[way].pop();
    const { label, study, tree } = step;
    const reverse = tree ? { ...step, tree: study.tree } : { label, study: this.study, generation: 0 };
    this.#steps[way === "undo" ? "redo" : "undo"].push(reverse);
    this.study = study;
    if (tree) study.tree = tree;
    if (tree || study.isDeleted) study.save();
    return step;
  }
}

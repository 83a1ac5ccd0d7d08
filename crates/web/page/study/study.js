// A study that this tab has opened, and keeping it in step with the stored one.

import { notify } from "../notices.js";
import { isChangedElsewhere, loadStudy, removeStudy, storeStudy, storedStudies } from "./stored.js";
import { Tree } from "./tree.js";

/** @type {Set<Study>} They outlive a view, so that one which the browser will not store is still here. */
const opened = new Set();

addEventListener("beforeunload", (event) => {
  if ([...opened].some((study) => study.isAtRisk)) event.preventDefault();
});

function newId() {
  return [...crypto.getRandomValues(new Uint32Array(2))].map((part) => part.toString(36)).join("");
}

/**
 * What makes two records the same. A review adds nothing that anyone would want to be rid of.
 * @param {StudyRecord} record
 */
function contents(record) {
  return JSON.stringify(record, (key, value) => (key === "review" ? undefined : value));
}

export class Study {
  id = newId();
  /** @type {string | undefined} That of the stored study which this tab last read or wrote. */
  revision;
  /** How often another tab's changes have been taken over. Undo does not reach back past them. */
  generation = 0;
  /** Whether it has changes that the browser would not store. */
  isAtRisk = false;
  isDeleted = false;

  /**
   * @param {string} game
   * @param {Tree} tree
   */
  constructor(game, tree) {
    this.game = game;
    this.tree = tree;
    opened.add(this);
  }

  /**
   * @param {string} game
   * @param {string} id
   * @param {AbortSignal} signal
   */
  static async open(game, id, signal) {
    const known = [...opened].find((study) => study.game === game && study.id === id);
    if (known) {
      await known.refresh(signal);
      return known.isDeleted ? undefined : known;
    }
    const stored = loadStudy(game, id);
    if (!stored) return undefined;
    const study = new Study(game, await Tree.load(game, stored.record, signal));
    study.id = id;
    study.revision = stored.revision;
    study.tree.data.current = study.tree.find(stored.current);
    return study;
  }

  /**
   * A new study, unless just the same is stored already.
   * @param {string} game
   * @param {Tree} tree
   * @param {AbortSignal} signal
   */
  static async of(game, tree, signal) {
    const wanted = contents(tree.record());
    const same = storedStudies(game).find((stored) => contents(stored.record) === wanted);
    const study = same && (await Study.open(game, same.id, signal));
    if (!study || study.isAtRisk) return new Study(game, tree);
    study.tree.data.current = study.tree.find(tree.lineTo(tree.data.current).moves);
    return study;
  }

  /** @param {string} game */
  static atRisk(game) {
    return [...opened].filter((study) => study.game === game && study.isAtRisk);
  }

  /**
   * The stored studies, after those that could not be stored.
   * @param {string} game
   */
  static list(game) {
    const unsaved = Study.atRisk(game).map((study) => study.#stored());
    const others = storedStudies(game).filter(({ id }) => !unsaved.some((study) => study.id === id));
    return [...unsaved, ...others];
  }

  /**
   * Deletes a study, and returns what brings it back.
   * @param {string} game
   * @param {string} id
   * @returns {() => boolean} which says whether it could
   */
  static delete(game, id) {
    const known = [...opened].find((study) => study.game === game && study.id === id);
    const stored = known?.isAtRisk ? undefined : loadStudy(game, id);
    removeStudy(game, id);
    if (known) {
      known.isDeleted = true;
      known.isAtRisk = false;
    }
    return () => {
      if (loadStudy(game, id)) return true;
      if (stored) return storeStudy(game, stored);
      known?.save();
      return true;
    };
  }

  /** @returns {StoredStudy} */
  #stored() {
    const { id, tree } = this;
    const current = tree.lineTo(tree.data.current).moves;
    return { id, revision: newId(), changed: Date.now(), record: tree.record(), current };
  }

  /** Whether it has never been stored. */
  get isNew() {
    return this.revision === undefined;
  }

  /** Puts it in the list, unless it is there. */
  keep() {
    if (this.isNew) this.save();
  }

  /**
   * Deletes it, unless any tab has changed it since that revision.
   * @param {string | undefined} revision
   */
  discardIfAt(revision) {
    const isUntouched = !this.isAtRisk && revision === this.revision;
    if (isUntouched && !isChangedElsewhere(this.game, this.id, revision)) Study.delete(this.game, this.id);
  }

  /** It never writes over what another tab has stored meanwhile, and becomes a copy instead. */
  save() {
    if (isChangedElsewhere(this.game, this.id, this.revision)) {
      this.id = newId();
      notify("another tab has changed this study, so your change is kept in a copy. Both are under Studies.");
    }
    const stored = this.#stored();
    this.isDeleted = false;
    this.isAtRisk = !storeStudy(this.game, stored);
    if (!this.isAtRisk) this.revision = stored.revision;
  }

  /**
   * Takes over what another tab has stored, and says whether there was anything.
   * @param {AbortSignal} signal
   * @returns {Promise<boolean>}
   */
  async refresh(signal) {
    if (this.isAtRisk || this.isNew) return false;
    const { id, revision } = this;
    const stored = loadStudy(this.game, id);
    this.isDeleted = !stored;
    if (!stored || stored.revision === revision) return false;
    const tree = await Tree.load(this.game, stored.record, signal);
    // This tab may have changed or refreshed it while it waited.
    if (this.isAtRisk || this.id !== id) return false;
    if (this.revision !== revision) return this.refresh(signal);
    tree.data.current = tree.find(this.tree.lineTo(this.tree.data.current).moves);
    this.tree = tree;
    this.revision = stored.revision;
    this.generation += 1;
    return true;
  }
}

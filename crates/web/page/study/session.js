// What the panels of a study share: the tree, the board, and news of each change.

import { rendererOf } from "../boards/index.js";
import { Lane } from "../connection.js";
import { el, fill } from "../dom.js";
import { announce } from "../notices.js";
import { remember, studyRoute } from "../routes.js";
import { noteAddress } from "./address.js";
import { History } from "./history.js";
import { watchStudies } from "./stored.js";

/** Browsers limit how often an address may change. */
const ADDRESS_MILLISECONDS = 150;

/** @typedef {import("./tree.js").Tree} Tree */
/** @typedef {import("./study.js").Study} Study */

export class Session {
  holder = el("div");
  /** @type {Partial<Showing>} What the panels add to the board. */
  layers = {};
  /** While a mistake is tried again, or a position is set up, the engine keeps quiet. */
  isQuiet = false;
  /** @type {Record<string, number> | undefined} The textbook player's, if it is to score the moves. */
  weights;
  /** @type {((from: number, to: number) => unknown) | undefined} Hears the person's own moves. */
  onPlay;
  /** @type {(() => unknown) | undefined} Hears when the engine has new scores. */
  onRanking;
  /** @type {(() => unknown)[]} */
  #listeners = [];
  /** @type {(() => unknown)[]} */
  #editListeners = [];
  /** @type {Board | undefined} */
  #board;
  #addressing = 0;

  /**
   * @param {Context} context
   * @param {Study} study
   */
  constructor({ game, signal }, study) {
    this.game = game;
    this.scale = /** @type {Scale} */ (game.study);
    this.signal = signal;
    this.study = study;
    this.history = History.of(game.name);
    this.history.enter(study);
    this.walks = new Lane(signal);
    this.analyses = new Lane(signal);
    const leave = () => noteAddress(game.name, this.#address());
    addEventListener("pagehide", leave, { signal });
    signal.addEventListener("abort", leave);
    watchStudies(game.name, () => this.#follow(), signal);
  }

  get tree() {
    return this.study.tree;
  }

  get isSettingUp() {
    return this.layers.onSquare !== undefined;
  }

  /** @param {() => unknown} listener is called after every change */
  listen(listener) {
    this.#listeners.push(listener);
  }

  /** @param {() => unknown} listener is called before those, when the tree itself has changed */
  listenToEdits(listener) {
    this.#editListeners.push(listener);
  }

  /** The game and the line to a node, as calls take them. */
  question(index = this.tree.data.current) {
    return { game: this.game.name, ...this.tree.lineTo(index) };
  }

  /**
   * An address of the line on show, which works in any browser.
   * @param {import("../routes.js").Parameters} more
   */
  link(more = {}) {
    const { tree } = this;
    const last = tree.endOf(tree.data.current);
    const ended = last === tree.data.end ? 1 : null;
    return studyRoute(this.game.name, tree.lineTo(last), { ply: tree.node.ply, ended, ...more });
  }

  /** In this browser, it opens the whole study. */
  #address() {
    return this.link({ id: this.study.id });
  }

  /** @param {Partial<Showing>} layers */
  draw(layers = {}, animate = false) {
    const { frame } = this.tree.node;
    this.#board ??= rendererOf(this.game).create(this.tree.data.layout, this.game, (name) =>
      this.play([name]),
    );
    if (!this.#board.element.parentNode) fill(this.holder, this.#board.element);
    this.#board.show({ frame, legal: frame.legal, animate, ...Object.assign(this.layers, layers) });
  }

  changed(animate = false) {
    this.draw({ ranking: undefined, hint: undefined, sketch: undefined }, animate);
    this.#listeners.forEach((listener) => listener());
    clearTimeout(this.#addressing);
    this.#addressing = setTimeout(
      () => this.signal.aborted || remember(this.#address()),
      ADDRESS_MILLISECONDS,
    );
  }

  #edited(animate = false) {
    this.#editListeners.forEach((listener) => listener());
    this.changed(animate);
  }

  /**
   * Every change to the tree goes through here, so that it is saved and can be undone.
   * @param {string} label words that can follow "Undo"
   * @param {(tree: Tree) => unknown} change
   */
  edit(label, change, animate = false) {
    this.history.add(label, this.study, this.tree.copy());
    change(this.tree);
    this.study.save();
    this.#edited(animate);
  }

  /** @param {"undo" | "redo"} way */
  retrace(way) {
    const step = this.history.take(way);
    if (!step) return undefined;
    announce(`${way === "undo" ? "Undid" : "Redid"} ${step.label}`);
    this.#enter(step.study);
    return this.#follow();
  }

  /** @param {number | undefined} index */
  go(index) {
    const { tree } = this;
    if (index === undefined || index < 0 || index === tree.data.current) return;
    const isNext = tree.nodes[index].parent === tree.data.current;
    tree.data.current = index;
    this.#announceMove();
    this.changed(isNext);
  }

  /** @param {string[]} moves */
  async play(moves) {
    const from = this.tree.data.current;
    const question = this.question();
    const line = { ...question, moves: [...question.moves, ...moves], from: question.moves.length };
    // So that it has stopped by the time the next one is wanted.
    this.analyses.cancel();
    /** @type {{places: Place[]}} */
    const { places } = await this.walks.call("study.walk", line);
    const added = places.slice(1);
    const known = added.length === 1 ? this.tree.childBy(from, added[0].move) : undefined;
    if (known === undefined) {
      this.edit(`the move ${added[0].move}`, (tree) => (tree.data.current = tree.graft(from, added)), true);
      this.#announceMove();
    } else this.go(known);
    this.onPlay?.(from, this.tree.data.current);
  }

  #announceMove() {
    const { move, ply } = this.tree.node;
    announce(move ? `Move ${ply}, ${move}` : "The start");
  }

  /**
   * Goes to another study. The one on show stays in the list.
   * @param {Study} study
   */
  open(study) {
    this.history.enter(study);
    this.#enter(study);
  }

  /** @param {Study} study */
  #enter(study) {
    if (study !== this.study) this.#board = undefined;
    this.study = study;
    this.show();
  }

  /** Shows the study afresh, which ends a second try or a set-up. */
  show() {
    this.walks.cancel();
    this.isQuiet = false;
    this.onPlay = undefined;
    this.layers = { overlays: this.layers.overlays };
    this.#edited();
  }

  /** Shows what another tab has made of the study. */
  async #follow() {
    const { study } = this;
    if (!(await study.refresh(this.signal)) || study !== this.study) return;
    if (this.isSettingUp) this.#edited();
    else this.show();
  }
}

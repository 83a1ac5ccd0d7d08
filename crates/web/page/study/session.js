// What the panels of a study share: the tree, the board, and news of each change.

import { rendererOf } from "../boards/index.js";
import { Lane } from "../connection.js";
import { el, fill } from "../dom.js";
import { announce } from "../notices.js";
import { remember, shownAddress, studyRoute } from "../routes.js";
import { storeStudy } from "./stored.js";

/** Browsers limit how often an address may change. */
const SAVING_MILLISECONDS = 150;

/** @typedef {import("./tree.js").Tree} Tree */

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
  /** @type {(() => unknown)[]} */
  #listeners = [];
  /** @type {Board | undefined} */
  #board;
  #saving = 0;

  /**
   * @param {Context} context
   * @param {Tree} tree
   */
  constructor({ game, signal }, tree) {
    this.game = game;
    this.scale = /** @type {Scale} */ (game.study);
    this.signal = signal;
    this.tree = tree;
    this.walks = new Lane(signal);
    this.analyses = new Lane(signal);
    addEventListener("pagehide", () => this.#store(), { signal });
    signal.addEventListener("abort", () => this.#store());
  }

  /** @param {() => unknown} listener is called after every change */
  listen(listener) {
    this.#listeners.push(listener);
  }

  /** The game and the line to a node, as calls take them. */
  question(index = this.tree.data.current) {
    return { game: this.game.name, ...this.tree.lineTo(index) };
  }

  link() {
    const { tree } = this;
    return studyRoute(this.game.name, tree.lineTo(tree.endOf(tree.data.current)), { ply: tree.node.ply });
  }

  /** A reload knows this study by its address. */
  #store() {
    storeStudy(this.game.name, { address: shownAddress, data: this.tree.data });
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
    clearTimeout(this.#saving);
    this.#saving = setTimeout(() => {
      if (this.signal.aborted) return;
      remember(this.link());
      this.#store();
    }, SAVING_MILLISECONDS);
  }

  /** @param {number | undefined} index */
  go(index) {
    const { tree } = this;
    if (index === undefined || index < 0 || index === tree.data.current) return;
    const isNext = tree.nodes[index].parent === tree.data.current;
    tree.data.current = index;
    announce(tree.node.move ? `Move ${tree.node.ply}, ${tree.node.move}` : "The start");
    this.changed(isNext);
  }

  /** @param {string[]} moves */
  async play(moves) {
    const [{ tree }, from, question] = [this, this.tree.data.current, this.question()];
    const line = { ...question, moves: [...question.moves, ...moves], from: question.moves.length };
    // So that it has stopped by the time the next one is wanted.
    this.analyses.cancel();
    const { places } = await this.walks.call("study.walk", line);
    const to = tree.graft(from, places.slice(1));
    this.onPlay?.(from, to);
    this.go(to);
  }

  /** @param {Tree} tree */
  replace(tree) {
    this.walks.cancel();
    [this.tree, this.#board, this.isQuiet, this.onPlay] = [tree, undefined, false, undefined];
    this.layers = { overlays: this.layers.overlays };
    this.changed();
  }
}

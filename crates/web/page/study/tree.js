// A game with its variations. The server has checked every move in it.

import { call } from "../connection.js";

export class Tree {
  /** @param {StudyData} data */
  constructor(data) {
    this.data = data;
  }

  /**
   * @param {string} game
   * @param {Line} line
   * @param {AbortSignal} signal
   */
  static async load(game, line, signal) {
    /** @type {{layout: GridLayout, places: Place[]}} */
    const { layout, places } = await call("study.walk", { game, ...line }, { signal });
    const nodes = [{ ...places[0], parent: -1, ply: 0, children: [] }];
    const tree = new Tree({ rules: line.rules, layout, nodes, current: 0, about: {} });
    tree.data.current = tree.graft(0, places.slice(1));
    return tree;
  }

  get nodes() {
    return this.data.nodes;
  }

  get node() {
    return this.nodes[this.data.current];
  }

  /**
   * Adds places one after another, unless they are there. Returns the last.
   * @param {number} from
   * @param {Place[]} places
   */
  graft(from, places) {
    return places.reduce((parent, place) => {
      const { children, ply } = this.nodes[parent];
      const known = children.find((child) => this.nodes[child].move === place.move);
      if (known !== undefined) return known;
      children.push(this.nodes.push({ ...place, parent, ply: ply + 1, children: [] }) - 1);
      return this.nodes.length - 1;
    }, from);
  }

  /**
   * The nodes from the start to this one.
   * @param {number} index
   */
  pathTo(index) {
    const path = [];
    for (let at = index; at >= 0; at = this.nodes[at].parent) path.push(at);
    return path.reverse();
  }

  /**
   * Where the main line from a node ends.
   * @param {number} index
   */
  endOf(index) {
    let at = index;
    while (this.nodes[at].children.length > 0) at = this.nodes[at].children[0];
    return at;
  }

  mainLine() {
    return this.pathTo(this.endOf(0));
  }

  /**
   * @param {number} index
   * @returns {Line}
   */
  lineTo(index) {
    const moves = this.pathTo(index)
      .slice(1)
      .map((at) => String(this.nodes[at].move));
    return { rules: this.data.rules, start: this.nodes[0].frame.position, moves };
  }

  /** Makes the current node part of the main line. */
  promote() {
    for (const at of this.pathTo(this.data.current).slice(1)) {
      const parent = this.nodes[this.nodes[at].parent];
      parent.children = [at, ...parent.children.filter((child) => child !== at)];
    }
    this.#forgetEnding();
  }

  /** Removes the current node, and all that follows it. */
  prune() {
    const [index, parent] = [this.data.current, this.nodes[this.node.parent]];
    if (this.mainLine().includes(index)) this.#forgetEnding();
    parent.children = parent.children.filter((child) => child !== index);
    this.data.current = this.node.parent;
  }

  #forgetEnding() {
    delete this.data.about.result;
  }
}

// A game with its variations. The server has checked every move in it.

import { call } from "../connection.js";

export class Tree {
  /** @param {StudyData} data */
  constructor(data) {
    this.data = data;
  }

  /**
   * Opens at the end of the main line.
   * @param {string} game
   * @param {StudyRecord} record
   * @param {AbortSignal} signal
   */
  static async load(game, record, signal) {
    /** @type {{layout: GridLayout, places: Place[]}} */
    const { layout, places } = await call("study.tree", { game, ...record }, { signal });
    /** @type {StudyNode[]} */
    const nodes = [];
    record.nodes.forEach((node, index) => {
      const parent = index === 0 ? -1 : node.parent;
      nodes[parent]?.children.push(index);
      nodes.push({ ...node, ...places[index], parent, ply: (nodes[parent]?.ply ?? -1) + 1, children: [] });
    });
    const { rules, end, about } = record;
    const tree = new Tree({ rules, layout, nodes, current: 0, end: end ?? undefined, about });
    tree.data.current = tree.endOf(0);
    return tree;
  }

  /**
   * @param {string} game
   * @param {Line} line
   * @param {AbortSignal} signal
   */
  static async ofLine(game, line, signal) {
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

  /** One that later changes leave alone. Frames and remarks are never changed in place, and are shared. */
  copy() {
    const nodes = this.nodes.map((node) => ({ ...node, children: [...node.children] }));
    return new Tree({ ...this.data, nodes, about: { ...this.data.about } });
  }

  /** @returns {StudyRecord} */
  record() {
    const { rules, about } = this.data;
    /** @type {StudyRecord} */
    const record = { rules, start: this.nodes[0].frame.position, nodes: [], end: null, about };
    const pending = [{ index: 0, parent: 0 }];
    for (let next = pending.pop(); next; next = pending.pop()) {
      const { index, parent } = next;
      const { move, children, comment, marks, score, seconds, properties, preamble, review } =
        this.nodes[index];
      const place = record.nodes.length;
      record.nodes.push({
        parent,
        move: move ?? "",
        comment,
        marks,
        score,
        seconds,
        properties,
        preamble,
        review,
      });
      if (index === this.data.end) record.end = place;
      pending.push(...children.toReversed().map((child) => ({ index: child, parent: place })));
    }
    return record;
  }

  /**
   * @param {number} index
   * @param {string | null} move
   */
  childBy(index, move) {
    return this.nodes[index].children.find((child) => this.nodes[child].move === move);
  }

  /**
   * The node that these moves lead to, as far as the tree has them.
   * @param {string[]} moves
   */
  find(moves) {
    // A record may have several variations that begin alike.
    let reached = [0];
    for (const move of moves) {
      const children = reached.flatMap((index) => this.nodes[index].children);
      const next = children.filter((child) => this.nodes[child].move === move);
      if (next.length === 0) break;
      reached = next;
    }
    return reached[0];
  }

  /**
   * Adds places one after another, unless they are there. Returns the last.
   * @param {number} from
   * @param {Place[]} places
   */
  graft(from, places) {
    return places.reduce((parent, place) => {
      const { children, ply } = this.nodes[parent];
      const known = this.childBy(parent, place.move);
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
   * Where the line through a node ends.
   * @param {number} index
   */
  endOf(index) {
    let at = index;
    while (at !== this.data.end && this.nodes[at].children.length > 0) at = this.nodes[at].children[0];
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

  /** Makes the current node part of the main line. A game that it displaces keeps its end and its result. */
  promote() {
    for (const at of this.pathTo(this.data.current).slice(1)) {
      const { parent } = this.nodes[at];
      const { children } = this.nodes[parent];
      this.nodes[parent].children = [at, ...children.filter((child) => child !== at)];
      if (parent === this.data.end) this.#forgetEnding();
    }
  }

  /** Removes the current node, and all that follows it. */
  prune() {
    const { current, end } = this.data;
    const parent = this.nodes[this.node.parent];
    if (end !== undefined && this.pathTo(end).includes(current)) this.#forgetEnding();
    parent.children = parent.children.filter((child) => child !== current);
    this.data.current = this.node.parent;
  }

  #forgetEnding() {
    delete this.data.end;
    delete this.data.about.result;
  }
}

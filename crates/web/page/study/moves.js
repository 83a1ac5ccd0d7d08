// The moves with their variations, and the ways to go through them.

import { el, fill, onKeys } from "../dom.js";
import { button, card, iconButton, row } from "../widgets.js";
import { signed } from "../words.js";
import { fullComment, marksText } from "./comments.js";
import { resultText } from "./details.js";
import { editingButtons } from "./editing.js";

/** Deeper variations are indented no further, or they would have no room. */
const MAX_INDENTS = 8;

/** @param {import("./session.js").Session} session */
export function movesPanel(session) {
  const list = el("div", { class: "moves", role: "group", "aria-label": "Game" });
  const comment = el("p", { class: "comment" });
  const figures = el("p", { class: "soft" });
  /** @type {Map<number, HTMLElement>} */
  const buttons = new Map();

  /** @param {number} index */
  function moveButton(index) {
    const node = session.tree.nodes[index];
    const marks = marksText(node);
    const label = el("span", {}, el("small", {}, `${node.ply} `), node.move, marks && el("b", {}, marks));
    const control = button(label, () => session.go(index), {
      class: Boolean(node.comment || node.preamble?.comment) && "commented",
    });
    buttons.set(index, control);
    return control;
  }

  /**
   * @param {number} first
   * @param {number} depth
   */
  function variation(first, depth) {
    const kind = depth > MAX_INDENTS ? "variation deep" : "variation";
    return el("div", { class: kind }, moveButton(first), sequel(first, depth));
  }

  /**
   * The line after a node, with the variations where they branch off.
   * @param {number} from
   * @param {number} depth how many variations it lies within
   * @returns {HTMLElement[]}
   */
  function sequel(from, depth) {
    const { tree } = session;
    const last = tree.endOf(from);
    const branches = (/** @type {number[]} */ firsts) => firsts.map((first) => variation(first, depth + 1));
    const items = [];
    for (let at = from; at !== last; at = tree.nodes[at].children[0]) {
      const [main, ...others] = tree.nodes[at].children;
      items.push(moveButton(main), ...branches(others));
    }
    // The engine's panel tells of a result that the board shows.
    const isStated = depth === 0 && last === tree.data.end && tree.data.about.result;
    if (isStated) items.push(el("span", { class: "result" }, resultText(session)));
    return [...items, ...branches(tree.nodes[last].children)];
  }

  let hadFocus = false;
  session.listenToEdits(() => {
    hadFocus = list.contains(document.activeElement);
    buttons.clear();
    const items = sequel(0, 0);
    fill(
      list,
      items.length > 0 ? items : el("p", { class: "soft" }, "Move on the board, or paste or drop a game."),
    );
  });
  session.listen(() => {
    const { node, data } = session.tree;
    list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const current = buttons.get(data.current);
    if (current) {
      current.ariaCurrent = "step";
      list.scrollTop = current.offsetTop - list.clientHeight / 2;
      if (hadFocus || list.contains(document.activeElement)) current.focus();
    }
    hadFocus = false;
    // The review's comment would give away a mistake that is being tried again.
    const own = session.isQuiet ? node.comment : fullComment(node);
    comment.textContent = [node.preamble?.comment, own].filter(Boolean).join("\n");
    figures.textContent = [
      node.frame.opening && `Opening: ${node.frame.opening}`,
      node.score !== undefined && `The record's score: ${signed(node.score)}`,
      node.seconds !== undefined && `Time taken: ${node.seconds} s`,
    ]
      .filter(Boolean)
      .join(" · ");
  });

  const steps = {
    Home: () => session.go(0),
    ArrowLeft: () => session.go(session.tree.node.parent),
    ArrowRight: () => session.go(session.tree.node.children[0]),
    End: () => session.go(session.tree.endOf(session.tree.data.current)),
  };
  onKeys(steps, session.signal);
  const { changes, undo, redo } = editingButtons(session);
  const navigation = row(
    iconButton("first", "First move", steps.Home),
    iconButton("back", "Previous move", steps.ArrowLeft),
    iconButton("forward", "Next move", steps.ArrowRight),
    iconButton("last", "Last move", steps.End),
    el("span", { class: "grow" }),
    undo,
    redo,
  );
  // The comment comes last, since its height changes from move to move.
  return card("Moves", list, navigation, changes, comment, figures);
}

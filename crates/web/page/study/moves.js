// The moves with their variations, and the ways to go through them.

import { el, fill, onKeys } from "../dom.js";
import { button, card, iconButton, row } from "../widgets.js";

/** @param {import("./session.js").Session} session */
export function movesPanel(session) {
  const [list, comment] = [
    el("div", { class: "moves", role: "group", "aria-label": "Game" }),
    el("p", { class: "comment" }),
  ];

  /** @param {number} index */
  function moveButton(index) {
    const { move, ply, review } = session.tree.nodes[index];
    const label = el("span", {}, el("small", {}, `${ply} `), move, review?.mark && el("b", {}, review.mark));
    return button(label, () => session.go(index), {
      "aria-current": index === session.tree.data.current && "step",
    });
  }

  /**
   * The main line after a node, with the variations where they branch off.
   * @param {number} from
   * @returns {HTMLElement[]}
   */
  function sequel(from) {
    const { nodes } = session.tree;
    const items = [];
    for (let at = from; nodes[at].children.length > 0; at = nodes[at].children[0]) {
      const [main, ...others] = nodes[at].children;
      const variation = (/** @type {number} */ other) =>
        el("div", { class: "variation" }, moveButton(other), sequel(other));
      items.push(moveButton(main), ...others.map(variation));
    }
    return items;
  }

  /** @param {() => void} change */
  const editing = (change) => () => {
    change();
    session.changed();
  };
  const promote = button(
    "Make main line",
    editing(() => session.tree.promote()),
  );
  const prune = button(
    "Delete from here",
    editing(() => session.tree.prune()),
  );

  session.listen(() => {
    const { tree } = session;
    const hadFocus = list.contains(document.activeElement);
    const items = sequel(0);
    fill(
      list,
      items.length > 0 ? items : el("p", { class: "soft" }, "Move on the board, or paste or drop a game."),
    );
    const current = list.querySelector("[aria-current]");
    if (current instanceof HTMLElement) {
      list.scrollTop = current.offsetTop - list.clientHeight / 2;
      if (hadFocus) current.focus();
    }
    comment.textContent = tree.node.comment ?? "";
    promote.hidden = tree.mainLine().includes(tree.data.current);
    prune.hidden = tree.node.ply === 0;
  });

  const steps = {
    Home: () => session.go(0),
    ArrowLeft: () => session.go(session.tree.node.parent),
    ArrowRight: () => session.go(session.tree.node.children[0]),
    End: () => session.go(session.tree.endOf(session.tree.data.current)),
  };
  onKeys(steps, session.signal);
  const navigation = row(
    iconButton("first", "First move", steps.Home),
    iconButton("back", "Previous move", steps.ArrowLeft),
    iconButton("forward", "Next move", steps.ArrowRight),
    iconButton("last", "Last move", steps.End),
    promote,
    prune,
  );
  return card("Moves", list, comment, navigation);
}

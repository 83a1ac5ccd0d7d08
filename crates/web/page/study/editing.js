// The buttons that change the tree, with undo and redo.

import { button, row } from "../widgets.js";

/**
 * Leaves out the second click of a double click, which would act on something else than the first.
 * @param {() => unknown} action
 * @returns {(event?: MouseEvent) => unknown}
 */
export function singleClick(action) {
  return (event) => (event?.detail ?? 0) < 2 && action();
}

/** @param {import("./session.js").Session} session */
export function editingButtons(session) {
  const promote = button("Make main line", () => {
    session.edit("making a line the main line", (tree) => tree.promote());
  });
  const prune = button(
    "Delete from here",
    singleClick(() => {
      // A move that is on its way may follow one that is about to go.
      session.walks.cancel();
      session.edit("deleting moves", (tree) => tree.prune());
    }),
  );
  const undo = button("Undo", () => session.retrace("undo"));
  const redo = button("Redo", () => session.retrace("redo"));

  /**
   * @param {HTMLButtonElement} control
   * @param {"undo" | "redo"} way
   */
  function offer(control, way) {
    const step = session.history.next(way);
    control.disabled = !step || session.isSettingUp;
    control.title = step ? `${control.textContent} ${step.label}` : "";
  }

  // A button that has no use stays in its place, so that no other moves under the pointer.
  session.listen(() => {
    const { tree, isSettingUp } = session;
    promote.disabled = isSettingUp || tree.mainLine().includes(tree.data.current);
    prune.disabled = isSettingUp || tree.node.ply === 0;
    offer(undo, "undo");
    offer(redo, "redo");
  });

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    const key = event.key.toLowerCase();
    if (!(event.ctrlKey || event.metaKey) || event.altKey || !["z", "y"].includes(key)) return;
    if (event.target instanceof Element && event.target.matches(":read-write")) return;
    event.preventDefault();
    (key === "y" || event.shiftKey ? redo : undo).click();
  }
  document.addEventListener("keydown", onKey, { signal: session.signal });

  return { changes: row(promote, prune), undo, redo };
}

// Bringing in a game or a position: pasted, dropped, or from a start.

import { Refusal, call } from "../connection.js";
import { el, fill } from "../dom.js";
import { dismissNotices, notify } from "../notices.js";
import { encode, filePicker, pasted } from "../uploads.js";
import { aside, button, field, fold, row, select } from "../widgets.js";
import { createEditor } from "./editor.js";
import { Tree } from "./tree.js";

/**
 * @typedef {object} Opened
 * @property {number} id
 * @property {Line} line
 * @property {StudyData["about"]} about
 * @property {Record<number, string>} comments
 * @property {{id: number, players: Pair<string>, ending: string | null}[]} games
 * @property {string[]} notes
 */

/** @param {import("./session.js").Session} session */
export function importPanel(session) {
  const { game, signal } = session;
  const text = el("textarea", {
    rows: 3,
    spellcheck: "false",
    "aria-label": "A position or a record",
    placeholder: "Moves, a position, PGN, SGF…",
  });
  const [others, editor] = [el("div"), createEditor(session)];

  /**
   * @param {File} file
   * @param {number} [id]
   */
  async function open(file, id) {
    const bytes = await encode(file);
    /** @type {Opened} */
    const opened = await call("study.read", { game: game.name, bytes, id }, { signal }).catch((error) => {
      throw error instanceof Refusal ? new Refusal(`${file.name}: ${error.message}`) : error;
    });
    const tree = await Tree.load(game.name, opened.line, signal);
    tree.data.about = opened.about;
    tree.mainLine().forEach((index, ply) => (tree.nodes[index].comment = opened.comments[ply]));
    session.replace(tree);
    dismissNotices();
    if (opened.notes.length > 0 && id === undefined)
      notify(`${file.name}: ${opened.notes.join("; ")}`, false);
    if (id !== undefined) return;
    /** @type {Pair<string>[]} */
    const games = opened.games.map(({ id, players, ending }) => {
      return [
        String(id),
        [`${id}.`, players.filter(Boolean).join(" – "), ending && `(${ending})`].filter(Boolean).join(" "),
      ];
    });
    fill(
      others,
      games.length > 1 &&
        field(
          "Game of the file",
          select(games, String(opened.id), (id) => open(file, Number(id))),
        ),
    );
    panel.open ||= games.length > 1;
  }

  /** @param {ClipboardEvent} event */
  function onPaste(event) {
    const words = event.clipboardData?.getData("text");
    const file = event.clipboardData?.files[0] ?? (words && pasted(words));
    return file && event.target !== text && open(file);
  }
  document.addEventListener("paste", onPaste, { signal });

  const [board, rules] = [select(game.boards, null), select(game.rules, session.tree.data.rules)];
  const restart = async () => {
    fill(others);
    session.replace(
      await Tree.load(game.name, { rules: rules.value, start: board.value, moves: [] }, signal),
    );
  };
  const panel = fold(
    "Open or set up",
    false,
    text,
    row(
      button("Open", () => open(pasted(text.value))),
      filePicker(open, signal),
    ),
    aside("You can also paste or drop anywhere on this page."),
    others,
    game.boards.length > 1 && field("Board", board),
    game.rules.length > 1 && field("Rule set", rules),
    row(button("Start afresh", restart), editor?.opener),
    editor?.element,
  );
  return panel;
}

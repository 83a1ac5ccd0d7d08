// Bringing in a game or a position: pasted, dropped, or from a start.

import { Lane } from "../connection.js";
import { el, fill } from "../dom.js";
import { dismissNotices, notify } from "../notices.js";
import { encode, encodeBeside, filePicker, inFile, pasted } from "../uploads.js";
import { aside, button, field, fold, row, select } from "../widgets.js";
import { createEditor } from "./editor.js";
import { Study } from "./study.js";
import { Tree } from "./tree.js";

/**
 * @typedef {object} Opened
 * @property {number} id
 * @property {StudyRecord} record
 * @property {{id: number, players: Pair<string>, ending: string | null}[]} games
 * @property {string[]} notes
 */

/** @typedef {{name: string, bytes: string, beside: unknown}} Upload */

/**
 * @param {Opened["games"][number]} entry
 * @returns {Pair<string>}
 */
function gameOption({ id, players, ending }) {
  const parts = [`${id}.`, players.filter(Boolean).join(" – "), ending && `(${ending})`];
  return [String(id), parts.filter(Boolean).join(" ")];
}

/** @param {import("./session.js").Session} session */
export function importPanel(session) {
  const { game, signal } = session;
  const text = el("textarea", {
    rows: 3,
    spellcheck: "false",
    "aria-label": "A position or a record",
    placeholder: "Moves, a position, PGN, SGF…",
  });
  const reads = new Lane(signal);
  const others = el("div");
  const editor = createEditor(session);
  /** @type {Map<number, Study>} The studies of the file's games, so that each is found as it was left. */
  let studies = new Map();
  /** @type {{study: Study, revision?: string} | undefined} The last that was made of a game, as it was then. */
  let made;

  /**
   * @param {Upload} upload
   * @param {number} [id]
   * @returns {Promise<Opened & {study: Study}>}
   */
  async function read({ name, bytes, beside }, id) {
    try {
      /** @type {Opened} */
      const opened = await reads.call("study.read", { game: game.name, bytes, beside, id });
      const tree = await Tree.load(game.name, opened.record, signal);
      return { ...opened, study: await Study.of(game.name, tree, signal) };
    } catch (error) {
      throw inFile(name, error);
    }
  }

  /**
   * @param {number} id
   * @param {Study} study
   */
  function show(id, study) {
    const { isNew } = study;
    dismissNotices();
    study.keep();
    made = isNew ? { study, revision: study.revision } : undefined;
    studies.set(id, study);
    session.open(study);
  }

  /**
   * @param {Upload} upload
   * @param {number} id
   */
  async function choose(upload, id) {
    reads.cancel();
    const known = studies.get(id);
    const kept = known && (await Study.open(game.name, known.id, signal));
    const study = kept ?? (await read(upload, id)).study;
    // Leafing through a file does not fill the list with games that nobody has touched.
    if (made && made.study !== study) made.study.discardIfAt(made.revision);
    show(id, study);
  }

  /**
   * @param {File} file
   * @param {File[]} beside
   */
  async function open(file, beside = []) {
    const upload = { name: file.name, bytes: await encode(file), beside: await encodeBeside(beside) };
    const { id, study, games, notes } = await read(upload);
    studies = new Map();
    const picker = select(games.map(gameOption), String(id), (id) => choose(upload, Number(id)));
    fill(others, games.length > 1 && field("Game of the file", picker));
    panel.open ||= games.length > 1;
    show(id, study);
    if (notes.length > 0) notify(`${file.name}: ${notes.join("; ")}`, false);
  }

  session.listenToEdits(() => {
    const picker = others.querySelector("select");
    const shown = [...studies].find(([, study]) => study === session.study);
    if (picker) picker.value = String(shown?.[0] ?? "");
  });

  /** @param {ClipboardEvent} event */
  function onPaste(event) {
    const words = event.clipboardData?.getData("text");
    const file = event.clipboardData?.files[0] ?? (words && pasted(words));
    const isTyping = event.target instanceof Element && event.target.matches(":read-write");
    return file && !isTyping && open(file);
  }
  document.addEventListener("paste", onPaste, { signal });

  const board = select(game.boards, null);
  const rules = select(game.rules, session.tree.data.rules);
  const restart = async () => {
    const line = { rules: rules.value, start: board.value, moves: [] };
    session.open(new Study(game.name, await Tree.ofLine(game.name, line, signal)));
  };
  const panel = fold(
    "Open or set up",
    false,
    text,
    row(
      button("Open", () => open(pasted(text.value))),
      filePicker(open, signal),
    ),
    aside("You can also paste or drop anywhere on this page. Each opens as a study of its own."),
    others,
    game.boards.length > 1 && field("Board", board),
    game.rules.length > 1 && field("Rule set", rules),
    row(button("Start afresh", restart), editor?.opener),
    editor?.element,
  );
  return panel;
}

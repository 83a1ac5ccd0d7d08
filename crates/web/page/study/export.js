// Taking a study away: as a link, a position or a record.

import { Lane } from "../connection.js";
import { el } from "../dom.js";
import { notify } from "../notices.js";
import { aside, button, download, field, fold, row, select } from "../widgets.js";
import { fullComment } from "./comments.js";

const TREE_FORMATS = ["pgn", "sgf", "sgf-squares"];

/**
 * Its record, with the review as comments.
 * @param {import("./tree.js").Tree} tree
 */
function annotated(tree) {
  const record = tree.record();
  const nodes = record.nodes.map((node) => ({ ...node, comment: fullComment(node), review: undefined }));
  return { ...record, nodes };
}

/** @param {import("./session.js").Session} session */
export function exportPanel(session) {
  const { game, scale } = session;
  const lane = new Lane(session.signal);
  const link = el("input", { readonly: true });
  const position = el("input", { readonly: true });
  const text = el("textarea", { rows: 5, readonly: true, "aria-label": "The record" });
  const lost = aside();
  /** @type {import("./study.js").Study | undefined} */
  let shown;
  const format = select(
    scale.formats.map(([name]) => name),
    "pgn",
    write,
  );

  function showPlace() {
    link.value = String(new URL(session.link(), location.href));
    position.value = session.tree.node.frame.position;
  }

  async function write() {
    if (!panel.open) return;
    text.value = "";
    lost.textContent = "";
    saver.disabled = true;
    const record = annotated(session.tree);
    const written = await lane.call("study.write", { game: game.name, record, format: format.value });
    text.value = written.text;
    saver.disabled = false;
    lost.textContent = written.lost.length > 0 ? `This leaves out: ${written.lost.join(", ")}.` : "";
  }

  function onEdit() {
    // A record's own format keeps all its tags.
    const own = session.tree.data.about.format ?? "";
    if (shown !== session.study && TREE_FORMATS.includes(own)) format.value = own;
    shown = session.study;
    return write();
  }

  /**
   * @param {string} what
   * @param {HTMLInputElement | HTMLTextAreaElement} source
   */
  const copier = (what, source) =>
    button(
      "Copy",
      async () => {
        source.select();
        const done = () => notify(`the ${what} is copied.`, false);
        await navigator.clipboard
          .writeText(source.value)
          .then(done, () => notify(`the ${what} is selected; copy it with the keyboard.`, false));
      },
      { "aria-label": `Copy the ${what}` },
    );
  const save = () => download(`${game.name}.${scale.formats[format.selectedIndex][1]}`, text.value);
  const saver = button("Download", save);

  const panel = fold(
    "Share and export",
    false,
    row(field("Link", link), copier("link", link)),
    row(field("Position", position), copier("position", position)),
    field("Format", format),
    text,
    lost,
    row(saver, copier("record", text)),
  );
  panel.addEventListener("toggle", write);
  session.listenToEdits(onEdit);
  session.listen(showPlace);
  return panel;
}

// Taking a study away: as a link, a position or a record.

import { Lane } from "../connection.js";
import { el } from "../dom.js";
import { notify } from "../notices.js";
import { aside, button, download, field, fold, row, select } from "../widgets.js";
import { certaintyText, counted, scoreText } from "../words.js";
import { bestCertainty } from "./certainty.js";

/**
 * The main line's comments, and its first variation at each move, which is all that a record holds.
 * @param {import("./tree.js").Tree} tree
 */
function annotations(tree) {
  /** @type {{comments: Record<number, string>, variations: Record<number, string[]>}} */
  const { comments, variations } = { comments: {}, variations: {} };
  let kept = 0;
  for (const index of tree.mainLine()) {
    const { ply, parent, comment, review, move } = tree.nodes[index];
    const verdict =
      review?.mark &&
      `${move}${review.mark} scores ${scoreText(review.score)} (${certaintyText(review)}); ` +
        `${review.better[0]} scores ${scoreText(review.best_score)} (${bestCertainty(review)})`;
    comments[ply] = [comment, verdict].filter(Boolean).join(" ");
    const other = tree.nodes[parent]?.children[1];
    if (other === undefined) continue;
    variations[ply] = tree.lineTo(tree.endOf(other)).moves.slice(ply - 1);
    kept += 1;
  }
  /** @type {(index: number) => number} */
  const ends = (index) => tree.nodes[index].children.reduce((sum, child) => sum + ends(child), 0) || 1;
  return { comments, variations, leftOut: ends(0) - 1 - kept };
}

/** @param {import("./session.js").Session} session */
export function exportPanel(session) {
  const { game, scale } = session;
  const lane = new Lane(session.signal);
  const [link, position] = [el("input", { readonly: true }), el("input", { readonly: true })];
  const [text, lost] = [el("textarea", { rows: 5, readonly: true, "aria-label": "The record" }), aside()];
  const format = select(
    scale.formats.map(([name]) => name),
    "pgn",
    update,
  );

  async function update() {
    if (!panel.open) return;
    const { tree } = session;
    link.value = String(new URL(session.link(), location.href));
    position.value = tree.node.frame.position;
    const { leftOut, ...notes } = annotations(tree);
    const record = {
      game: game.name,
      line: tree.lineTo(tree.endOf(0)),
      format: format.value,
      about: tree.data.about,
      ...notes,
    };
    text.value = "";
    const written = await lane.call("study.write", record);
    text.value = written.text;
    const losses = [...written.lost, leftOut > 0 && counted(leftOut, "further variation")].filter(Boolean);
    lost.textContent = losses.length > 0 ? `This leaves out: ${losses.join(", ")}.` : "";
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

  const panel = fold(
    "Share and export",
    false,
    row(field("Link", link), copier("link", link)),
    row(field("Position", position), copier("position", position)),
    field("Format", format),
    text,
    lost,
    row(button("Download", save), copier("record", text)),
  );
  panel.addEventListener("toggle", update);
  session.listen(update);
  return panel;
}

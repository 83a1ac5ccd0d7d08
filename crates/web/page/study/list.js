// The list of this browser's studies of a game.

import { el, fill } from "../dom.js";
import { notify } from "../notices.js";
import { aside, button, fold } from "../widgets.js";
import { counted } from "../words.js";
import { blankStudy } from "./address.js";
import { singleClick } from "./editing.js";
import { watchStudies } from "./stored.js";
import { Study } from "./study.js";

const NAMING_MOVES = 6;
const AT_RISK =
  "The browser's storage is full or turned off, so some of your work is kept only until this tab closes. " +
  "Download it under Share and export, or delete other studies.";

/** @param {StudyRecord} record */
function nameOf({ about, nodes }) {
  const opening = nodes.slice(1, NAMING_MOVES + 1).filter((node, index) => node.parent === index);
  const players = about.players?.filter(Boolean).join(" – ");
  return about.title || players || about.event || opening.map((node) => node.move).join(" ") || "A position";
}

/** @param {StoredStudy} study */
function summaryOf({ record, changed }) {
  const ends = record.nodes.length - new Set(record.nodes.slice(1).map((node) => node.parent)).size;
  const variations = ends - 1 + Number(record.nodes.slice(1).some((node) => node.parent === record.end));
  const time = new Date(changed).toLocaleString(undefined, { dateStyle: "short", timeStyle: "short" });
  const parts = [
    counted(record.nodes.length - 1, "move"),
    variations > 0 && counted(variations, "variation"),
  ];
  return [...parts.filter(Boolean), time].join(" · ");
}

/** @param {import("./session.js").Session} session */
export function createList(session) {
  const { signal } = session;
  const game = session.game.name;
  const list = el("ul", { class: "studies" });
  const warning = el("p", { class: "callout unsaved", role: "alert", hidden: true }, AT_RISK);
  /** @type {Map<string, {study: StoredStudy, restore: () => boolean}>} Each keeps its place in the list. */
  const deleted = new Map();

  /** @param {string} id */
  async function open(id) {
    const study = await Study.open(game, id, signal);
    if (study) session.open(study);
    else notify("that study has been deleted.");
  }

  /** @param {StoredStudy} study */
  async function remove(study) {
    if (study.id === session.study.id) session.open(await blankStudy(game, signal));
    deleted.set(study.id, { study, restore: Study.delete(game, study.id) });
    // There may be room now.
    Study.atRisk(game).forEach((unsaved) => unsaved.save());
    update();
  }

  /** @param {string} id */
  function restore(id) {
    if (!deleted.get(id)?.restore()) notify("the browser has no room for that study; delete another first.");
    update();
  }

  /** @param {StoredStudy} study */
  function item(study) {
    const { id } = study;
    const name = nameOf(study.record);
    const isDeleted = deleted.has(id);
    const isAtRisk = Study.atRisk(game).some((unsaved) => unsaved.id === id);
    const state = isDeleted ? "Deleted" : isAtRisk ? "Not saved" : summaryOf(study);
    const label = el("span", {}, el("strong", {}, name), el("small", { class: "soft" }, state));
    const opener = button(label, () => open(id), {
      class: "opener",
      disabled: isDeleted,
      "aria-current": id === session.study.id && "true",
      "data-key": `open ${id}`,
    });
    const verb = isDeleted ? "Restore" : "Delete";
    const other = button(
      verb,
      singleClick(() => (isDeleted ? restore(id) : remove(study))),
      { class: "small", "aria-label": `${verb} ${name}`, "data-key": `delete ${id}` },
    );
    return el("li", {}, opener, other);
  }

  function update() {
    warning.hidden = Study.atRisk(game).length === 0;
    if (!panel.open) return;
    const kept = Study.list(game);
    kept.forEach(({ id }) => deleted.delete(id));
    const studies = [...kept, ...[...deleted.values()].map(({ study }) => study)];
    studies.sort((left, right) => right.changed - left.changed);
    const focused = document.activeElement?.getAttribute("data-key");
    fill(list, studies.length > 0 ? studies.map(item) : el("li", { class: "soft" }, "There are none yet."));
    [...list.querySelectorAll("button")].find((it) => it.dataset.key === focused)?.focus();
  }

  const panel = fold("Studies", true, list, aside("This browser saves every change."));
  panel.addEventListener("toggle", update);
  session.listenToEdits(update);
  watchStudies(game, update, signal);
  return { panel, warning };
}

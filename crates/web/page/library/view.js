// Library: finding games, and reviewing many of them.

import { Lane, Refusal } from "../connection.js";
import { el, fill } from "../dom.js";
import { route, studyRoute } from "../routes.js";
import { thisTab } from "../storage.js";
import { filePicker } from "../uploads.js";
import { aside, button, card, field, row, select } from "../widgets.js";
import { capital, counted } from "../words.js";
import { createFilter } from "./filter.js";
import { findingCards } from "./findings.js";
import { addFile, gameList, problemList, studyOf } from "./games.js";

const LISTED_GAMES = 100;
const REVIEWED_GAMES = [10, 20, 50, 200, 2000];

/** @param {Context} context */
export function showLibrary({ game, root, signal }) {
  const key = `library-review.${game.name}`;
  const searches = new Lane(signal);
  const reviews = new Lane(signal);
  const filter = createFilter(game, search);
  const status = el("p", { class: "status", role: "status" });
  const found = el("div", { class: "stack" });
  const findings = el("div", { class: "stack" });
  const progress = el("progress", { hidden: true, "aria-label": "Review" });
  const reviewed = el("p", { class: "soft", role: "status" });
  /** @type {Pair<string>[]} */
  const counts = REVIEWED_GAMES.map((count) => [String(count), `The latest ${count.toLocaleString("en")}`]);
  const count = select(counts, "20");

  /** @param {LibraryGame} entry */
  async function open(entry) {
    const { id, tree } = await studyOf(game, entry, signal);
    location.hash = studyRoute(game.name, tree.lineTo(tree.endOf(0)), { id });
  }

  async function search() {
    const question = { game: game.name, filter: filter.read(), count: LISTED_GAMES };
    const onUpdate = (/** @type {number} */ share) =>
      (status.textContent = `Indexing… ${Math.round(100 * share)}%`);
    start.disabled = true;
    try {
      /** @type {Exploration} */
      const answer = await searches.call("library.explore", question, onUpdate);
      const { games, library_games: all, player, latest } = answer;
      const whose = player ? `${player}: ` : "";
      status.textContent =
        all > 0 ? `${whose}${games.toLocaleString("en")} of ${counted(all, "game")}` : "No games yet.";
      start.disabled = games === 0;
      const explorer = el("a", { href: route(game.name, "study") }, "Study's explorer");
      fill(
        found,
        games > 0 && gameList(game, latest, open),
        games > 0 && aside(explorer, " shows what was played in them, position by position."),
        problemList(answer),
      );
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      status.textContent = `${capital(error.message)}.`;
      fill(found);
    }
  }

  /** @param {boolean} isRunning */
  function setRunning(isRunning) {
    progress.hidden = stop.hidden = !isRunning;
    start.hidden = isRunning;
    reviewed.textContent = "";
  }

  async function review() {
    const question = { game: game.name, filter: filter.read(), count: Number(count.value) };
    setRunning(true);
    progress.removeAttribute("value");
    const asked = reviews.call("library.review", question, ([done, all]) => {
      progress.value = done / Math.max(all, 1);
      reviewed.textContent = `${done} of ${counted(all, "game")}`;
    });
    /** @type {ReviewSummary} */
    const summary = await asked.finally(() => setRunning(false));
    thisTab.set(key, summary);
    fill(findings, findingCards(game, summary));
  }

  /** @type {(file: File, beside: File[]) => Promise<void>} */
  const add = (file, beside) => addFile(game, file, beside, signal).then(search);
  const start = button("Review these games", review, { class: "primary" });
  const stop = button("Stop", () => reviews.cancel(), { hidden: true });
  const games = card("Games", filter.element, status, found);
  const files = card(
    "Add games",
    row(filePicker(add, signal)),
    aside(
      "A file that you choose or drop stays until the server stops. For a whole folder, start it with tetrarch serve --library FOLDER.",
    ),
  );
  const reviewCard = card(
    "Review many games",
    field("Games", count),
    row(start, stop),
    progress,
    reviewed,
    aside(
      "A game takes a few seconds, and is never reviewed twice. Name a player to count only their moves.",
    ),
  );
  const kept = thisTab.get(key);
  if (kept) fill(findings, findingCards(game, kept));
  const columns = [
    el("div", { class: "stack" }, games, files),
    el("div", { class: "stack" }, reviewCard, findings),
  ];
  fill(root, el("div", { class: "halves library" }, columns));
  return search();
}

// What people played from this position, beside the engine's scores.

import { Lane, Refusal } from "../connection.js";
import { el, fill } from "../dom.js";
import { createFilter } from "../library/filter.js";
import { gameList, problemList, studyOf } from "../library/games.js";
import { route } from "../routes.js";
import { choices } from "../storage.js";
import { aside, button, fold, table } from "../widgets.js";
import { capital, counted, scoreText } from "../words.js";

const LISTED_GAMES = 20;
/** A narrower part of a bar has no room for its number. */
const LEAST_LABELLED = 0.2;

/**
 * @param {ResultCounts} results
 * @param {number} mover
 * @param {string} name that side's
 */
function resultBar({ wins, draws, losses }, mover, name) {
  const all = wins + draws + losses;
  /** @type {[number, string][]} */
  const parts = [
    [wins, `side${mover}`],
    [draws, "drawn"],
    [losses, `side${1 - mover}`],
  ];
  const spans = parts.map(([count, kind]) => {
    const span = el(
      "span",
      { class: kind },
      count >= LEAST_LABELLED * all && count > 0 && `${Math.round((100 * count) / all)}%`,
    );
    span.style.flexGrow = String(count);
    return span;
  });
  const words = `${name} won ${wins}, drew ${draws} and lost ${losses}`;
  return (
    all > 0 && el("span", { class: "result-bar", role: "img", "aria-label": words, title: words }, spans)
  );
}

/** @param {import("./session.js").Session} session */
export function explorerPanel(session) {
  const { game, signal } = session;
  const lane = new Lane(signal);
  const filter = createFilter(game, refresh);
  const status = el("p", { class: "soft", role: "status" });
  const body = el("div", { class: "stack explorer" });
  /** @type {Map<string, HTMLElement>} */
  let scores = new Map();

  function showScores() {
    for (const [move, cell] of scores) {
      const ranked = session.layers.ranking?.find(({ line }) => line[0] === move);
      cell.textContent = ranked ? scoreText(ranked.score, true) : "";
    }
  }

  /** @param {Exploration} found */
  function show(found) {
    const { mover } = session.tree.node.frame;
    if (found.library_games === 0) {
      status.textContent = "";
      const link = el("a", { href: route(game.name, "library") }, "Library");
      return fill(
        body,
        aside("Add games under ", link, ", or start the server with --library FOLDER."),
        problemList(found),
      );
    }
    const whose = found.player ? ` of ${found.player}` : "";
    status.textContent = `${counted(found.games, "game")}${whose} reached this position.`;
    scores = new Map(found.moves.map(({ move }) => [move, el("span")]));
    const rows = found.moves.map((it) => {
      const name = it.opening !== found.opening && el("small", { class: "soft" }, it.opening);
      const link = button(it.move, () => session.play([it.move]), {
        class: "link",
        "aria-label": `Play ${it.move}`,
      });
      return [
        el("span", { class: "named" }, link, name),
        it.games.toLocaleString("en"),
        resultBar(it, mover, game.sides[mover]),
        scores.get(it.move),
      ];
    });
    showScores();
    const open = async (/** @type {LibraryGame} */ entry) => session.open(await studyOf(game, entry, signal));
    return fill(
      body,
      rows.length > 0 && table(["Move", "Games", "Results", "Engine"], rows),
      found.games > 0 && gameList(game, found.latest, open),
      problemList(found),
    );
  }

  async function refresh() {
    lane.cancel();
    // The moves that people played could give away a mistake that is being tried again.
    body.hidden = session.isQuiet;
    if (!panel.open || session.isQuiet) return;
    const question = {
      game: game.name,
      line: session.question(),
      filter: filter.read(),
      count: LISTED_GAMES,
    };
    const onUpdate = (/** @type {number} */ share) =>
      (status.textContent = `Indexing… ${Math.round(100 * share)}%`);
    // Until the answer comes, its rows are those of another position.
    body.inert = true;
    try {
      show(await lane.call("library.explore", question, onUpdate));
      body.inert = false;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      status.textContent = `${capital(error.message)}.`;
      fill(body);
    }
  }

  const filters = el("details", { open: filter.isSet() }, el("summary", {}, "Filter"), filter.element);
  const panel = fold("Explorer", choices.get("explorer") ?? game.has_library, status, body, filters);
  panel.querySelector("summary")?.addEventListener("click", () => choices.set("explorer", !panel.open));
  panel.addEventListener("toggle", refresh);
  session.listen(refresh);
  session.onRanking = showScores;
  return panel;
}

// A replay from the server, with what only a server can add.

import { Refusal, call } from "../connection.js";
import { el } from "../dom.js";
import { remember, route, studyRoute } from "../routes.js";
import { filterParameters, readFilter, wholeNumber } from "../watch/filter.js";
import { aside, button, download, row } from "../widgets.js";
import { showPlayer } from "./player.js";

/** @param {Replay} replay */
async function save(replay) {
  const response = await fetch("replay.html").catch(() => {
    throw new Refusal("the server is not answering");
  });
  // No text can then end the element that holds it.
  const json = JSON.stringify(replay).replaceAll("<", "\\u003c");
  const page = `${await response.text()}<script type="application/json" id="replay">${json}</script>\n`;
  download(`${replay.profile.name}-replay.html`, page);
}

/** @param {Context} context */
export async function showReplay({ game, root, params, signal }) {
  const source = {
    collection: params.get("shelf"),
    played: params.get("played"),
    number: Number(params.get("number") ?? 1) || 0,
  };
  const list = { shelf: source.collection, ...filterParameters(readFilter(params)) };
  const back = source.collection ? route(game.name, "games", list) : route(game.name, "play");
  const backLink = el("a", { href: back }, source.collection ? "← All its games" : "← Back to play");
  root.append(backLink);
  /** @type {Replay<string>} */
  const sent = await call("watch.replay", source, { signal });
  /** @type {Replay} */
  const replay = { ...sent, turns: sent.turns.map((turn) => JSON.parse(turn)) };
  const played = replay.turns.filter((turn) => !turn.moves[0]?.failed);
  const moves = played.flatMap((turn) => turn.moves);
  const progress = el("progress", { hidden: true, "aria-label": "best's notes" });

  /** @param {boolean} isAsking */
  function setAsking(isAsking) {
    progress.hidden = !isAsking;
    ask.disabled = isAsking;
  }

  /** @param {number} move */
  function onMove(move) {
    remember(route(game.name, "replay", { ...Object.fromEntries(params), move: move || null }));
  }

  async function comment() {
    setAsking(true);
    const asked = call("watch.comment", source, { signal, onUpdate: (share) => (progress.value = share) });
    /** @type {{played: string, best: BestMove | null}[]} */
    const comments = await asked.finally(() => setAsking(false));
    if (moves.some((move, index) => move.name !== comments[index]?.played))
      throw new Refusal("the database has another game under this number now; reload the page");
    moves.forEach((move, index) => (move.best = comments[index].best));
    // It stays, so that no other button slides under the pointer.
    ask.disabled = true;
    unnoted.hidden = true;
    player.refresh();
  }

  /** @param {Line} line */
  const study = (line) =>
    button("Study this game", () => {
      location.hash = studyRoute(replay.profile.name, line, {
        ply: line.moves.length - played.length + Math.min(player.turn(), played.length),
        ended: replay.ending && 1,
      });
    });
  const ask = button("Ask best", comment, {
    title: "Show what best would have played, and why, on each move",
  });
  const unnoted = aside("Its players left no notes. Ask best for its own.");
  unnoted.hidden = moves.some((move) => move.notes);
  const buttons = row(
    button("Save as HTML", () => save(replay)),
    ask,
    replay.line && study(replay.line),
  );
  const player = showPlayer(replay, root, {
    actions: [unnoted, buttons, progress, backLink],
    move: wholeNumber(params, "move") ?? 0,
    onMove,
    signal,
  });
}

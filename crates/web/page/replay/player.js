// A replay of any game. It needs no server, so a saved file shows it too.

import { rendererOf } from "../boards/index.js";
import { el, fill } from "../dom.js";
import { createGraph } from "../graph.js";
import { createScoreboard } from "../scoreboard.js";
import { choices } from "../storage.js";
import { aside, card, fold, layOut, rulesCard, toggle } from "../widgets.js";
import { capital } from "../words.js";
import { describeMove, isBestsToo, logText } from "./notes.js";
import { throttled } from "./place.js";
import { createTransport } from "./transport.js";

/** No game has more seats, so no seat's latest notes are older. */
const MAX_SEATS = 4;

/** @typedef {(move: ReplayedMove) => Notes | null} NotesOf */

/** @type {NotesOf} */
const playersNotes = (move) => move.notes;

/** @type {NotesOf} */
function bestsNotes(move) {
  if (!move.best?.notes) return null;
  // The board stands after the played move, where a line that begins with another does not fit.
  return isBestsToo(move) ? move.best.notes : { ...move.best.notes, line: null };
}

/**
 * The first side's lead: as each player scored it, or on a map as it stood.
 * @param {Replay} replay
 * @param {Frame[]} frames
 * @param {NotesOf} notesOf
 */
function course({ profile, turns }, frames, notesOf) {
  if (!profile.study) return [frames.map(({ counts }) => counts && counts[0] - counts[1])];
  const leads = turns.map(({ moves: [move] }) => {
    const score = notesOf(move)?.score;
    return { seat: move.seat, lead: typeof score === "number" ? score * (move.seat ? -1 : 1) : undefined };
  });
  return [0, 1].map((side) => [
    undefined,
    ...leads.map(({ seat, lead }) => (seat === side ? lead : undefined)),
  ]);
}

/**
 * @param {Replay} replay
 * @param {HTMLElement} root
 * @param {{actions?: Child[], move: number, onMove: (move: number) => void, signal?: AbortSignal}} options
 */
export function showPlayer(replay, root, { actions = [], move: firstShown, onMove, signal }) {
  const { profile: game, turns } = replay;
  const renderer = rendererOf(game);
  const frames = [replay.frame];
  turns.forEach((turn, index) => frames.push({ ...frames[index], ...turn.changes }));
  const board = renderer.create(replay.layout, game, () => {});
  const scoreboard = createScoreboard(game, replay.players);
  const key = `overlays.${game.name}`;
  /** @type {Set<string>} */
  const overlays = new Set(choices.get(key) ?? renderer.overlays.filter((it) => it[2]).map((it) => it[0]));
  const said = el("div", { class: "stack sayings" });
  const firstLogs = (replay.first_logs ?? []).flatMap((log, side) =>
    log ? [aside(`${game.sides[side]} printed before its first move:`), logText(log)] : [],
  );
  const legend = aside();
  const keepPlace = throttled(onMove, signal);
  let notesOf = playersNotes;
  const source = toggle("Draw best's notes, and not the players'", true, () => refresh());

  /**
   * @param {number} turn
   * @param {boolean} animate
   */
  function draw(turn, animate) {
    const noted = turn + Number(Boolean(renderer.looksAhead));
    const recent = turns
      .slice(Math.max(0, noted - (game.has_teams ? MAX_SEATS : 1)), noted)
      .flatMap((it) => it.moves);
    /** @type {Showing["notes"]} */
    const notes = [];
    recent.forEach((move) => (notes[move.seat] = notesOf(move)));
    board.show({ frame: frames[turn], animate, notes, lastSeat: recent.at(-1)?.seat, overlays });
    scoreboard.show(frames[turn]);
    graph.point(turn);
    keepPlace(turn);
    const moves = turns[noted - 1]?.moves.flatMap((move) => describeMove(move, game));
    fill(said, moves ?? aside(turn === 0 ? "The game is about to start." : "There are no more moves."));
    if (turn === 0) said.append(...firstLogs);
  }

  const transport = createTransport(turns.length, game.pace, draw, signal);
  const graph = createGraph(game.sides, transport.go);
  const redraw = () => draw(transport.turn(), false);

  /** Takes in notes that have changed. */
  function refresh() {
    source.hidden = !turns.some((turn) => turn.moves.some((move) => move.best));
    const isBests = !source.hidden && source.querySelector("input")?.checked;
    notesOf = isBests ? bestsNotes : playersNotes;
    graph.plot(course(replay, frames, notesOf), {
      greatest: game.study?.greatest,
      unit: game.study ? "" : renderer.counted,
    });
    const isScored = game.study && !graph.element.hidden;
    legend.textContent = isScored
      ? `${isBests ? "best's" : "The players'"} scores on ${game.sides[0]}'s moves (solid) and on ${game.sides[1]}'s (dashed).`
      : "";
    redraw();
  }

  const switches = renderer.overlays.map(([name, label]) =>
    toggle(label, overlays.has(name), (isOn) => {
      overlays[isOn ? "add" : "delete"](name);
      choices.set(key, [...overlays]);
      redraw();
    }),
  );
  // The whole log is folded away where each move shows its own piece.
  const isByMove = turns.some((turn) => turn.moves.some((move) => move.log));
  const logs = replay.logs.map(
    (log, side) => log !== "" && fold(`${game.sides[side]}'s log`, !isByMove, logText(log)),
  );
  const facts = el(
    "dl",
    {},
    replay.facts.flatMap(([name, value]) => [el("dt", {}, name), el("dd", {}, value)]),
  );
  layOut(
    root,
    [scoreboard.element, board.element, transport.element, graph.element, legend],
    [
      card(
        "Game",
        el("p", { class: "status" }, `${capital(replay.ending ?? "unfinished")}.`),
        facts,
        scoreboard.opening,
        actions,
      ),
      switches.length > 0 && card("Overlays", el("div", { class: "switches" }, switches)),
      card(renderer.looksAhead ? "The coming turn" : "The last move", source, said),
      ...logs,
      rulesCard(game),
    ],
  );
  transport.go(firstShown);
  refresh();
  return { refresh, turn: transport.turn };
}

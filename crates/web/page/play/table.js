// A game in progress. The server holds it, and this shows each state that it sends.

import { rendererOf } from "../boards/index.js";
import { Lane, call } from "../connection.js";
import { el, fill, onKeys, set } from "../dom.js";
import { announce, notify } from "../notices.js";
import { route, studyRoute } from "../routes.js";
import { createScoreboard } from "../scoreboard.js";
import { aside, button, card, confirmed, layOut, row, rulesCard } from "../widgets.js";
import { playerLabel } from "../words.js";
import { createClocks } from "./clocks.js";
import { createPad } from "./pad.js";
import { statusOf } from "./status.js";

/** An instant reply would hide what the person's own move did. */
const REPLY_MILLISECONDS = 450;
/** The pause after a pass. A game on a clock has none, since the person's time would run. */
const PASS_MILLISECONDS = 1500;

/** @param {PlayState} state */
function pauseAfter({ line, clocks }) {
  return line?.moves.at(-1) === "pass" && !clocks ? PASS_MILLISECONDS : REPLY_MILLISECONDS;
}

/**
 * @param {Context} context
 * @param {OpenGame} open
 * @param {{keep: (game: OpenGame) => void, leave: () => unknown}} host
 */
export function showTable({ game, root, signal }, open, { keep, leave }) {
  const renderer = rendererOf(game);
  const side = Number(open.terms.is_second);
  const lane = new Lane(signal);
  const players = [0, 1].map((seat) => (seat === side ? "you" : playerLabel(open.terms.opponent)));
  const scoreboard = createScoreboard(game, players);
  const clocks = createClocks(scoreboard.clocks, () => send("follow"), signal);
  const holder = el("div", { class: "holder" });
  const status = el("p", { class: "status", role: "status" });
  const moves = el("ol", { class: "played", "aria-label": "Moves" });
  /** @type {Board | undefined} */
  let board;
  /** @type {PlayState | undefined} */
  let state;
  /** @type {PlayState[]} */
  let unshown = [];
  /** @type {string | undefined} A key that was pressed while the others moved. */
  let early;
  let timer = 0;
  let isSent = false;

  /**
   * @param {string} verb
   * @param {string} [action]
   * @returns {Promise<unknown>}
   */
  async function send(verb, action) {
    const answer = await lane.call(`play.${verb}`, { id: open.id, turn: state?.turn, action }, receive);
    return answer?.is_closed ? reopen() : answer;
  }

  async function reopen() {
    if (!open.moves) {
      notify("the server no longer has that game, and its hidden moves were never sent to this page");
      return leave();
    }
    const progress = { moves: open.moves, clocks: open.clocks, forfeit: open.forfeit };
    open.id = await call("play.start", { ...open.terms, ...progress }, { signal }).catch((error) => {
      if (!signal.aborted) leave();
      throw error;
    });
    await send("follow");
  }

  /** Stores the clocks as they stand, so that the time of a move in progress is not given back. */
  function store() {
    open.clocks = clocks.read() ?? open.clocks;
    keep(open);
  }

  /** @param {PlayState} latest */
  function receive(latest) {
    open.moves = latest.moves;
    open.forfeit = latest.forfeit;
    clocks.set(latest.clocks);
    store();
    unshown.push(latest);
    if (!timer) showNext();
  }

  function showNext() {
    const before = state;
    const next = unshown.shift();
    timer = 0;
    if (!next || signal.aborted) return;
    state = next;
    isSent = false;
    draw(next, next.turn === (before?.turn ?? NaN) + 1);
    if (game.study && !next.legal && !next.ending) timer = setTimeout(showNext, pauseAfter(next));
    else if (unshown.length > 0) showNext();
    else if (early && next.legal) act(early);
  }

  /**
   * @param {PlayState} shown
   * @param {boolean} animate
   * @param {string} [hint]
   */
  function draw(shown, animate, hint) {
    const { frame, legal, line, ending } = shown;
    board ??= renderer.create(shown.layout, game, act);
    if (!board.element.parentNode) fill(holder, board.element);
    board.show({ frame, legal: legal ?? undefined, animate, hint, ownSeat: ending ? undefined : side });
    // After a forfeit the position still has a side to move.
    scoreboard.show(ending ? { counts: frame.counts, opening: frame.opening } : frame);
    const label = renderer.steering?.find((steer) => steer.action === hint)?.label ?? hint;
    const text = hint ? `Hint: ${label}.` : statusOf(shown, game, side);
    if (status.textContent !== text) status.textContent = text;
    root.dataset.turn = String(shown.turn);
    fill(
      moves,
      line?.moves.map((name) => el("li", {}, name)),
    ).scrollTop = moves.scrollHeight;
    if (animate && line) announce(`Last move ${line.moves.at(-1)}. ${frame.counts?.join(" to ")}.`);
    undo.disabled = !shown.can_undo;
    hintButton.disabled = Boolean(ending || (game.study && !legal));
    resign.disabled = Boolean(ending);
    newGame.classList.toggle("primary", Boolean(ending));
    const study = line && studyRoute(game.name, line, { review: ending && 1 });
    fill(set(studyLink, { href: study, hidden: !study }), ending ? "Review" : "Study");
    set(replayLink, { href: route(game.name, "replay", { played: open.id }), hidden: !ending });
  }

  /** @param {string} action */
  function act(action) {
    early = undefined;
    if (state?.ending) return;
    if (!state?.legal || isSent) return void (early = renderer.steering && action);
    if (!state.legal.includes(action)) return announce("That way is blocked.");
    isSent = true;
    return send("act", action);
  }

  /** @param {string} verb */
  function interrupt(verb) {
    clearTimeout(timer);
    timer = 0;
    unshown = [];
    early = undefined;
    isSent = true;
    return send(verb);
  }

  async function showHint() {
    const asked = state;
    const advice = asked?.legal && !isSent && /** @type {{name: string} | null} */ (await send("hint"));
    if (advice && asked === state) draw(asked, false, advice.name);
  }

  async function startAnother() {
    const labels = { yes: "Discard game", no: "Keep playing" };
    if (state?.ending || (await confirmed("This game is not over. Discard it?", labels, signal))) leave();
  }

  const undo = button("Undo", () => interrupt("undo"), { title: "Undo (U)", disabled: true });
  const hintButton = button("Hint", showHint, { title: "Hint (H)", disabled: true });
  const resign = button("Resign", () => interrupt("resign"));
  const newGame = button("New game", startAnother);
  const studyLink = el("a", { class: "button", hidden: true });
  const replayLink = el("a", { class: "button", hidden: true }, "Replay");
  signal.addEventListener("abort", store);
  onKeys({ u: () => undo.click(), h: () => hintButton.click() }, signal);
  const pad = renderer.steering && createPad(renderer.steering, act, signal);
  const help = pad
    ? "Steer with the arrow keys and Space, the pad, or a press on the board."
    : "Press a square, or Tab to the board and use the arrow keys and Enter.";
  const commands = el(
    "div",
    { class: "commands" },
    row(undo, hintButton, resign),
    row(newGame, studyLink, replayLink),
  );
  const panel = card(
    "Your game",
    status,
    el("div", { class: "controls" }, pad, commands),
    game.study && moves,
    scoreboard.opening,
  );
  panel.classList.add("your-game");
  layOut(root, [scoreboard.element, holder], [panel, rulesCard(game), aside(help)]);
  return send("follow");
}

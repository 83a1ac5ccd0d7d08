// A game in progress. The server holds it, and this shows each state that it sends.

import { rendererOf } from "../boards/index.js";
import { Lane, call } from "../connection.js";
import { el, fill, onKeys } from "../dom.js";
import { announce, notify } from "../notices.js";
import { route, studyRoute } from "../routes.js";
import { createScoreboard } from "../scoreboard.js";
import { aside, button, card, layOut, row, rulesCard } from "../widgets.js";
import { playerLabel } from "../words.js";
import { createClocks } from "./clocks.js";
import { createPad } from "./pad.js";

/** An instant reply would hide what the person's own move did. */
const REPLY_MILLISECONDS = 450;

/**
 * @param {PlayState} state
 * @param {Profile} game
 * @param {number} side
 */
function statusOf({ ending, winner, legal, line }, game, side) {
  if (ending) return `${winner === null ? "" : winner === side ? "You won! " : "You lost. "}${ending}.`;
  if (!game.study) return "Your move.";
  const hasPassed = line?.moves.at(-1) === "pass";
  const other = game.sides[1 - side];
  if (legal) return hasPassed ? `${other} had to pass. Your move.` : "Your move.";
  return `${hasPassed ? "You had to pass. " : ""}${other} is thinking…`;
}

/**
 * @param {Context} context
 * @param {OpenGame} open
 * @param {{keep: (game: OpenGame) => void, leave: () => unknown}} host
 */
export function showTable({ game, root, signal }, open, { keep, leave }) {
  const [renderer, side, lane] = [rendererOf(game), Number(open.terms.is_second), new Lane(signal)];
  const players = [0, 1].map((seat) => (seat === side ? "you" : playerLabel(open.terms.opponent)));
  const scoreboard = createScoreboard(game, players);
  const setClocks = createClocks(scoreboard.clocks, () => send("follow"), signal);
  const [holder, status, after] = [el("div"), el("p", { class: "status", role: "status" }), row()];
  const moves = el("ol", { class: "played", "aria-label": "Moves" });
  /** @type {Board | undefined} */
  let board;
  /** @type {PlayState | undefined} */
  let state;
  /** @type {PlayState[]} */
  let unshown = [];
  /** @type {string | undefined} A key that was pressed while the others moved. */
  let early;
  let [timer, isSent] = [0, false];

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
    open.id = await call("play.start", { ...open.terms, moves: open.moves }, { signal }).catch((error) => {
      if (!signal.aborted) leave();
      throw error;
    });
    await send("follow");
  }

  /** @param {PlayState} latest */
  function receive(latest) {
    keep(Object.assign(open, { moves: latest.moves }));
    setClocks(latest.clocks);
    unshown.push(latest);
    if (!timer) showNext();
  }

  function showNext() {
    const [before, next] = [state, unshown.shift()];
    timer = 0;
    if (!next || signal.aborted) return;
    [state, isSent] = [next, false];
    draw(next, next.turn === (before?.turn ?? NaN) + 1);
    if (game.study && !next.legal && !next.ending) timer = setTimeout(showNext, REPLY_MILLISECONDS);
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
    scoreboard.show(frame);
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
    const link = (/** @type {string} */ text, /** @type {string} */ href) =>
      el("a", { class: "button", href }, text);
    fill(
      after,
      button("New game", leave, { class: ending && "primary" }),
      line && link(ending ? "Review" : "Study", studyRoute(game.name, line, { review: ending && 1 })),
      ending && link("Replay", route(game.name, "replay", { played: open.id })),
    );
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
    [timer, unshown, early, isSent] = [0, [], undefined, true];
    return send(verb);
  }

  async function showHint() {
    const asked = state;
    const advice = asked?.legal && !isSent && /** @type {{name: string} | null} */ (await send("hint"));
    if (advice && asked === state) draw(asked, false, advice.name);
  }

  const undo = button("Undo", () => interrupt("undo"), { title: "Undo (U)", disabled: true });
  const hintButton = button("Hint", showHint, { title: "Hint (H)", disabled: true });
  const resign = button("Resign", () => interrupt("resign"));
  onKeys({ u: () => undo.click(), h: () => hintButton.click() }, signal);
  const pad = renderer.steering && createPad(renderer.steering, act, signal);
  const help = pad
    ? "Steer with the arrow keys and Space, the pad, or a press on the board."
    : "Press a square, or Tab to the board and use the arrow keys and Enter.";
  const controls = card("Your game", status, pad, row(undo, hintButton, resign), game.study && moves, after);
  layOut(root, [scoreboard.element, holder], [controls, rulesCard(game), aside(help)]);
  return send("follow");
}

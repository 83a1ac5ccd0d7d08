// The line that says how a game stands.

/**
 * How often the person has had to pass since last choosing a move.
 * @param {PlayState} state
 * @param {number} side
 */
function ownPasses({ line, frame }, side) {
  const moves = line?.moves ?? [];
  const latest = moves.length - (frame.mover === side ? 2 : 1);
  let count = 0;
  while (moves[latest - 2 * count] === "pass") count++;
  return count;
}

/**
 * A pass is told of until the person moves again, so that a quick reply does not hide it.
 * @param {PlayState} state
 * @param {Profile} game
 * @param {number} side
 */
function passNote(state, game, side) {
  if (!game.study || state.forfeit) return "";
  const count = ownPasses(state, side);
  if (count > 0) return count === 1 ? "You had to pass. " : `You had to pass ${count} times. `;
  return state.line?.moves.at(-1) === "pass" ? `${game.sides[1 - side]} had to pass. ` : "";
}

/**
 * @param {PlayState} state
 * @param {Profile} game
 * @param {number} side the person's
 */
export function statusOf(state, game, side) {
  const { ending, winner, legal, frame } = state;
  const note = passNote(state, game, side);
  if (ending)
    return `${note}${winner === null ? "" : winner === side ? "You won! " : "You lost. "}${ending}.`;
  if (legal || !game.study) return `${note}Your move.`;
  if (frame.mover === side) return "You have no move, and must pass.";
  return `${note}${game.sides[1 - side]} is thinking…`;
}

//! Asking a player of any kind for moves outside a match.

use std::cell::Cell;

use tetrarch_core::{
    Action, Agent, Briefing, Forfeit, GameState, Limit, Observation, PlayedMove, Result, Seat,
    Seed, Side, StopSignal, Turn,
};
use tetrarch_protocol::{Conditions, Entry, RunningPlayer};

use crate::entry::GameEntry;

/// Starts a player, unless its protocol cannot express the game so far.
pub fn start(
    game: &GameEntry,
    entry: &Entry,
    state: &dyn GameState,
    limit: Option<Limit>,
    conditions: &Conditions,
    stop: &StopSignal,
) -> Result<RunningPlayer> {
    check_start(game, entry, state)?;
    entry.start(game.rulebook(), limit, conditions, stop)
}

/// Fails if the player's protocol cannot express where the game began.
pub fn check_start(game: &GameEntry, entry: &Entry, state: &dyn GameState) -> Result<()> {
    if let Some((start, _)) = state.history()
        && let Ok(setup) = game.rulebook().parse_setup(&start.position())
    {
        entry.check_setup(&*setup)?;
    }
    Ok(())
}

/// Gets a player ready for `side`, in the game that begins at `start`.
pub fn new_game(
    agent: &mut dyn Agent,
    side: Side,
    start: &dyn GameState,
    seed: Seed,
    stop: &StopSignal,
) -> Result<(), Forfeit> {
    agent.new_game(side, seed, stop)?;
    brief(agent, side, &mut *start.duplicate(), false, stop)
}

/// Tells each seat of a side what the game tells before its first turn, or after its last.
pub(crate) fn brief(
    agent: &mut dyn Agent,
    side: Side,
    state: &mut dyn GameState,
    is_final: bool,
    stop: &StopSignal,
) -> Result<(), Forfeit> {
    for seat in (0..=u8::MAX).map(Seat).filter(|seat| seat.side() == side) {
        let Some(observation) = state.briefing(seat) else { break };
        agent.brief(&Briefing { seat, observation, is_final, stop })?;
    }
    Ok(())
}

/// Asks for an action, even a forced one. The move has the player's notes.
pub fn ask(
    agent: &mut dyn Agent,
    seat: Seat,
    observation: &dyn Observation,
    limit: Limit,
    stop: &StopSignal,
) -> Result<(Action, PlayedMove), Forfeit> {
    let notes = Cell::new(None);
    let keep = |latest| notes.set(Some(latest));
    let limit = &limit;
    let turn =
        Turn { seat, observation, limit, opponents_limit: limit, stop, on_notes: Some(&keep) };
    let action = agent.act(&turn)?;
    let played = PlayedMove::new(seat, observation.action_name(action));
    Ok((action, PlayedMove { notes: notes.take(), ..played }))
}

/// The same, but a forced pass is played without asking, as no protocol asks a guest for one.
pub fn ask_unless_forced(
    agent: &mut dyn Agent,
    seat: Seat,
    observation: &dyn Observation,
    limit: Limit,
    stop: &StopSignal,
) -> Result<(Action, PlayedMove), Forfeit> {
    match observation.automatic_action() {
        Some(action) => Ok((action, PlayedMove::new(seat, observation.action_name(action)))),
        None => ask(agent, seat, observation, limit, stop),
    }
}

//! Playing a record again, and checking it against the rules.

use tetrarch_core::{
    Error, GameRecord, GameResult, GameState, PlayedMove, Reason, Result, Termination,
};

use crate::entry::GameEntry;

/// Where a record's moves have led.
pub struct Replay {
    /// The game after them.
    pub state: Box<dyn GameState>,
    /// The turns that were played.
    pub turns: usize,
    /// The record's own result, or else the one that its moves give.
    pub result: GameResult,
}

impl GameEntry {
    /// A record's game before its moves.
    pub fn start_of(&self, record: &GameRecord) -> Result<Box<dyn GameState>> {
        match &record.start {
            Some(start) => Ok(start.duplicate()),
            None => {
                self.under_rules(&record.rules)?.new_state(&record.setup, record.seed.of_referee())
            }
        }
    }

    /// Fails unless a record's moves are legal, and give the result that it claims for them.
    pub fn check(&self, record: &GameRecord) -> Result<Replay> {
        self.replay(record, &mut |_, _| Ok(true))
    }

    /// The same, and `on_turn` sees the game after each turn, with that turn's actions. If it
    /// returns false, the replay ends there.
    pub fn replay(&self, record: &GameRecord, on_turn: &mut OnTurn) -> Result<Replay> {
        let mut state = self.start_of(record)?;
        let mut actions = Vec::new();
        let mut turns = 0;
        for (index, played) in record.moves.iter().enumerate() {
            let refuse = |cause: String| Error::input(cause).at(format_args!("move {}", turns + 1));
            let seats = state.seats_to_act();
            let &seat = seats
                .get(actions.len())
                .ok_or_else(|| refuse("the game is already over".into()))?;
            let name = || self.profile().seat_name(seat);
            if played.seat != seat {
                return Err(refuse(format!("it is the turn of {}, not {}", name(), played.seat.0)));
            }
            match state.observe(seat).parse_action(&played.name) {
                Ok(action) => actions.push(action),
                Err(error) if record.may_end_illegally && index + 1 == record.moves.len() => {
                    let detail = format!("forfeited at move {}: {error}", turns + 1);
                    let result =
                        GameResult::by_forfeit(seat.side(), Reason::Illegal.because(detail));
                    return Ok(Replay { state, turns, result });
                }
                Err(error) => return Err(refuse(format!("illegal action of {}: {error}", name()))),
            }
            if actions.len() == seats.len() {
                state.apply(&actions);
                actions.clear();
                turns += 1;
                if !on_turn(&mut *state, &record.moves[index + 1 - seats.len()..=index])? {
                    return Ok(Replay { state, turns, result: record.result.clone() });
                }
            }
        }
        let result = checked_result(&record.result, &*state)?;
        Ok(Replay { state, turns, result })
    }
}

type OnTurn<'a> = dyn FnMut(&mut dyn GameState, &[PlayedMove]) -> Result<bool> + 'a;

fn checked_result(claimed: &GameResult, end: &dyn GameState) -> Result<GameResult> {
    match (claimed.termination, end.outcome()) {
        (Termination::Unfinished, Some(outcome)) => {
            Ok(GameResult::by_rules(outcome, end.manner_of_ending()))
        }
        (Termination::Played, outcome) if claimed.forfeit.is_none() => {
            if outcome
                .is_none_or(|it| it.winner != claimed.winner || Some(it.score) != claimed.score)
            {
                return Err(Error::input("its moves do not give its result"));
            }
            Ok(GameResult { manner: end.manner_of_ending(), ..claimed.clone() })
        }
        _ => Ok(claimed.clone()),
    }
}

//! Playing recorded actions again under a referee.

use crate::{Error, Notes, Referee, Result, Seat};

/// One action of a recorded game.
#[derive(Debug, Clone, PartialEq)]
pub struct RecordedMove {
    /// Who took it, if the record says.
    pub seat: Option<Seat>,
    /// The action as it was written. It need not be legal.
    pub name: String,
    /// What its player said of it.
    pub notes: Option<Notes>,
}

/// Actions that are yet to be checked against the rules.
#[derive(Clone, Copy)]
pub struct Replay<'a> {
    /// Those of a simultaneous turn are in the order of their seats.
    pub moves: &'a [RecordedMove],
    /// Whether a forfeited game may end with its illegal action.
    pub may_end_illegally: bool,
    /// What errors call a seat.
    pub seat_name: &'a dyn Fn(Seat) -> String,
}

/// How far a [`Replay`] went.
#[derive(Debug, Clone, PartialEq)]
pub struct Replayed {
    /// The turns that were played.
    pub turns: usize,
    /// Who ended the game with an illegal action, and what was wrong with it.
    pub forfeit: Option<(Seat, Error)>,
}

impl Replay<'_> {
    /// Plays the actions, and after each turn calls `on_turn` with its number and its actions,
    /// until that returns false.
    pub fn play<R: Referee + ?Sized>(
        self,
        game: &mut R,
        mut on_turn: impl FnMut(&mut R, usize, &[(Seat, &RecordedMove)]) -> Result<bool>,
    ) -> Result<Replayed> {
        let mut actions = Vec::new();
        let mut turn = Vec::new();
        let mut turns = 0;
        for (index, step) in self.moves.iter().enumerate() {
            let number = turns + 1;
            let seats = game.seats_to_act();
            let refuse = |cause: String| Error::input(cause).at(format!("move {number}"));
            let seat = seats.get(actions.len());
            let &seat = seat.ok_or_else(|| refuse("the game is already over".into()))?;
            let name = || (self.seat_name)(seat);
            if let Some(Seat(other)) = step.seat.filter(|&named| named != seat) {
                return Err(refuse(format!("it is the turn of {}, not {other}", name())));
            }
            match game.observe(seat).parse_action(&step.name) {
                Ok(action) => actions.push(action),
                Err(error) if self.may_end_illegally && index + 1 == self.moves.len() => {
                    return Ok(Replayed { turns, forfeit: Some((seat, error)) });
                }
                Err(error) => return Err(refuse(format!("illegal action of {}: {error}", name()))),
            }
            turn.push((seat, step));
            if actions.len() == seats.len() {
                game.apply(&std::mem::take(&mut actions));
                turns = number;
                if !on_turn(game, number, &std::mem::take(&mut turn))? {
                    break;
                }
            }
        }
        Ok(Replayed { turns, forfeit: None })
    }
}

//! A game in progress as the front ends see it, whatever its type.

use std::any::Any;

use serde::Serialize;
use serde_json::{Map, Value};

use crate::{Drawing, Error, Notes, PlayedMove, Referee, Result, Seat, Side, quoted};

/// A [`Referee`] that can be copied, drawn and traced. Only the first two methods are required.
pub trait GameState: Referee + Any + Sync {
    /// A game that goes on from here by itself.
    fn duplicate(&self) -> Box<dyn GameState>;

    /// What `viewer` may see, or with none everything, and what a seat has noted.
    fn drawing(&self, viewer: Option<Side>, notes: Option<(Seat, &Notes)>) -> Drawing;

    /// The side from which a position is judged: the first that is to act, or would be.
    fn mover(&self) -> Side {
        self.seats_to_act().first().map_or(Side::First, |seat| seat.side())
    }

    /// For the game's own board on the page: what stays the same for the whole game.
    fn layout(&self) -> Value {
        Map::new().into()
    }

    /// For that board: the rest, as far as `viewer` may see it. By default the page shows the
    /// text of the [`drawing`](Self::drawing).
    fn frame(&self, viewer: Option<Side>) -> Value {
        let lines = match self.drawing(viewer, None) {
            Drawing::Map(picture) => picture.lines(),
            Drawing::Board { .. } => vec![self.position()],
        };
        to_json(&TextFrame { lines })
    }

    /// How a finished game ended, as words that can follow "wins" or "draw".
    fn manner_of_ending(&self) -> String {
        match self.outcome().map(|outcome| outcome.score) {
            Some(score) if !score.is_decisive() && score.hundredths() != 0 => {
                format!("by {}", score.units().abs())
            }
            _ => String::new(),
        }
    }

    /// Plays turns as a person writes them, and returns their actions. A turn of several seats is
    /// a letter from each. Every turn of a game has the same number of seats.
    fn play_text(&mut self, text: &str) -> Result<Vec<PlayedMove>> {
        let turns = text.split([' ', ',', '\t', '\r', '\n']).filter(|turn| !turn.is_empty());
        let mut moves = Vec::new();
        for (number, turn) in (1..).zip(turns) {
            let played = play_turn(self, turn);
            moves.extend(played.map_err(|error| error.at(format_args!("move {number}")))?);
        }
        Ok(moves)
    }

    /// Where the game began and the moves since, if it remembers them.
    fn history(&self) -> Option<(Box<dyn GameState>, Vec<PlayedMove>)> {
        None
    }

    /// Those moves as one text, which [`play_text`](Self::play_text) reads back.
    fn transcript(&self) -> Option<String> {
        None
    }

    /// The name of its opening, if that has one.
    fn opening(&self) -> Option<&'static str> {
        None
    }

    /// Lets the game go on past the length at which a match would call it a draw.
    fn remove_move_cap(&mut self) {}

    /// What its trace says of the set-up: a JSON object.
    fn trace_header(&self) -> Value {
        Map::new().into()
    }

    /// What its trace says of the last turn: a JSON object.
    fn trace_turn(&self) -> Value {
        to_json(&PositionTurn { position: self.position() })
    }

    /// The lines of its trace, given the header and every turn so far.
    fn trace(&self, header: Value, turns: Vec<Value>) -> Vec<Value> {
        std::iter::once(header).chain(turns).collect()
    }
}

#[derive(Serialize)]
struct TextFrame {
    lines: Vec<String>,
}

#[derive(Serialize)]
struct PositionTurn {
    position: String,
}

/// A struct as a JSON value. Its maps must have strings for keys.
pub fn to_json(value: &impl Serialize) -> Value {
    serde_json::to_value(value).expect("our structs have only strings for keys")
}

fn play_turn<R: Referee + ?Sized>(game: &mut R, text: &str) -> Result<Vec<PlayedMove>> {
    let seats = game.seats_to_act();
    let words = match seats.len() {
        0 => return Err(Error::input("the game is over")),
        1 => vec![text],
        _ => text.split_inclusive(|_| true).collect(),
    };
    if words.len() != seats.len() {
        let text = quoted(text);
        return Err(Error::input(format!("{text} is no turn, which has a letter for each side")));
    }
    let mut actions = Vec::new();
    let mut moves = Vec::new();
    for (&seat, word) in seats.iter().zip(words) {
        let observation = game.observe(seat);
        let action = observation.parse_listed_action(word)?;
        moves.push(PlayedMove::new(seat, observation.action_name(action)));
        actions.push(action);
    }
    game.apply(&actions);
    Ok(moves)
}

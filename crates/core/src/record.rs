//! A game that has been played, wherever it comes from.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::{BySide, FailedMove, GameResult, GameState, Notes, PlayerLog, Seat, Seed, Side};

/// One seat's action.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PlayedMove {
    /// Who took it.
    pub seat: Seat,
    /// The action in the game's notation. In a record that is yet to be checked, it may be illegal.
    pub name: String,
    /// The time that a referee charged for it.
    pub time: Option<Duration>,
    /// What its player said of it.
    pub notes: Option<Notes>,
}

impl PlayedMove {
    /// One of which nothing else is known.
    pub fn new(seat: Seat, name: String) -> Self {
        Self { seat, name, time: None, notes: None }
    }
}

/// Who played, where and when. What is not known is empty.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Details {
    /// The players' names.
    pub players: BySide<String>,
    /// Their ratings, as the file has them.
    pub ratings: BySide<String>,
    /// `YYYY`, `YYYY-MM` or `YYYY-MM-DD`, or else as the file has it.
    pub date: String,
    /// The tournament.
    pub event: String,
    /// The place or the server.
    pub site: String,
    /// The round of the tournament.
    pub round: String,
    /// The game's own name.
    pub title: String,
    /// The name of the format that it was read from.
    pub format: Option<&'static str>,
    /// Its other tags, under that format's names.
    pub tags: Vec<(String, String)>,
    /// What the file held that a record does not, such as `komi`.
    pub unread: Vec<&'static str>,
}

/// What is said of one move, and what else could have been played.
#[derive(Debug, Clone, PartialEq)]
pub struct Annotation<M = String> {
    /// Free text.
    pub comment: String,
    /// PGN's numeric annotation glyphs (NAGs): 1 to 6 are `!`, `?`, `!!`, `??`, `!?` and `?!`.
    pub marks: Vec<u8>,
    /// Its value for its player.
    pub score: Option<f64>,
    /// The time that it took.
    pub seconds: Option<f64>,
    /// Its node's other properties in SGF, such as labels on the board.
    pub properties: Vec<(String, String)>,
    /// Lines to play in its place, in order.
    pub variations: Vec<Variation<M>>,
}

impl<M> Default for Annotation<M> {
    fn default() -> Self {
        Self {
            comment: String::new(),
            marks: Vec::new(),
            score: None,
            seconds: None,
            properties: Vec::new(),
            variations: Vec::new(),
        }
    }
}

/// By the number of the move in its line, from 1. The one at 0 has a comment that comes before the
/// first move. In the main line, the one after the last move has variations that go on from the end.
pub type Annotations<M = String> = BTreeMap<usize, Annotation<M>>;

/// A line beside another. Its own first move has no variations, since those are its siblings.
#[derive(Debug, Clone, PartialEq)]
pub struct Variation<M = String> {
    /// At least one, passes included.
    pub moves: Vec<M>,
    /// What is said of them.
    pub annotations: Annotations<M>,
}

impl<M> Variation<M> {
    /// One of which nothing is said.
    pub fn new(moves: Vec<M>) -> Self {
        Self { moves, annotations: Annotations::new() }
    }
}

/// A game from a match, a database, a file or a person. It may start anywhere and stop early.
#[derive(Clone, Default)]
pub struct GameRecord {
    /// Its number in its file or database, from 1.
    pub id: u64,
    /// The name of its rules.
    pub rules: String,
    /// The opening or map of a match's game.
    pub setup: String,
    /// The origin of the game's and the players' random choices, in a match's game.
    pub seed: Seed,
    /// The game before the moves. Without it, that follows from the set-up and the seed.
    pub start: Option<Arc<dyn GameState>>,
    /// The actions. Those of a simultaneous turn are in the order of their seats.
    pub moves: Vec<PlayedMove>,
    /// Whether its format ends a forfeited game with the illegal action.
    pub may_end_illegally: bool,
    /// How it ended.
    pub result: GameResult,
    /// Who played, where and when.
    pub details: Details,
    /// The name of its opening, if it was read from a file or a database.
    pub opening: Option<&'static str>,
    /// Its comments, marks and variations.
    pub annotations: Annotations,
    /// The players' limits, such as `time=100ms`.
    pub limits: BySide<String>,
    /// What the players printed.
    pub logs: BySide<PlayerLog>,
}

impl GameRecord {
    /// A game with no result of its own: it has whatever its moves lead to.
    pub fn new(start: Arc<dyn GameState>, rules: &str, moves: Vec<PlayedMove>) -> Self {
        Self {
            id: 1,
            rules: rules.to_owned(),
            start: Some(start),
            moves,
            result: GameResult::unfinished(),
            ..Self::default()
        }
    }

    /// The names of its moves.
    pub fn move_names(&self) -> Vec<&str> {
        self.moves.iter().map(|played| played.name.as_str()).collect()
    }

    /// What its player printed on the move with that index, if anything.
    pub fn printed_on(&self, index: usize) -> Option<String> {
        self.logs[self.moves.get(index)?.seat.side()].printed_on(Some(index))
    }

    /// The turn on which a side forfeited, if it did, and what it printed then.
    pub fn failed_move(&self, side: Side) -> Option<(&FailedMove, Option<String>)> {
        let log = &self.logs[side];
        let failed = log.failed_move.as_ref()?;
        // In a simultaneous turn, the other side's move may be stored after it.
        let last = log.marks.last().and_then(|mark| mark.on_move);
        let is_own_move =
            |index| self.moves.get(index).is_some_and(|it: &PlayedMove| it.seat.side() == side);
        let last = last.filter(|&index| !is_own_move(index));
        Some((failed, last.and_then(|index| log.printed_on(Some(index)))))
    }

    /// Keeps only the first `count` moves. A game that loses any loses its result too.
    pub fn truncate(&mut self, count: usize) {
        if count < self.moves.len() {
            self.moves.truncate(count);
            self.annotations.retain(|&number, _| number <= count);
            self.result = GameResult::unfinished();
        }
    }
}

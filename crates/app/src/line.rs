//! A position as text that can be stored, with the moves that led to it.

use serde::{Deserialize, Serialize};
use tetrarch_core::{Alternating, Game, GameRecord, GameState, History, Result};

use crate::entry::GameEntry;

/// Some moves of a game with alternating turns.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct GameLine {
    /// The name of its rules.
    pub rules: String,
    /// The position before the moves.
    pub start: String,
    /// The moves.
    pub moves: Vec<String>,
}

impl GameLine {
    /// The first `plies` moves of a record that has its start.
    pub fn of(record: &GameRecord, plies: usize) -> Self {
        Self {
            rules: record.rules.clone(),
            start: record.start.as_ref().map(|start| start.position()).unwrap_or_default(),
            moves: record.moves.iter().take(plies).map(|played| played.name.clone()).collect(),
        }
    }

    /// A position with no moves before it.
    pub(crate) fn at(rules: &str, position: String) -> Self {
        Self { rules: rules.to_owned(), start: position, moves: Vec::new() }
    }

    /// The start of a game's variant, under its rules.
    pub fn start_of(game: &GameEntry) -> Result<Self> {
        Ok(Self::at(game.rulebook().rules(), game.position(None, "")?.position()))
    }

    pub(crate) fn of_history<G: Game>(rules: &str, history: &History<G>) -> Self {
        let moves = history.moves().iter().map(ToString::to_string).collect();
        Self { rules: rules.to_owned(), start: history.start().to_string(), moves }
    }

    /// The same with more moves.
    #[must_use]
    pub fn extended(&self, moves: &[String]) -> Self {
        Self { moves: [&self.moves, moves].concat(), ..self.clone() }
    }

    /// The game after the moves.
    pub fn state(&self, game: &GameEntry) -> Result<Box<dyn GameState>> {
        let game = game.with_rules(Some(&self.rules))?;
        let mut state = game.position(Some(&self.start), &self.moves.join(" "))?;
        state.remove_move_cap();
        Ok(state)
    }

    pub(crate) fn history<G: Game>(&self) -> Result<History<G>> {
        let rulebook = Alternating::<G>::default().under_rules(&self.rules)?;
        History::parse(rulebook.parse_position(&self.start)?, &self.moves.join(" "))
    }
}

//! The moves from a study's start to one of its positions.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use tetrarch_app::GameEntry;
use tetrarch_core::{Error, GameRecord, GameResult, GameState, Result};

use crate::replay::ending;

pub(crate) const MAX_PLIES: usize = 2000;

#[derive(Deserialize)]
pub(crate) struct StudyLine {
    pub rules: Option<String>,
    /// A position, or a variant's name.
    pub start: Option<String>,
    pub moves: Vec<String>,
    /// The moves before this one are of no interest.
    #[serde(default)]
    pub from: usize,
}

#[derive(Serialize)]
pub(super) struct StudyPlace {
    r#move: Option<String>,
    frame: Value,
    ending: Option<String>,
}

/// The frame before the moves of interest, and after each.
#[derive(Serialize)]
pub(super) struct Walk {
    pub layout: Value,
    pub places: Vec<StudyPlace>,
}

pub(super) fn too_long() -> Error {
    Error::input(format!("the page studies games of up to {MAX_PLIES} moves"))
}

impl StudyPlace {
    pub fn of(game: &GameEntry, state: &dyn GameState, name: Option<String>) -> Self {
        let result =
            state.outcome().map(|outcome| GameResult::by_rules(outcome, state.manner_of_ending()));
        Self {
            r#move: name,
            frame: state.frame(None),
            ending: result.and_then(|result| ending(game, &result)),
        }
    }
}

impl StudyLine {
    /// It has the passes that the line may leave out.
    pub fn record(&self, game: &GameEntry) -> Result<GameRecord> {
        if self.moves.len() > MAX_PLIES {
            return Err(too_long());
        }
        let game = game.with_rules(self.rules.as_deref())?;
        let mut start = match game.with_variant(self.start.as_deref()) {
            Ok(variant) => variant.position(None, "")?,
            Err(_) => game
                .position(self.start.as_deref(), "")
                .map_err(|error| error.at("the position"))?,
        };
        start.remove_move_cap();
        let moves = start.duplicate().play_text(&self.moves.join(" "))?;
        Ok(GameRecord::new(start.into(), game.rulebook().rules(), moves))
    }

    pub fn end(&self, game: &GameEntry) -> Result<Box<dyn GameState>> {
        Ok(game.check(&self.record(game)?)?.state)
    }

    pub(super) fn walk(&self, game: &GameEntry) -> Result<Walk> {
        let record = self.record(game)?;
        let from = self.from.min(record.moves.len());
        let mut state = game.start_of(&record)?;
        state.play_text(&record.move_names()[..from].join(" "))?;
        let mut places = vec![StudyPlace::of(game, &*state, None)];
        for played in &record.moves[from..] {
            state.play_text(&played.name)?;
            places.push(StudyPlace::of(game, &*state, Some(played.name.clone())));
        }
        Ok(Walk { layout: state.layout(), places })
    }
}

//! What a person has chosen to play.

use serde::Deserialize;
use tetrarch_core::{Result, Seed};

use crate::venue::{Ground, Venue};

#[derive(Deserialize)]
pub(super) struct Terms {
    pub game: String,
    rules: Option<String>,
    board: Option<String>,
    /// Whether to start from a random balanced opening.
    opening: bool,
    pub is_second: bool,
    pub opponent: String,
    /// Seconds for the game, and for each move.
    pub clock: Option<[u64; 2]>,
    pub seed: u64,
    /// What has been played, if the game is taken up again after the server has lost it.
    #[serde(default)]
    pub moves: Vec<String>,
}

impl Terms {
    /// The game, and the text of its set-up.
    pub fn ground(&self, venue: &dyn Venue) -> Result<(Ground, String)> {
        let ground = venue.ground(self.rules.as_deref(), self.board.as_deref())?;
        let setup = ground.setup(self.opening, Seed(self.seed).child(3))?.text().to_owned();
        Ok((ground, setup))
    }

    pub fn referee_seed(&self) -> Seed {
        Seed(self.seed).child(2)
    }
}

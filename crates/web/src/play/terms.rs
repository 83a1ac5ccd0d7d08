//! What a person has chosen to play.

use serde::Deserialize;
use tetrarch_core::{Result, Seed};

use crate::adapter::{ConfiguredGame, GameAdapter};

#[derive(Deserialize)]
pub(super) struct SessionSettings {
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

impl SessionSettings {
    /// The game, and the text of its set-up.
    pub fn configured(&self, adapter: &dyn GameAdapter) -> Result<(ConfiguredGame, String)> {
        let configured = adapter.configured(self.rules.as_deref(), self.board.as_deref())?;
        let setup = configured.setup(self.opening, Seed(self.seed).child(3))?.text().to_owned();
        Ok((configured, setup))
    }

    pub fn referee_seed(&self) -> Seed {
        Seed(self.seed).child(2)
    }
}

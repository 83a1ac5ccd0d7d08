//! The flags that say where a game starts.

use std::path::{Path, PathBuf};

use clap::Args;
use tetrarch_app::GameEntry;
use tetrarch_core::{Error, GameState, Result, Setup};

use super::{RulesFlags, refuse_flags};

#[derive(Debug, Args)]
pub(crate) struct PositionFlags {
    /// The position to start from [default: the variant's start]
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, conflicts_with = "variant")]
    position: Option<String>,

    /// Start where a recorded game ends: a file in any format, or - for standard input
    #[arg(long, value_name = "FILE", conflicts_with_all = ["position", "map"])]
    from: Option<PathBuf>,

    /// Which game of that file, if it holds several
    #[arg(long, value_name = "N", requires = "from")]
    id: Option<u64>,

    /// Start after only this many of its moves, passes included
    #[arg(long, value_name = "N", requires = "from")]
    ply: Option<usize>,

    /// Moves to play from there, in the game's notation
    #[arg(long, value_name = "TEXT")]
    moves: Option<String>,

    /// The map to start from
    #[arg(long, value_name = "MAP", conflicts_with = "position")]
    pub map: Option<String>,

    #[command(flatten)]
    pub rules: RulesFlags,
}

impl PositionFlags {
    pub fn is_set_up(&self) -> bool {
        self.position.is_some() || self.moves.is_some() || self.from.is_some()
    }

    /// Fails on any flag that the game has no use for.
    pub fn check(&self, game: &GameEntry) -> Result<()> {
        let profile = game.profile();
        refuse_flags(
            profile.name,
            &[
                ("--position", self.position.is_some() && !profile.has_positions),
                ("--moves", self.moves.is_some() && !profile.has_positions),
                ("--from", self.from.is_some() && profile.has_traces()),
                ("--map", self.map.is_some() && profile.maps.is_none()),
            ],
        )
    }

    /// Where these flags lead, in a game that has their rules already.
    pub fn state(&self, game: &GameEntry) -> Result<Box<dyn GameState>> {
        self.check(game)?;
        let moves = self.moves.as_deref().unwrap_or_default();
        let mut state = if let Some(path) = &self.from {
            let mut state = self.recorded_state(game, path)?;
            state.play_text(moves).map_err(|error| error.at("--moves"))?;
            state
        } else {
            let map = self.map.as_deref().map(|name| game.map(name)).transpose()?;
            let start = self.position.as_deref().or(map.as_deref().map(Setup::text));
            game.position(start, "").map_err(|error| error.at("--position"))?;
            game.position(start, moves).map_err(|error| error.at("--moves"))?
        };
        state.remove_move_cap();
        Ok(state)
    }

    fn recorded_state(&self, game: &GameEntry, path: &Path) -> Result<Box<dyn GameState>> {
        let record = self.rules.open(game, path)?.one(self.id)?;
        let names = record.move_names();
        let too_far = || Error::input(format!("--ply: the game has {} moves", names.len()));
        let moves = names.get(..self.ply.unwrap_or(names.len())).ok_or_else(too_far)?;
        // Play goes on under the command's rules, which a guest is told, and not under the file's.
        let state = game.position(Some(&game.start_of(&record)?.position()), &moves.join(" "));
        state.map_err(|error| {
            error.at(format_args!("--from, under {} rules", game.rulebook().rules()))
        })
    }
}

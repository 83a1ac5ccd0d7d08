//! `weights`: a player's settings, as a file to start from.

use serde_json::json;
use tetrarch_core::{Error, Game, PlayerSpec, Resources, Result};

use crate::arguments::GameName;
use crate::console::Console;

#[derive(Debug, clap::Args)]
#[command(after_help = "For example:\n  tetrarch weights loa > mine.toml\n  \
    tetrarch match loa classic:weights=mine.toml classic")]
pub(crate) struct Arguments {
    #[command(flatten)]
    game: GameName,

    /// The player, with any options to write into the file [default: classic for loa]
    #[arg(long, value_name = "SPEC")]
    player: Option<PlayerSpec>,
}

pub(super) fn run<G: Game>(arguments: &Arguments, console: &Console) -> Result<()> {
    let spec = arguments.player.clone().map_or_else(|| G::ADJUSTABLE_PLAYER.parse(), Ok)?;
    let file = G::player(&spec, &Resources::default())?.settings_file().ok_or_else(|| {
        Error::input(format!("the player {} has no weights to edit by hand", spec.name()))
    })?;
    console.report(&json!({ "player": spec.name(), "toml": file }), file.trim_end())
}

//! `weights`: a player's settings, as a file to start from.

use serde::Serialize;
use tetrarch_core::{Error, PlayerSpec, Resources, Result, Rulebook};
use tetrarch_lab::TunedPlayer;

use crate::console::Console;
use crate::flags::GameName;

#[derive(Debug, clap::Args)]
#[command(after_help = "For example:\n  tetrarch weights loa > mine.toml\n  \
    tetrarch match loa classic:weights=mine.toml classic")]
pub(crate) struct WeightsArguments {
    #[command(flatten)]
    game: GameName,

    /// The player, with any options to write into the file
    #[arg(long, value_name = "SPEC", value_parser = tetrarch_files::parse_player)]
    player: Option<PlayerSpec>,
}

#[derive(Serialize)]
struct WeightsJson<'a> {
    player: &'a str,
    toml: &'a str,
}

pub(crate) fn run(
    rulebook: &dyn Rulebook,
    arguments: &WeightsArguments,
    console: &Console,
) -> Result<()> {
    let spec = arguments.player.clone().map_or_else(|| rulebook.adjustable_player().parse(), Ok)?;
    let name = spec.name();
    let own = rulebook.agent(&spec, &Resources::default())?.settings_file();
    let subject = TunedPlayer::new(rulebook, spec.to_string().parse()?, None)?;
    if subject.parameters.is_empty() {
        return Err(Error::input(format!("the player {name} has no weights to edit by hand")));
    }
    let heading =
        format!("Weights for {name}, in {}. Load them with {name}:weights=FILE.", rulebook.title());
    let file = own.unwrap_or_else(|| subject.weights_file(&heading, &[]));
    console.report(&WeightsJson { player: name, toml: &file }, file.trim_end())
}

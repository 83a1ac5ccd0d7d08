//! `solve`: the result of perfect play.

pub(super) mod alternating;
pub(super) mod simultaneous;

use std::path::PathBuf;

use tetrarch_core::{Limit, PlayerSpec};

use crate::arguments::{GameName, Limits, Machine, Where};

#[derive(Debug, clap::Args)]
#[command(after_help = "A limit applies to each position. With none, solving runs to the end.")]
pub(crate) struct Arguments {
    #[command(flatten)]
    game: GameName,

    /// A file of problems (OBF for othello, otherwise a position on each line), or - for standard input
    #[arg(conflicts_with_all = ["position", "moves", "variant", "map"])]
    file: Option<PathBuf>,

    #[command(flatten)]
    place: Where,

    #[command(flatten)]
    limits: Limits,

    #[command(flatten)]
    machine: Machine,

    /// The engine's options, such as best:weights=FILE
    #[arg(long, value_name = "SPEC", default_value = "best")]
    player: PlayerSpec,
}

impl Arguments {
    fn limit(&self) -> Limit {
        self.player.limit().or(self.limits.given()).unwrap_or(Limit::None)
    }
}

//! The flags of `solve`.

use std::path::PathBuf;

use tetrarch_core::{Limit, PlayerSpec};

use crate::flags::position::PositionFlags;
use crate::flags::{GameName, LimitFlags, ResourceFlags};

#[derive(Debug, clap::Args)]
#[command(
    after_help = "A limit applies to each position, or to each move with --all-moves. With none, solving runs to the end."
)]
pub(crate) struct SolveArguments {
    #[command(flatten)]
    game: GameName,

    /// A file of problems (OBF, or a position on each line), or - for standard input
    #[arg(conflicts_with_all = ["position", "moves", "variant", "map", "from"])]
    pub file: Option<PathBuf>,

    #[command(flatten)]
    pub place: PositionFlags,

    /// Solve every legal move, and not only the best
    #[arg(long)]
    pub all_moves: bool,

    /// Find only whether it is a win, a draw or a loss, which is quicker
    #[arg(long)]
    pub wld: bool,

    /// Prove any win or loss, and not the fastest, which is far quicker
    #[arg(long)]
    any: bool,

    /// Write a certificate for verify; this implies --any
    #[arg(long, value_name = "FILE", conflicts_with_all = ["file", "all_moves"])]
    pub proof: Option<PathBuf>,

    /// Replace that file if it exists
    #[arg(long, requires = "proof")]
    pub force: bool,

    /// Keep the work in this file and resume from it; this implies --any [default: in the cache, after a minute]
    #[arg(long, value_name = "FILE", conflicts_with_all = ["file", "all_moves"])]
    pub checkpoint: Option<PathBuf>,

    #[command(flatten)]
    pub limits: LimitFlags,

    #[command(flatten)]
    pub machine: ResourceFlags,

    /// The engine's options, such as best:weights=FILE
    #[arg(long, value_name = "SPEC", default_value = "best", value_parser = tetrarch_files::parse_player)]
    pub player: PlayerSpec,
}

impl SolveArguments {
    /// The flags of games without margins, and whether each is given.
    pub fn proof_flags(&self) -> [(&'static str, bool); 3] {
        [
            ("--any", self.any),
            ("--proof", self.proof.is_some()),
            ("--checkpoint", self.checkpoint.is_some()),
        ]
    }

    pub fn limit(&self) -> Limit {
        self.player.limit().or(self.limits.given()).unwrap_or(Limit::None)
    }
}

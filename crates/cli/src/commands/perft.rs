//! `perft`: counts the leaves of the move tree, to check and to time move generation.

use serde::Serialize;
use tetrarch_app::GameEntry;
use tetrarch_core::{Error, Result};

use crate::console::{self, Console};
use crate::flags::GameName;
use crate::flags::position::PositionFlags;
use crate::printing::{effort, timed};

#[derive(Debug, clap::Args)]
pub(crate) struct PerftArguments {
    #[command(flatten)]
    game: GameName,

    /// Plies to count to
    #[arg(long, value_name = "N")]
    depth: i64,

    #[command(flatten)]
    place: PositionFlags,
}

#[derive(Serialize)]
struct PerftJson {
    depth: u8,
    nodes: u64,
    seconds: f64,
}

pub(crate) fn run(game: &GameEntry, arguments: &PerftArguments, console: &Console) -> Result<()> {
    let game = arguments.place.rules.apply(game)?;
    let analysis = game.analysis().ok_or_else(|| game.lacks("move tree"))?;
    let deepest = analysis.max_perft_depth();
    let depth = u8::try_from(arguments.depth).ok();
    let depth = depth
        .filter(|depth| (1..=deepest).contains(depth))
        .ok_or_else(|| Error::input(format!("--depth: perft takes a depth from 1 to {deepest}")))?;
    let state = arguments.place.state(&game)?;
    let stop = console.stop();
    let spinner = console::progress(None).with_message("counting");
    let (leaves, time) = timed(|| analysis.perft(&*state, depth, console.kernel, stop));
    drop(spinner);
    let Some(leaves) = leaves else { return Ok(()) };
    console.report(
        &PerftJson { depth, nodes: leaves, seconds: time.as_secs_f64() },
        format_args!("depth {depth}: {}", effort(leaves, time)),
    )
}

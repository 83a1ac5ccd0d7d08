//! `perft`: counts the leaves of the move tree, to check and to time move generation.

use serde_json::json;
use tetrarch_core::{Error, Result};
use tetrarch_records::Recorded;

use crate::console::{self, Console};
use crate::flags::GameName;
use crate::flags::position::PositionFlags;
use crate::printing::{effort, timed};

#[derive(Debug, clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    game: GameName,

    /// Plies to count to
    #[arg(long, value_name = "N")]
    depth: i64,

    #[command(flatten)]
    place: PositionFlags,
}

pub(crate) fn run<G: Recorded>(arguments: &Arguments, console: &Console) -> Result<()> {
    let depth = u8::try_from(arguments.depth).ok();
    let depth =
        depth.filter(|depth| (1..=G::MAX_PERFT_DEPTH).contains(depth)).ok_or_else(|| {
            Error::input(format!("--depth: perft takes a depth from 1 to {}", G::MAX_PERFT_DEPTH))
        })?;
    let position = arguments.place.position::<G>()?;
    let stop = console.stop();
    let spinner = console::progress(None).with_message("counting");
    let (leaves, time) = timed(|| G::perft(&position, depth, console.kernel, stop));
    drop(spinner);
    let Some(leaves) = leaves else { return Ok(()) };
    console.report(
        &json!({ "depth": depth, "nodes": leaves, "seconds": time.as_secs_f64() }),
        format_args!("depth {depth}: {}", effort(leaves, time)),
    )
}

//! `play`: a person against any player, in the terminal or from a pipe.

pub(crate) mod alternating;
mod input;
pub(crate) mod on_map;
mod steering;

use std::path::PathBuf;
use std::time::UNIX_EPOCH;

use tetrarch_core::{Error, Result, Seed, Side, quoted};
use tetrarch_protocol::Entry;

use crate::flags::position::PositionFlags;
use crate::flags::{GameName, GuestFlags, LimitFlags, ResourceFlags};

#[derive(Debug, clap::Args)]
#[command(after_help = "With no limit, the opponent takes one second a move, or 20ms on a map.")]
pub(crate) struct Arguments {
    #[command(flatten)]
    game: GameName,

    /// The opponent: any player; othello, loa and fruit have best:level=1 (a beginner's) to best:level=10 [default: the strongest]
    #[arg(long, visible_alias = "opponent", value_name = "SPEC")]
    player: Option<Entry>,

    /// Your side, such as black or white [default: the side to move]
    #[arg(long)]
    side: Option<String>,

    #[command(flatten)]
    pub place: PositionFlags,

    #[command(flatten)]
    limits: LimitFlags,

    #[command(flatten)]
    machine: ResourceFlags,

    /// Decides the opponent's random choices [default: a new one for each game]
    #[arg(long)]
    seed: Option<u64>,

    /// The moves of all agents together after which a game of capture ends [default: 1200]
    #[arg(long, value_name = "N", help_heading = "Games on maps")]
    move_limit: Option<u32>,

    /// Who suggests your moves, and plays your side's other agent [default: best]
    #[arg(long, visible_alias = "teammate", value_name = "SPEC", help_heading = "Games on maps")]
    team: Option<Entry>,

    /// Steer nothing, and watch --team play --player
    #[arg(long, help_heading = "Games on maps")]
    watch: bool,

    /// Write the game's trace to this new file
    #[arg(long, value_name = "FILE", help_heading = "Games on maps")]
    record: Option<PathBuf>,

    #[command(flatten)]
    guests: GuestFlags,
}

impl Arguments {
    fn seed(&self) -> Seed {
        let clock = || UNIX_EPOCH.elapsed().unwrap_or_default().subsec_micros().into();
        Seed(self.seed.unwrap_or_else(clock))
    }
}

/// A side goes by its name, its initial, or the letter of its pieces.
fn parse_side(text: &str, sides: [(&str, Option<char>); 2]) -> Result<Side> {
    let is_named = |side: &Side| {
        let (name, letter) = sides[side.index()];
        let mut forms =
            [name, &name[..1]].map(String::from).into_iter().chain(letter.map(String::from));
        forms.any(|form| form.eq_ignore_ascii_case(text.trim()))
    };
    Side::BOTH.into_iter().find(is_named).ok_or_else(|| {
        let sides = sides.map(|(name, _)| name).join(" or ").to_lowercase();
        Error::input(format!("--side: unknown side {}; choose {sides}", quoted(text)))
    })
}

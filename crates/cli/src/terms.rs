//! The flags that say how games are played, for `match`, `tune` and `ablate`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use tetrarch_arena::{Entry, Match, parse_setups};
use tetrarch_core::cpu::InstructionSet;
use tetrarch_core::{Clock, Limit, Resources, Result, Rulebook, Seed, Setup, Setups};

use crate::arguments::{Guests, Limits, Maps, Rules, hash_size, or_all_cores, thread_count};
use crate::commands::parse_file;

#[derive(Debug, clap::Args)]
pub(crate) struct Terms {
    #[command(flatten)]
    limits: Limits,

    /// Each side's time for the game, and its increment, such as 10s+0.1s
    #[arg(long, conflicts_with = "Limits")]
    clock: Option<Clock>,

    #[command(flatten)]
    pub rules: Rules,

    #[command(flatten)]
    pub maps: Maps,

    /// A file with moves or a position, or a map's name, on each line, or none [default: balanced openings, or fresh maps]
    #[arg(long, value_name = "FILE", conflicts_with = "names")]
    openings: Option<PathBuf>,

    /// Decides the openings and the players' random choices
    #[arg(long, default_value_t = 0)]
    seed: u64,

    /// Games to play at once [default: all cores]
    #[arg(long, value_name = "N", value_parser = thread_count())]
    jobs: Option<usize>,

    /// The size of each built-in player's hash table, in MB
    #[arg(long, value_name = "MB", default_value_t = 16, value_parser = hash_size())]
    hash: usize,

    #[command(flatten)]
    guests: Guests,

    /// Start each guest afresh for every game
    #[arg(long, help_heading = "Guests")]
    restart: bool,

    /// Suspend each guest while it is not to move, so that it cannot think then (Unix)
    #[arg(long, help_heading = "Guests")]
    suspend: bool,
}

/// The game that [`Terms`] name, whatever its shape.
pub(crate) struct Venue<'a> {
    pub rulebook: &'a dyn Rulebook,
    /// Those that the user has named, if the game is played on maps.
    pub maps: Option<Vec<Arc<dyn Setup>>>,
}

impl Terms {
    pub fn to_match<'a>(
        &self,
        venue: &Venue<'a>,
        players: [Entry; 2],
        kernel: InstructionSet,
    ) -> Result<Match<'a>> {
        let rulebook = venue.rulebook;
        let setups = match &self.openings {
            None => match venue.maps.clone().filter(|maps| !maps.is_empty()) {
                Some(maps) => Setups::Listed(maps),
                None => rulebook.default_setups()?,
            },
            Some(path) if path == Path::new("none") => {
                Setups::Listed(vec![rulebook.parse_setup("")?])
            }
            Some(path) => parse_file(path, |text| parse_setups(rulebook, text))?,
        };
        let mut contest = Match::new(rulebook, players, setups);
        contest.limit = self.limits.given().or(self.clock.map(Limit::Clock));
        contest.seed = Seed(self.seed);
        contest.jobs = or_all_cores(self.jobs);
        contest.conditions =
            self.guests.conditions(Resources { threads: 1, hash_megabytes: self.hash, kernel });
        contest.conditions.restart = self.restart;
        contest.conditions.suspend = self.suspend;
        Ok(contest)
    }
}

//! The flags that say how games are played, for `match`, `rate`, `tune` and `ablate`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use tetrarch_app::GameEntry;
use tetrarch_arena::Match;
use tetrarch_core::{Clock, Limit, Resources, Result, Seed, Setups};
use tetrarch_files as files;
use tetrarch_protocol::{Entry, Sandbox};
use tetrarch_tournament::MatchCluster;

use super::with_move_limit;
use crate::console;
use crate::console::Console;
use crate::flags::{
    GuestFlags, LimitFlags, MapFlags, RulesFlags, hash_size, or_all_cores, refuse_flags,
    thread_count,
};

#[derive(Debug, clap::Args)]
pub(crate) struct MatchFlags {
    #[command(flatten)]
    pub rules: RulesFlags,

    #[command(flatten)]
    pub maps: MapFlags,

    /// A file of games or positions, or with a map's name on each line, or none [default: balanced openings, or fresh maps]
    #[arg(long, value_name = "FILE", conflicts_with = "names")]
    openings: Option<PathBuf>,

    /// Use only this many plies of each game of that file [default: all, or 8 if it has a result]
    #[arg(long, value_name = "N", requires = "openings")]
    opening_plies: Option<usize>,

    #[command(flatten)]
    pub run: RunFlags,
}

/// Those that hold whatever the rules and openings.
#[derive(Debug, clap::Args)]
pub(crate) struct RunFlags {
    #[command(flatten)]
    limits: LimitFlags,

    /// Each side's time for the game, and its increment, such as 10s+0.1s
    #[arg(long, conflicts_with = "LimitFlags")]
    clock: Option<Clock>,

    /// Decides the openings and the players' random choices
    #[arg(long, default_value_t = 0)]
    seed: u64,

    /// Games to play at once [default: all cores, or a cluster's workers]
    #[arg(long, value_name = "N", value_parser = thread_count())]
    jobs: Option<usize>,

    /// Play on a Dask cluster: its scheduler's address or file, or local to start one here
    #[arg(long, value_name = "ADDRESS")]
    cluster: Option<String>,

    /// The size of each built-in player's hash table, in MB
    #[arg(long, value_name = "MB", default_value_t = 16, value_parser = hash_size())]
    hash: usize,

    #[command(flatten)]
    guests: GuestFlags,

    /// Start each guest afresh for every game
    #[arg(long, help_heading = "Guests")]
    restart: bool,

    /// Run each guest as a tournament runs a submission: afresh for every game, in a sandbox (Linux)
    #[arg(long, help_heading = "Guests")]
    sandbox: bool,

    /// Suspend each guest while it is not to move, so that it cannot think then
    #[arg(long, help_heading = "Guests")]
    suspend: bool,
}

/// The game that [`MatchFlags`] name, whatever its shape.
pub(crate) struct MatchGame {
    pub game: GameEntry,
    pub setups: Setups,
    /// The file that they come from.
    pub openings: Option<PathBuf>,
}

/// Makes inputs of the files that a guest's name mentions, such as its script, which it opens itself.
pub(crate) fn add_inputs_of(player: &Entry) -> Result<()> {
    if player.built_in().is_some() {
        return Ok(());
    }
    let name = player.to_string();
    let mut words = files::command_line::split(&name).unwrap_or_default();
    // The path of a contest's bot may hold spaces, and is not quoted.
    words.push(name);
    let parts = words.iter().flat_map(|word| possible_paths(word));
    parts.map(Path::new).filter(|path| path.is_file()).try_for_each(files::add_input)
}

/// Each stretch of a word from one separator to a later one, since a path may hold separators too.
fn possible_paths(word: &str) -> Vec<&str> {
    const MAX_PARTS: usize = 32;
    let separators = word.match_indices([':', ',', '=', '+', '"']).map(|(at, _)| at);
    let ends = Vec::from_iter(separators.chain([word.len()]));
    let mut paths = Vec::new();
    let mut start = 0;
    for (index, first_end) in ends.iter().enumerate() {
        paths.extend(ends[index..].iter().take(MAX_PARTS).map(|&end| &word[start..end]));
        start = first_end + 1;
    }
    paths
}

impl MatchFlags {
    /// The game under the rules, and on the set-ups, that they name.
    pub fn game(&self, game: &GameEntry) -> Result<MatchGame> {
        let has_maps = game.profile().maps.is_some();
        refuse_flags(
            game.name(),
            &[
                ("--map", !self.maps.names.is_empty() && !has_maps),
                ("--opening-plies", self.opening_plies.is_some() && has_maps),
            ],
        )?;
        let game = with_move_limit(&self.rules.apply(game)?, self.maps.move_limit)?;
        let setups = match &self.openings {
            Some(path) => game.read_setups(path, self.opening_plies, &console::notify)?,
            None if self.maps.names.is_empty() => game.rulebook().default_setups()?,
            None => {
                let maps = game.maps(&self.maps.names)?;
                Setups::Listed(maps.into_iter().map(|(_, map)| map).collect())
            }
        };
        Ok(MatchGame { game, setups, openings: self.openings.clone() })
    }
}

impl RunFlags {
    pub fn seed(&self) -> Seed {
        Seed(self.seed)
    }

    pub fn to_match<'a>(
        &self,
        match_game: &'a MatchGame,
        players: [Entry; 2],
        console: &Console,
    ) -> Result<Match<'a>> {
        players.iter().try_for_each(add_inputs_of)?;
        let rulebook = match_game.game.rulebook();
        let setups = match_game.setups.clone();
        let mut matchup = Match::new(rulebook, players, setups);
        matchup.limit = self.limits.given().or(self.clock.map(Limit::Clock));
        matchup.seed = self.seed();
        matchup.own_files.extend(match_game.openings.clone());
        matchup.jobs = or_all_cores(self.jobs);
        matchup.conditions = self.guests.conditions(Resources {
            threads: 1,
            hash_megabytes: self.hash,
            kernel: console.kernel,
            book: true,
        });
        matchup.conditions.restart = self.restart || self.sandbox;
        matchup.conditions.suspend = self.suspend;
        if self.sandbox {
            let sandbox = matchup.sandbox.insert(Sandbox::default());
            sandbox.probe("leave out --sandbox").map_err(|error| error.at("--sandbox"))?;
        }
        if let Some(address) = &self.cluster {
            let cluster = MatchCluster::connect(address, matchup.jobs, console.stop())?;
            matchup.jobs = self.jobs.unwrap_or(cluster.workers());
            matchup.cluster = Some(Arc::new(cluster));
        }
        Ok(matchup)
    }
}

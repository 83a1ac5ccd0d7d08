//! The flags that say how games are played, for `match`, `tune` and `ablate`.

use std::path::{Path, PathBuf};

use tetrarch_arena::{Match, parse_setups};
use tetrarch_core::cpu::InstructionSet;
use tetrarch_core::{
    Alternating, Clock, Limit, MapGame, Resources, Result, Rulebook, Seed, Setups,
};
use tetrarch_files as files;
use tetrarch_protocol::Entry;
use tetrarch_records::Recorded;

use crate::flags::{
    GuestFlags, LimitFlags, MapFlags, RulesFlags, hash_size, or_all_cores, refuse_flags,
    thread_count,
};
use crate::games;
use crate::input_files::parse_file;

#[derive(Debug, clap::Args)]
pub(crate) struct MatchFlags {
    #[command(flatten)]
    limits: LimitFlags,

    /// Each side's time for the game, and its increment, such as 10s+0.1s
    #[arg(long, conflicts_with = "LimitFlags")]
    clock: Option<Clock>,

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
    guests: GuestFlags,

    /// Start each guest afresh for every game
    #[arg(long, help_heading = "Guests")]
    restart: bool,

    /// Suspend each guest while it is not to move, so that it cannot think then (Unix)
    #[arg(long, help_heading = "Guests")]
    suspend: bool,
}

/// The game that [`MatchFlags`] name, whatever its shape.
pub(crate) struct MatchGame<'a> {
    pub rulebook: &'a dyn Rulebook,
    /// The openings or maps that the user has named.
    pub setups: Option<Setups>,
    pub is_on_maps: bool,
}

/// Makes inputs of the files that a guest's name mentions, such as its script, which it opens itself.
pub(crate) fn add_inputs_of(player: &Entry) -> Result<()> {
    if player.built_in().is_some() {
        return Ok(());
    }
    let name = player.to_string();
    let mut words = shell_words::split(&name).unwrap_or_default();
    // The path of a contest's bot may hold spaces, and is not quoted.
    words.push(name);
    let parts = words.iter().flat_map(|word| word.split([':', ',', '=', '+']));
    parts.map(Path::new).filter(|path| path.is_file()).try_for_each(files::add_input)
}

impl MatchFlags {
    /// The set-ups of `--openings`, where `read` reads a file.
    fn openings(
        &self,
        rulebook: &dyn Rulebook,
        read: impl FnOnce(&Path) -> Result<Setups>,
    ) -> Result<Option<Setups>> {
        let start = || Ok(Setups::Listed(vec![rulebook.parse_setup("")?]));
        self.openings
            .as_deref()
            .map(|path| if path == "none" { start() } else { read(path) })
            .transpose()
    }

    pub fn recorded_openings<G: Recorded>(
        &self,
        rulebook: Alternating<G>,
    ) -> Result<Option<Setups>> {
        self.openings(&rulebook, |path| games::openings(path, rulebook, self.opening_plies))
    }

    pub fn listed_maps<G: MapGame>(&self, game: &G) -> Result<Option<Setups>> {
        refuse_flags(G::NAME, &[("--opening-plies", self.opening_plies.is_some())])?;
        let maps: Vec<_> =
            self.maps.names.iter().map(|name| game.map(name)).collect::<Result<_>>()?;
        let listed =
            self.openings(game, |path| parse_file(path, |text| parse_setups(game, text)))?;
        Ok(listed.or((!maps.is_empty()).then_some(Setups::Listed(maps))))
    }

    pub fn to_match<'a>(
        &self,
        match_game: &MatchGame<'a>,
        players: [Entry; 2],
        kernel: InstructionSet,
    ) -> Result<Match<'a>> {
        players.iter().try_for_each(add_inputs_of)?;
        let rulebook = match_game.rulebook;
        let setups = match_game.setups.clone().map_or_else(|| rulebook.default_setups(), Ok)?;
        let mut contest = Match::new(rulebook, players, setups);
        contest.limit = self.limits.given().or(self.clock.map(Limit::Clock));
        contest.own_files.extend(self.openings.clone());
        contest.seed = Seed(self.seed);
        contest.jobs = or_all_cores(self.jobs);
        contest.conditions = self.guests.conditions(Resources {
            threads: 1,
            hash_megabytes: self.hash,
            kernel,
            book: true,
        });
        contest.conditions.restart = self.restart;
        contest.conditions.suspend = self.suspend;
        Ok(contest)
    }
}

//! The flags of `match`, and the match that they describe.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use tetrarch_arena::{EloModel, Entry, Match, Sprt, parse_setups};
use tetrarch_core::cpu::InstructionSet;
use tetrarch_core::{Clock, Error, Limit, Resources, Result, Rulebook, Seed, Setup, Setups};

use crate::arguments::{
    GameName, Guests, Limits, Maps, Rules, hash_size, or_all_cores, thread_count,
};
use crate::commands::parse_file;

pub(super) const MAX_GAMES: u64 = 1_000_000_000;

const EXAMPLES: &str = "\
A player is built in, as best or best:level=3, or is any program, as in
  'ugi:./engine --flag'   'json:python3 bot.py'   'gtp,time=1s:gtp-rhino'
  'nboard,depth=14,cwd=FOLDER,option.NAME=VALUE:./ntest x'
or is a contest's bot, as in path/myTeam.py or path/mybot.js:runtime=node.
With no limit, players take 100ms a move, and a contest's bots get its clocks.
Built-in players use one thread.";

#[derive(Debug, Clone, Copy, clap::ValueEnum)]
enum Model {
    Logistic,
    Normalized,
}

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    #[command(flatten)]
    game: GameName,

    /// The player to be judged; the score is told from its side
    a: Entry,

    /// Its opponent
    b: Entry,

    /// Games to play, in pairs that swap sides [default: 100, or as many as --sprt needs]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=MAX_GAMES))]
    games: Option<u64>,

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

    /// Keep every game in this SQLite file, and play only those that it lacks
    #[arg(long, value_name = "FILE")]
    pub(super) db: Option<PathBuf>,

    /// Keep each player's notes on its moves too, such as its score and line [default on maps]
    #[arg(long, requires = "db")]
    notes: bool,

    /// Keep no notes
    #[arg(long, requires = "db", conflicts_with = "notes")]
    no_notes: bool,

    /// Play until it is clear whether A's lead is nearer ELO0 or ELO1 [default: 0,10]
    #[arg(long, value_name = "ELO0,ELO1", help_heading = "Sequential test")]
    #[arg(num_args = 0..=1, default_missing_value = "0,10", value_parser = parse_bounds)]
    sprt: Option<[f64; 2]>,

    /// The kind of Elo that the bounds are in
    #[arg(long, value_name = "MODEL", help_heading = "Sequential test", requires = "sprt")]
    #[arg(value_enum, ignore_case = true, default_value = "logistic")]
    sprt_model: Model,

    /// The chance of accepting ELO1 wrongly
    #[arg(long, help_heading = "Sequential test", requires = "sprt", default_value_t = 0.05)]
    alpha: f64,

    /// The chance of accepting ELO0 wrongly
    #[arg(long, help_heading = "Sequential test", requires = "sprt", default_value_t = 0.05)]
    beta: f64,

    #[command(flatten)]
    guests: Guests,

    /// Start each guest afresh for every game
    #[arg(long, help_heading = "Guests")]
    restart: bool,

    /// Suspend each guest while it is not to move, so that it cannot think then (Unix)
    #[arg(long, help_heading = "Guests")]
    suspend: bool,
}

fn parse_bounds(text: &str) -> Result<[f64; 2]> {
    let bounds = text.trim().trim_matches(['[', ']']).split_once(',');
    let bounds =
        bounds.and_then(|(low, high)| Some([low.trim().parse().ok()?, high.trim().parse().ok()?]));
    bounds.ok_or_else(|| Error::input("write two numbers of Elo, as in 0,20"))
}

impl Arguments {
    pub(super) fn to_match<'a>(
        &self,
        rulebook: &'a dyn Rulebook,
        maps: Option<Vec<Arc<dyn Setup>>>,
        kernel: InstructionSet,
    ) -> Result<Match<'a>> {
        let keeps_notes = self.notes || maps.is_some() && !self.no_notes;
        let setups = match &self.openings {
            None => match maps.filter(|maps| !maps.is_empty()) {
                Some(maps) => Setups::Listed(maps),
                None => rulebook.default_setups()?,
            },
            Some(path) if path == Path::new("none") => {
                Setups::Listed(vec![rulebook.parse_setup("")?])
            }
            Some(path) => parse_file(path, |text| parse_setups(rulebook, text))?,
        };
        let model = match self.sprt_model {
            Model::Logistic => EloModel::Logistic,
            Model::Normalized => EloModel::Normalized,
        };
        let sprt = self.sprt.map(|bounds| Sprt::new(model, bounds, self.alpha, self.beta));

        let mut contest = Match::new(rulebook, [self.a.clone(), self.b.clone()], setups);
        contest.sprt = sprt.transpose().map_err(|error| error.at("--sprt"))?;
        contest.games = self.games.or(self.sprt.and(Some(MAX_GAMES))).unwrap_or(contest.games);
        contest.limit = self.limits.given().or(self.clock.map(Limit::Clock));
        contest.seed = Seed(self.seed);
        contest.jobs = or_all_cores(self.jobs);
        contest.keeps_notes = keeps_notes;
        contest.conditions =
            self.guests.conditions(Resources { threads: 1, hash_megabytes: self.hash, kernel });
        contest.conditions.restart = self.restart;
        contest.conditions.suspend = self.suspend;
        Ok(contest)
    }
}

//! The commands, and the groups of flags that several of them share.

use std::num::NonZero;
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::RangedU64ValueParser;
use clap::{Args, ColorChoice, Parser, Subcommand};
use tetrarch_core::cpu::InstructionSet;
use tetrarch_core::{
    Alternating, Error, Game, History, Limit, MapGame, Resources, Result, Rulebook, Setup,
    Simultaneous, Spectacle,
};
use tetrarch_protocol::Conditions;
use tetrarch_records::Recorded;

use crate::commands::printing::names;
use crate::commands::{
    ablate, analyze, bench, best, book, convert, engine, eval, matches, new_bot, perft, play,
    replay, serve, solve, tournament, train, tune, weights,
};
use crate::games::Games;

pub(crate) const MAX_GAMES: u64 = 1_000_000_000;

/// An engine and bot workshop for grid games.
#[derive(Debug, Parser)]
#[command(name = "tetrarch", version, after_help = "Start with: tetrarch serve")]
pub(crate) struct Arguments {
    #[command(subcommand)]
    pub command: Command,

    #[command(flatten)]
    globals: GlobalFlags,
}

#[derive(Debug, Args)]
pub(crate) struct GlobalFlags {
    /// Print JSON Lines, and nothing else, on standard output
    #[arg(long, global = true, help_heading = "Global options")]
    pub json: bool,

    /// The instruction set to compute with: auto, avx512, avx2 or portable
    #[arg(long, global = true, help_heading = "Global options")]
    #[arg(env = "TETRARCH_KERNEL", default_value = "auto", value_name = "NAME")]
    pub kernel: InstructionSet,

    /// When to use colour; auto honours NO_COLOR
    #[arg(long, global = true, help_heading = "Global options")]
    #[arg(default_value = "auto", value_name = "WHEN")]
    pub color: ColorChoice,
}

#[derive(Debug, Subcommand)]
pub(crate) enum Command {
    /// Play, study and watch in a browser
    Serve(serve::Arguments),
    /// Play against the computer in the terminal
    Play(Box<play::Arguments>),
    /// Find the best move in a position
    Best(best::Arguments),
    /// Find the result of perfect play, for one position or a file of them
    Solve(solve::Arguments),
    /// Show a player's static evaluation of a position
    Eval(eval::Arguments),
    /// Play two players against each other, and estimate the difference in strength
    Match(Box<matches::Arguments>),
    /// Run a contest between many players, as a TOML file describes it
    Tournament(tournament::Arguments),
    /// List the games of a file or of a match's database, or step through one
    Replay(replay::Arguments),
    /// Write games in another format
    Convert(convert::Arguments),
    /// Review a game: score every move, and find where it was lost
    Analyze(analyze::Arguments),
    /// Build or extend an opening book
    Book(book::Arguments),
    /// Write a small working bot to start from
    NewBot(new_bot::Arguments),
    /// Play as the engine of another program, by UGI, NBoard, GTP or JSON
    Engine(engine::Arguments),
    /// Improve a player's parameters, and measure the gain
    Tune(Box<tune::Arguments>),
    /// Measure what each of a player's features is worth
    Ablate(Box<ablate::Arguments>),
    /// Learn evaluation weights by self-play
    Train(train::Arguments),
    /// Print a player's weights, as a file to edit and load
    Weights(weights::Arguments),
    /// Count the leaves of the move tree
    Perft(perft::Arguments),
    /// Measure speed on fixed work
    Bench(bench::Arguments),
    /// Run a contest's bot for another of our processes
    #[command(hide = true)]
    Host(GameName),
    /// Print a completion script for a shell
    Completions {
        /// The shell that will read it
        shell: clap_complete::Shell,
    },
}

/// The list of games is filled in, and the name read, where the games are known.
#[derive(Debug, Args)]
pub(crate) struct GameName {
    /// The game
    game: String,
}

#[derive(Debug, Args)]
pub(crate) struct RulesFlags {
    /// The set of rules; loa has standard, olympiad, openspiel and playstrategy, capture has maintained and berkeley, and fruit has kit and server
    #[arg(long, value_name = "NAME")]
    pub rules: Option<String>,

    /// The board and its start; loa has 8x8, 6x6 and scrambled-eggs
    #[arg(long, value_name = "NAME")]
    pub variant: Option<String>,
}

impl RulesFlags {
    pub fn rulebook<G: Game>(&self) -> Result<Alternating<G>> {
        let mut rulebook = Alternating::default();
        if let Some(name) = &self.rules {
            rulebook = rulebook.under_rules(name).map_err(|error| error.at("--rules"))?;
        }
        if let Some(name) = &self.variant {
            rulebook = rulebook.in_variant(name).map_err(|error| error.at("--variant"))?;
        }
        Ok(rulebook)
    }

    pub fn map_game<G: MapGame>(&self, move_limit: Option<u32>) -> Result<G> {
        refuse_flags(G::NAME, &[("--variant", self.variant.is_some())])?;
        G::configured(self.rules.as_deref(), move_limit)
    }
}

/// Fails if any of these flags, which other games have, was given.
pub(crate) fn refuse_flags(game: &str, flags: &[(&str, bool)]) -> Result<()> {
    let given = flags.iter().find(|(_, is_given)| *is_given);
    given.map_or(Ok(()), |(flag, _)| Err(Error::input(format!("{flag} does not apply to {game}"))))
}

#[derive(Debug, Args)]
pub(crate) struct MapFlags {
    /// For capture a .lay file, RANDOM<seed>, harbour, cloister, orchard or yard; for fruit a board's number or file; match takes several
    #[arg(long = "map", value_name = "MAP", help_heading = "Games on maps")]
    pub names: Vec<String>,

    /// The moves of all agents together after which a game of capture ends [default: 1200]
    #[arg(long, value_name = "N", help_heading = "Games on maps")]
    pub move_limit: Option<u32>,
}

impl MapFlags {
    pub fn refuse(&self, game: &str) -> Result<()> {
        let (has_map, has_limit) = (!self.names.is_empty(), self.move_limit.is_some());
        refuse_flags(game, &[("--map", has_map), ("--move-limit", has_limit)])
    }
}

#[derive(Debug, Args)]
pub(crate) struct PositionFlags {
    /// The position to start from [default: the variant's start]
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, conflicts_with = "variant")]
    position: Option<String>,

    /// Start where a recorded game ends: a file in any format, or - for standard input
    #[arg(long, value_name = "FILE", conflicts_with_all = ["position", "map"])]
    from: Option<PathBuf>,

    /// Which game of that file, if it holds several
    #[arg(long, value_name = "N", requires = "from")]
    id: Option<u64>,

    /// Start after only this many of its moves, passes included
    #[arg(long, value_name = "N", requires = "from")]
    ply: Option<usize>,

    /// Moves to play from there, such as f5d6c3, 'b1-b3 a2-c2' or 'EN TT'
    #[arg(long, value_name = "TEXT")]
    moves: Option<String>,

    /// The map to start from: for fruit a board's number or file; for capture a .lay file, RANDOM<seed>, harbour, cloister, orchard or yard
    #[arg(long, value_name = "MAP", conflicts_with = "position")]
    pub map: Option<String>,

    #[command(flatten)]
    pub rules: RulesFlags,
}

impl PositionFlags {
    pub fn is_set_up(&self) -> bool {
        self.position.is_some() || self.moves.is_some() || self.from.is_some()
    }

    /// The game from the place that these flags give, with A's seat as the one to be shown.
    pub fn on_map<G: Simultaneous>(&self) -> Result<(G, Box<dyn Spectacle>)> {
        refuse_flags(G::NAME, &[("--from", self.from.is_some())])?;
        let rulebook = self.rules.map_game::<G>(None)?;
        let map = self.map.as_deref().map(|name| rulebook.map(name)).transpose()?;
        let start =
            self.position.as_deref().or(map.as_deref().map(Setup::text)).unwrap_or_default();
        rulebook.after(start, "").map_err(|error| error.at("--position"))?;
        let game = rulebook.after(start, self.moves.as_deref().unwrap_or_default());
        Ok((rulebook, game.map_err(|error| error.at("--moves"))?))
    }

    pub fn refuse(&self, game: &str) -> Result<()> {
        let (position, moves) = (self.position.is_some(), self.moves.is_some());
        refuse_flags(
            game,
            &[("--position", position), ("--moves", moves), ("--from", self.from.is_some())],
        )
    }

    /// The game before `--moves`.
    fn beginning<G: Recorded>(&self) -> Result<History<G>> {
        refuse_flags(G::NAME, &[("--map", self.map.is_some())])?;
        let rulebook = self.rules.rulebook::<G>()?;
        let Some(path) = &self.from else {
            let given = self.position.as_deref().map(|text| rulebook.parse_position(text));
            let start = given.transpose().map_err(|error| error.at("--position"))?;
            return Ok(History::new(start.unwrap_or_else(|| rulebook.start()), &[]));
        };
        let record = Games::new(path, &self.rules).one::<G>(self.id)?;
        let moves = record.moves().get(..self.ply.unwrap_or(record.moves().len()));
        let too_far =
            || Error::input(format!("--ply: the game has {} moves", record.moves().len()));
        // Play goes on under the command's rules, which a guest is told, and not under the file's.
        let start = G::under_rules(record.start().clone(), rulebook.rules());
        let history = History::parse(start, &names(moves.ok_or_else(too_far)?).join(" "));
        history.map_err(|error| error.at(format_args!("--from, under {} rules", rulebook.rules())))
    }

    pub fn history<G: Recorded>(&self) -> Result<History<G>> {
        let mut history = self.beginning::<G>()?;
        let played = G::play_moves(history.position(), self.moves.as_deref().unwrap_or_default());
        played
            .map_err(|error| error.at("--moves"))?
            .1
            .into_iter()
            .for_each(|step| history.play(step));
        Ok(history)
    }

    pub fn position<G: Recorded>(&self) -> Result<G::Position> {
        Ok(self.history::<G>()?.position().clone())
    }
}

#[derive(Debug, Args)]
#[group(multiple = false)]
pub(crate) struct LimitFlags {
    /// Time for each move, such as 100ms or 2s
    #[arg(long, value_parser = Limit::parse_time, allow_hyphen_values = true)]
    time: Option<Limit>,

    /// Plies to search
    #[arg(long, value_name = "N", value_parser = Limit::parse_depth)]
    depth: Option<Limit>,

    /// Positions to visit for each move
    #[arg(long, value_name = "N", value_parser = Limit::parse_nodes)]
    nodes: Option<Limit>,
}

impl LimitFlags {
    pub fn given(&self) -> Option<Limit> {
        self.time.or(self.depth).or(self.nodes)
    }
}

#[derive(Debug, Args)]
pub(crate) struct ResourceFlags {
    /// Search threads [default: all cores]
    #[arg(long, value_name = "N", env = "TETRARCH_THREADS", value_parser = thread_count())]
    threads: Option<usize>,

    /// The size of the hash table, in MB
    #[arg(long, value_name = "MB", default_value_t = 128, value_parser = hash_size())]
    hash: usize,
}

impl ResourceFlags {
    pub fn resources(&self, kernel: InstructionSet) -> Resources {
        Resources {
            threads: or_all_cores(self.threads),
            hash_megabytes: self.hash,
            kernel,
            book: true,
        }
    }
}

#[derive(Debug, Args)]
pub(crate) struct GuestFlags {
    /// How far past its time a player may go before it loses [default: 100ms]
    #[arg(long, value_name = "TIME", help_heading = "Guests", value_parser = Limit::parse_duration)]
    margin: Option<Duration>,

    /// How long a guest may take to start [default: 10s]
    #[arg(long, value_name = "TIME", help_heading = "Guests", value_parser = Limit::parse_positive_time)]
    startup: Option<Duration>,

    /// How long a guest may take over a move under a depth or node limit [default: 20s]
    #[arg(long, value_name = "TIME", help_heading = "Guests", value_parser = Limit::parse_positive_time)]
    timeout: Option<Duration>,

    /// The most memory that a guest may hold (Linux) [default: 2048]
    #[arg(long, value_name = "MB", help_heading = "Guests")]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=1 << 24))]
    memory: Option<u64>,
}

impl GuestFlags {
    pub fn conditions(&self, resources: Resources) -> Conditions {
        let mut conditions = Conditions::default();
        conditions.margin = self.margin.unwrap_or(conditions.margin);
        conditions.startup = self.startup.unwrap_or(conditions.startup);
        conditions.timeout = self.timeout.unwrap_or(conditions.timeout);
        conditions.memory_megabytes = self.memory.unwrap_or(conditions.memory_megabytes);
        conditions.resources = resources;
        conditions
    }
}

pub(crate) fn thread_count() -> RangedU64ValueParser<usize> {
    (1..=Resources::MAX_THREADS as u64).into()
}

pub(crate) fn game_count() -> RangedU64ValueParser {
    (1..=MAX_GAMES).into()
}

pub(crate) fn hash_size() -> RangedU64ValueParser<usize> {
    (1..=Resources::MAX_HASH_MEGABYTES as u64).into()
}

pub(crate) fn or_all_cores(threads: Option<usize>) -> usize {
    let cores = || std::thread::available_parallelism().map_or(1, NonZero::get);
    threads.unwrap_or_else(|| cores().min(Resources::MAX_THREADS))
}

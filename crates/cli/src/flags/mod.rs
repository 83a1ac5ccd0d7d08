//! The groups of flags that several commands share.

pub(crate) mod filter;
pub(crate) mod matches;
pub(crate) mod position;

use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use clap::builder::RangedU64ValueParser;
use tetrarch_app::{GameEntry, GameFile};
use tetrarch_core::cpu::InstructionSet;
use tetrarch_core::{Error, Limit, Resources, Result};
use tetrarch_protocol::Conditions;

use crate::console;

pub(crate) const MAX_GAMES: u64 = 1_000_000_000;

/// The list of games is filled in, and the name read, where the games are known.
#[derive(Debug, Args)]
pub(crate) struct GameName {
    /// The game
    game: String,
}

#[derive(Debug, Args)]
pub(crate) struct RulesFlags {
    /// The set of rules
    #[arg(long, value_name = "NAME")]
    pub rules: Option<String>,

    /// The board and its start
    #[arg(long, value_name = "NAME")]
    pub variant: Option<String>,
}

impl RulesFlags {
    /// The game under these rules, in this variant.
    pub fn apply(&self, game: &GameEntry) -> Result<GameEntry> {
        let has_variants = !game.profile().variants.is_empty();
        refuse_flags(game.name(), &[("--variant", self.variant.is_some() && !has_variants)])?;
        let game = game.with_rules(self.rules.as_deref()).map_err(|error| error.at("--rules"))?;
        game.with_variant(self.variant.as_deref()).map_err(|error| error.at("--variant"))
    }

    /// A file whose games are played under these rules, if any are given.
    pub fn open(&self, game: &GameEntry, path: &Path) -> Result<GameFile<'static>> {
        self.open_all(game, &[path.to_owned()])
    }

    /// The same for several files and folders.
    pub fn open_all(&self, game: &GameEntry, paths: &[PathBuf]) -> Result<GameFile<'static>> {
        let mut file = GameFile::of_paths(&self.apply(game)?, paths, &console::notify);
        file.overrides_rules = self.rules.is_some();
        Ok(file)
    }
}

/// The game under `--move-limit`.
pub(crate) fn with_move_limit(game: &GameEntry, limit: Option<u32>) -> Result<GameEntry> {
    let has_limit = game.profile().move_limit.is_some();
    refuse_flags(game.name(), &[("--move-limit", limit.is_some() && !has_limit)])?;
    game.with_move_limit(limit).map_err(|error| error.at("--move-limit"))
}

/// Fails if any of these flags, which other games have, was given.
pub(crate) fn refuse_flags(game: &str, flags: &[(&str, bool)]) -> Result<()> {
    let given = flags.iter().find(|(_, is_given)| *is_given);
    given.map_or(Ok(()), |(flag, _)| Err(Error::input(format!("{flag} does not apply to {game}"))))
}

#[derive(Debug, Args)]
pub(crate) struct MapFlags {
    /// The map, or a folder or an archive of maps; may be repeated
    #[arg(long = "map", value_name = "MAP", help_heading = "Games on maps")]
    pub names: Vec<String>,

    /// The moves of all agents together after which a game ends
    #[arg(long, value_name = "N", help_heading = "Games on maps")]
    pub move_limit: Option<u32>,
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

    /// The most memory that a guest may hold [default: 2048]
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

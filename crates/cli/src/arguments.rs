//! The commands, and the groups of flags that several of them share.

use std::num::NonZero;

use clap::builder::RangedU64ValueParser;
use clap::{Args, ColorChoice, Parser, Subcommand};
use tetrarch_core::cpu::InstructionSet;
use tetrarch_core::{Game, Limit, Resources, Result};

use crate::commands::{bench, best, eval, matches, perft, play, solve, train};

const MAX_THREADS: u64 = 256;
const MAX_HASH_MEGABYTES: u64 = 1 << 18;

/// An engine and bot workshop for grid games.
#[derive(Debug, Parser)]
#[command(name = "tetrarch", version, after_help = "Start with: tetrarch play othello")]
pub(crate) struct Arguments {
    #[command(subcommand)]
    pub command: Command,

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
    /// Play against the computer in the terminal
    Play(play::Arguments),
    /// Find the best move in a position
    Best(best::Arguments),
    /// Find the result of perfect play, for one position or a file of them
    Solve(solve::Arguments),
    /// Show a player's static evaluation of a position
    Eval(eval::Arguments),
    /// Play two players against each other, and estimate the difference in strength
    Match(matches::Arguments),
    /// Learn evaluation weights by self-play
    Train(train::Arguments),
    /// Count the leaves of the move tree
    Perft(perft::Arguments),
    /// Measure speed on fixed work
    Bench(bench::Arguments),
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
pub(crate) struct Where {
    /// The position to start from [default: the standard start]
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    position: Option<String>,

    /// Moves to play from there, such as f5d6c3
    #[arg(long, value_name = "TEXT")]
    moves: Option<String>,
}

impl Where {
    pub fn start<G: Game>(&self) -> Result<G::Position> {
        let parsed = self.position.as_deref().map(G::parse_position).transpose();
        Ok(parsed.map_err(|error| error.at("--position"))?.unwrap_or_else(G::start))
    }

    /// The position after the moves, and the moves.
    pub fn replay<G: Game>(&self) -> Result<(G::Position, Vec<G::Move>)> {
        G::play_moves(&self.start::<G>()?, self.moves.as_deref().unwrap_or_default())
            .map_err(|error| error.at("--moves"))
    }

    pub fn position<G: Game>(&self) -> Result<G::Position> {
        Ok(self.replay::<G>()?.0)
    }
}

#[derive(Debug, Args)]
#[group(multiple = false)]
pub(crate) struct Limits {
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

impl Limits {
    pub fn given(&self) -> Option<Limit> {
        self.time.or(self.depth).or(self.nodes)
    }
}

#[derive(Debug, Args)]
pub(crate) struct Machine {
    /// Search threads [default: all cores]
    #[arg(long, value_name = "N", value_parser = thread_count())]
    threads: Option<usize>,

    /// The size of the hash table, in MB
    #[arg(long, value_name = "MB", default_value_t = 128, value_parser = hash_size())]
    hash: usize,
}

impl Machine {
    pub fn resources(&self, kernel: InstructionSet) -> Resources {
        Resources { threads: or_all_cores(self.threads), hash_megabytes: self.hash, kernel }
    }
}

pub(crate) fn thread_count() -> RangedU64ValueParser<usize> {
    (1..=MAX_THREADS).into()
}

pub(crate) fn hash_size() -> RangedU64ValueParser<usize> {
    (1..=MAX_HASH_MEGABYTES).into()
}

pub(crate) fn or_all_cores(threads: Option<usize>) -> usize {
    let cores = || std::thread::available_parallelism().map_or(1, NonZero::get);
    threads.unwrap_or_else(|| cores().min(MAX_THREADS as usize))
}

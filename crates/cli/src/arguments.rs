//! The command line as a whole.

use clap::{Parser, Subcommand};

use crate::commands::{
    ablate, analyze, bench, best, book, convert, engine, eval, matches, new_bot, perft, play,
    replay, serve, solve, tournament, train, tune, weights,
};
use crate::console::GlobalFlags;
use crate::flags::GameName;

/// An engine and bot workshop for grid games.
#[derive(Debug, Parser)]
#[command(name = "tetrarch", version, after_help = "Start with: tetrarch serve")]
pub(crate) struct Arguments {
    #[command(subcommand)]
    pub command: Command,

    #[command(flatten)]
    globals: GlobalFlags,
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

//! The command line as a whole.

use clap::{Parser, Subcommand};

use crate::commands::{
    ablate, analyze, bench, best, book, convert, engine, eval, explore, matches, new_bot, perft,
    play, practice, rate, replay, score, serve, solve, tournament, train, tune, verify, weights,
};
use crate::console::GlobalFlags;
use crate::flags::GameName;

/// An engine and bot workshop for grid games.
#[derive(Debug, Parser)]
#[command(name = "tetrarch", version, after_help = "Start with: tetrarch serve")]
pub(crate) struct CommandLine {
    #[command(subcommand)]
    pub command: Command,

    #[command(flatten)]
    globals: GlobalFlags,
}

#[derive(Debug, Subcommand)]
pub(crate) enum Command {
    /// Play, study and watch in a browser
    Serve(serve::ServeArguments),
    /// Play against the computer in the terminal
    Play(Box<play::PlayArguments>),
    /// Find the best move in a position
    Best(best::BestArguments),
    /// Find the result of perfect play, for one position or a file of them
    Solve(solve::SolveArguments),
    /// Check the certificate of a proof, by the rules alone
    Verify(verify::VerifyArguments),
    /// Measure how well a player answers a file of problems
    Score(score::ScoreArguments),
    /// Show a player's static evaluation of a position
    Eval(eval::EvalArguments),
    /// Play two players against each other, and estimate the difference in strength
    Match(Box<matches::MatchArguments>),
    /// Find how strong a player is, on the scale of the levels
    Rate(Box<rate::RateArguments>),
    /// Run a contest between many players, as a TOML file describes it
    Tournament(tournament::TournamentArguments),
    /// List the games of a file or of a match's database, or step through one
    Replay(replay::ReplayArguments),
    /// Write games in another format
    Convert(convert::ConvertArguments),
    /// Review a game, or all of a player's or a bot's: where was it lost, and why?
    Analyze(Box<analyze::AnalyzeArguments>),
    /// See what people played from a position, and with what results
    Explore(Box<explore::ExploreArguments>),
    /// Solve puzzles, try your mistakes again, or drill a repertoire
    #[command(alias = "practise")]
    Practice(Box<practice::PracticeArguments>),
    /// Print puzzles with their answers
    #[command(alias = "puzzle")]
    Puzzles(Box<practice::listing::PuzzlesArguments>),
    /// Build, extend, list or export an opening book
    Book(book::BookArguments),
    /// Write a small working bot to start from
    NewBot(new_bot::NewBotArguments),
    /// Play as the engine of another program, by UGI, NBoard, GTP or JSON
    Engine(engine::EngineArguments),
    /// Improve a player's parameters, and measure the gain
    Tune(Box<tune::TuneArguments>),
    /// Measure what each of a player's features is worth
    Ablate(Box<ablate::AblateArguments>),
    /// Learn evaluation weights by self-play
    Train(train::TrainArguments),
    /// Play games to learn from, and write them as a data set
    Selfplay(train::selfplay::SelfplayArguments),
    /// Fit evaluation weights to a data set
    Fit(train::FitArguments),
    /// Print a player's weights, as a file to edit and load
    Weights(weights::WeightsArguments),
    /// Count the leaves of the move tree
    Perft(perft::PerftArguments),
    /// Measure speed on fixed work
    Bench(bench::BenchArguments),
    /// Show what was found on this machine, and how to get what is missing
    Doctor,
    /// Run a contest's bot for another of our processes
    #[command(hide = true)]
    Host(GameName),
    /// Print a completion script for a shell
    Completions {
        /// The shell that will read it
        shell: clap_complete::Shell,
    },
}

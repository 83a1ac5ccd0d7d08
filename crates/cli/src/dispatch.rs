//! Which commands a game has, and which function runs each.

use tetrarch_app::GameEntry;
use tetrarch_core::{Error, Result};

use crate::arguments::Command;
use crate::commands::{
    ablate, analyze, bench, best, book, convert, engine, eval, explore, lab, matches, new_bot,
    perft, play, practice, rate, replay, score, solve, train, tune, verify, weights,
};
use crate::console::Console;

/// The commands that do not work for a game, each with the reason.
pub(crate) fn missing_commands(game: &GameEntry) -> Vec<(&'static str, Error)> {
    let profile = game.profile();
    let unless = |has_it: bool, capability| (!has_it).then(|| game.lacks(capability));
    let commands = [
        ("best", unless(profile.has_positions, "positions to set up")),
        ("eval", unless(profile.has_positions, "positions to set up")),
        ("solve", game.solver().err()),
        ("verify", game.verifier().err()),
        ("score", game.margin_solver().err()),
        ("convert", unless(!profile.has_traces(), "other formats")),
        ("analyze", game.diagnoser().err().filter(|_| game.analysis().is_none())),
        ("explore", unless(game.analysis().is_some(), "explorer")),
        ("practice", game.puzzle_solver().err()),
        ("puzzles", game.puzzle_solver().err()),
        ("rate", game.rating_scale().err()),
        ("book", game.book().err()),
        ("train", game.trainer().err()),
        ("selfplay", game.trainer().err()),
        ("fit", game.trainer().err()),
        ("perft", unless(game.analysis().is_some(), "move tree")),
        ("bench", unless(profile.has_benchmark, "benchmark")),
    ];
    commands.into_iter().filter_map(|(name, reason)| Some((name, reason?))).collect()
}

pub(crate) fn check_is_offered(game: &GameEntry, command: &str) -> Result<()> {
    let missing = missing_commands(game);
    let Some((_, reason)) = missing.iter().find(|(name, _)| *name == command) else {
        return Ok(());
    };
    let names: Vec<_> = missing.iter().map(|(name, _)| *name).collect();
    Err(Error::input(format!("{reason}; it has every command but {}", names.join(", "))))
}

/// Runs a command that names a game.
pub(crate) fn run(game: &GameEntry, command: &Command, console: &Console) -> Result<()> {
    match command {
        Command::Play(arguments) => play::run(game, arguments, console),
        Command::Best(arguments) => best::run(game, arguments, console),
        Command::Solve(arguments) => solve::run(game, arguments, console),
        Command::Verify(arguments) => verify::run(game, arguments, console),
        Command::Score(arguments) => score::run(game, arguments, console),
        Command::Eval(arguments) => eval::run(game, arguments, console),
        Command::Match(arguments) => matches::run(game, arguments, console),
        Command::Rate(arguments) => rate::run(game, arguments, console),
        Command::Replay(arguments) => replay::run(game, arguments, console),
        Command::Convert(arguments) => convert::run(game, arguments, console),
        Command::Analyze(arguments) => analyze::run(game, arguments, console),
        Command::Explore(arguments) => explore::run(game, arguments, console),
        Command::Practice(arguments) => practice::run(game, arguments, console),
        Command::Puzzles(arguments) => practice::listing::run(game, arguments, console),
        Command::Book(arguments) => book::run(game, arguments, console),
        Command::NewBot(arguments) => new_bot::run(game, arguments, console),
        Command::Engine(arguments) => engine::run(game, arguments, console),
        Command::Tune(arguments) => lab::unless_interrupted(
            tune::run(&arguments.flags.game(game)?, arguments, console),
            console,
        ),
        Command::Ablate(arguments) => lab::unless_interrupted(
            ablate::run(&arguments.flags.game(game)?, arguments, console),
            console,
        ),
        Command::Train(arguments) => train::train(game, arguments, console),
        Command::Selfplay(arguments) => train::selfplay::run(game, arguments, console),
        Command::Fit(arguments) => train::fit(game, arguments, console),
        Command::Weights(arguments) => weights::run(game.rulebook(), arguments, console),
        Command::Perft(arguments) => perft::run(game, arguments, console),
        Command::Bench(arguments) => bench::run(game, arguments, console),
        Command::Host(_) => game.serve_bot(),
        Command::Serve(_)
        | Command::Tournament(_)
        | Command::Doctor
        | Command::Completions { .. } => {
            unreachable!("these name no game")
        }
    }
}

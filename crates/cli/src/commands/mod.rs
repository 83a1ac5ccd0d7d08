//! A file for each command.

pub(crate) mod bench;
pub(crate) mod best;
pub(crate) mod engine;
pub(crate) mod eval;
pub(crate) mod matches;
pub(crate) mod new_bot;
mod opponent;
pub(crate) mod perft;
pub(crate) mod play;
mod printing;
pub(crate) mod replay;
pub(crate) mod solve;
pub(crate) mod train;
pub(crate) mod weights;

use std::path::Path;

use tetrarch_core::{Alternating, Result, Solvable, Trainable, files};

use crate::arguments::Command;
use crate::console::Console;

const MAX_TEXT_MEGABYTES: u64 = 64;

pub(crate) fn run<G: Solvable + Trainable>(command: &Command, console: &Console) -> Result<()> {
    match command {
        Command::Play(arguments) => play::run::<G>(arguments, console),
        Command::Best(arguments) => best::run::<G>(arguments, console),
        Command::Solve(arguments) => solve::run::<G>(arguments, console),
        Command::Eval(arguments) => eval::run::<G>(arguments, console),
        Command::Match(arguments) => {
            matches::run(&arguments.rules.rulebook::<G>()?, arguments, console)
        }
        Command::Replay(arguments) => replay::run::<G>(arguments, console),
        Command::NewBot(arguments) => {
            new_bot::run(&Alternating::<G>::default(), arguments, console)
        }
        Command::Engine(arguments) => engine::run::<G>(arguments, console),
        Command::Train(arguments) => train::run::<G>(arguments, console),
        Command::Weights(arguments) => weights::run::<G>(arguments, console),
        Command::Perft(arguments) => perft::run::<G>(arguments, console),
        Command::Bench(arguments) => bench::run::<G>(arguments, console),
        Command::Completions { .. } => unreachable!("it names no game"),
    }
}

/// Reads a text file, or standard input for `-`, and parses it. Errors name the file.
fn parse_file<T>(path: &Path, parse: impl FnOnce(&str) -> Result<T>) -> Result<T> {
    let (name, bytes) = if path == Path::new("-") {
        let name = Path::new("standard input");
        let bytes = files::read_stream(std::io::stdin().lock(), MAX_TEXT_MEGABYTES);
        (name, bytes.map_err(|error| error.at(name.display()))?)
    } else {
        (path, files::read(path, MAX_TEXT_MEGABYTES)?)
    };
    parse(&files::decode_text(&bytes)).map_err(|error| error.at(name.display()))
}

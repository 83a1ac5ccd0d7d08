//! A file for each command.

pub(crate) mod bench;
pub(crate) mod best;
pub(crate) mod engine;
pub(crate) mod eval;
pub(crate) mod map;
pub(crate) mod matches;
pub(crate) mod new_bot;
mod opponent;
pub(crate) mod perft;
pub(crate) mod play;
pub(crate) mod printing;
pub(crate) mod replay;
pub(crate) mod solve;
pub(crate) mod train;
pub(crate) mod weights;

use std::path::Path;

use tetrarch_core::{
    Alternating, Error, MapGame, Result, Simultaneous, Solvable, Trainable, files,
};

use crate::arguments::Command;
use crate::console::Console;

const MAX_FILE_MEGABYTES: u64 = 64;

pub(crate) fn run<G: Solvable + Trainable>(command: &Command, console: &Console) -> Result<()> {
    match command {
        Command::Play(arguments) => play::alternating::run::<G>(arguments, console),
        Command::Best(arguments) => best::run::<G>(arguments, console),
        Command::Solve(arguments) => solve::alternating::run::<G>(arguments, console),
        Command::Eval(arguments) => eval::run::<G>(arguments, console),
        Command::Match(arguments) => {
            arguments.maps.refuse(G::NAME)?;
            matches::run(&arguments.rules.rulebook::<G>()?, None, arguments, console)
        }
        Command::Replay(arguments) => replay::alternating::run::<G>(arguments, console),
        Command::NewBot(arguments) => {
            new_bot::run(&Alternating::<G>::default(), None, arguments, console)
        }
        Command::Engine(arguments) => engine::run::<G>(arguments, console),
        Command::Train(arguments) => train::run::<G>(G::NAME, arguments, console),
        Command::Weights(arguments) => weights::run::<G>(arguments, console),
        Command::Perft(arguments) => perft::run::<G>(arguments, console),
        Command::Bench(arguments) => bench::run::<G>(arguments, console),
        Command::Host(_) => Err(Error::input(format!("{} has no contest", G::NAME))),
        Command::Completions { .. } => unreachable!("it names no game"),
    }
}

pub(crate) fn run_on_maps<G: MapGame + Trainable + 'static>(
    command: &Command,
    console: &Console,
) -> Result<()> {
    match command {
        Command::Play(arguments) => {
            arguments.place.refuse(G::NAME)?;
            play::on_map::run::<G>(None, arguments, console)
        }
        Command::Host(_) => G::serve_bot(),
        Command::Match(arguments) => {
            let game = arguments.rules.map_game::<G>(arguments.maps.move_limit)?;
            let maps = arguments.maps.names.iter().map(|name| game.map(name));
            matches::run(&game, Some(maps.collect::<Result<_>>()?), arguments, console)
        }
        Command::Replay(arguments) => replay::on_map::run::<G>(arguments, console),
        Command::NewBot(arguments) => {
            new_bot::run(&G::default(), Some(G::TEMPLATE), arguments, console)
        }
        Command::Engine(arguments) => engine::run_on_maps::<G>(arguments, console),
        Command::Train(arguments) => train::run::<G>(G::NAME, arguments, console),
        Command::Bench(arguments) => bench::run_on_maps::<G>(arguments, console),
        _ => Err(Error::input(format!(
            "{} has only these commands: play, match, replay, new-bot, engine, train and bench",
            G::NAME
        ))),
    }
}

pub(crate) fn run_simultaneous<G: Simultaneous + Trainable + 'static>(
    command: &Command,
    console: &Console,
) -> Result<()> {
    match command {
        Command::Play(arguments) => {
            let start = arguments.place.is_set_up().then(|| arguments.place.on_map::<G>());
            let position = start.transpose()?.map(|(_, game)| game.position());
            play::on_map::run::<G>(position.as_deref(), arguments, console)
        }
        Command::Best(arguments) => best::run_simultaneous::<G>(arguments, console),
        Command::Eval(arguments) => eval::run_simultaneous::<G>(arguments, console),
        Command::Solve(arguments) => solve::simultaneous::run::<G>(arguments, console),
        Command::Weights(_) | Command::Perft(_) => {
            Err(Error::input(format!("{} has every command but weights and perft", G::NAME)))
        }
        _ => run_on_maps::<G>(command, console),
    }
}

/// Reads a file, or standard input for `-`. Returns its name for errors too.
fn read_file(path: &Path) -> Result<(&Path, Vec<u8>)> {
    if path != Path::new("-") {
        return Ok((path, files::read(path, MAX_FILE_MEGABYTES)?));
    }
    let name = Path::new("standard input");
    let bytes = files::read_stream(std::io::stdin().lock(), MAX_FILE_MEGABYTES);
    Ok((name, bytes.map_err(|error| error.at(name.display()))?))
}

/// Reads a text file, or standard input for `-`, and parses it. Errors name the file.
fn parse_file<T>(path: &Path, parse: impl FnOnce(&str) -> Result<T>) -> Result<T> {
    let (name, bytes) = read_file(path)?;
    parse(&files::decode_text(&bytes)).map_err(|error| error.at(name.display()))
}

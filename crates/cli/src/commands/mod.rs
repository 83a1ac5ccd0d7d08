//! A file for each command.

pub(crate) mod ablate;
pub(crate) mod analyze;
pub(crate) mod bench;
pub(crate) mod best;
pub(crate) mod book;
pub(crate) mod convert;
pub(crate) mod engine;
pub(crate) mod eval;
mod lab;
pub(crate) mod map;
pub(crate) mod matches;
pub(crate) mod new_bot;
mod opponent;
pub(crate) mod perft;
pub(crate) mod play;
pub(crate) mod printing;
pub(crate) mod replay;
pub(crate) mod serve;
pub(crate) mod solve;
pub(crate) mod tournament;
pub(crate) mod train;
pub(crate) mod tune;
pub(crate) mod weights;

use std::path::Path;

use tetrarch_core::{
    Alternating, Booked, Error, MapGame, Result, Simultaneous, Solvable, Trainable, files,
};
use tetrarch_records::Recorded;

use crate::arguments::Command;
use crate::console::Console;
use crate::match_flags::{MatchFlags, MatchGame};

const MAX_FILE_MEGABYTES: u64 = 64;

/// The terms of a command that plays games, and so is the same for every shape of game.
fn terms_of(command: &Command) -> Option<&MatchFlags> {
    match command {
        Command::Match(arguments) => Some(&arguments.terms),
        Command::Tune(arguments) => Some(&arguments.terms),
        Command::Ablate(arguments) => Some(&arguments.terms),
        _ => None,
    }
}

fn run_at(match_game: &MatchGame, command: &Command, console: &Console) -> Result<()> {
    let result = match command {
        Command::Match(arguments) => return matches::run(match_game, arguments, console),
        Command::Tune(arguments) => tune::run(match_game, arguments, console),
        Command::Ablate(arguments) => ablate::run(match_game, arguments, console),
        _ => unreachable!("it has no terms"),
    };
    lab::unless_interrupted(result, console)
}

pub(crate) fn run<G: Recorded>(command: &Command, console: &Console) -> Result<()> {
    if let Some(terms) = terms_of(command) {
        terms.maps.refuse(G::NAME)?;
        let rulebook = terms.rules.rulebook::<G>()?;
        let setups = terms.recorded_openings(rulebook)?;
        return run_at(
            &MatchGame { rulebook: &rulebook, setups, is_on_maps: false },
            command,
            console,
        );
    }
    let rulebook = &Alternating::<G>::default();
    match command {
        Command::Play(arguments) => play::alternating::run::<G>(arguments, console),
        Command::Best(arguments) => best::run::<G>(arguments, console),
        Command::Eval(arguments) => eval::run::<G>(arguments, console),
        Command::Replay(arguments) => replay::alternating::run::<G>(arguments, console),
        Command::Convert(arguments) => convert::run::<G>(arguments, console),
        Command::Analyze(arguments) => analyze::run::<G>(arguments, console),
        Command::Book(_) => Err(Error::input(format!("{} has no opening book", G::NAME))),
        Command::NewBot(arguments) => new_bot::run(rulebook, None, arguments, console),
        Command::Engine(arguments) => engine::run::<G>(arguments, console),
        Command::Weights(arguments) => weights::run(rulebook, arguments, console),
        Command::Perft(arguments) => perft::run::<G>(arguments, console),
        Command::Bench(arguments) => bench::run::<G>(arguments, console),
        Command::Solve(_) => Err(Error::input(format!("{} has no solver; try best", G::NAME))),
        Command::Train(_) => {
            Err(Error::input(format!("{} has no network to train; try tune", G::NAME)))
        }
        _ => Err(Error::input(format!("{} has no contest", G::NAME))),
    }
}

pub(crate) fn run_with_solver_and_training<G: Recorded + Solvable + Trainable>(
    command: &Command,
    console: &Console,
) -> Result<()> {
    match command {
        Command::Solve(arguments) => solve::alternating::run::<G>(arguments, console),
        Command::Train(arguments) => train::run::<G>(G::NAME, arguments, console),
        Command::Bench(arguments) => bench::run_with_solver::<G>(arguments, console),
        _ => run::<G>(command, console),
    }
}

pub(crate) fn run_with_book<G: Recorded + Solvable + Trainable + Booked>(
    command: &Command,
    console: &Console,
) -> Result<()> {
    match command {
        Command::Book(arguments) => book::run::<G>(arguments, console),
        _ => run_with_solver_and_training::<G>(command, console),
    }
}

pub(crate) fn run_on_maps<G: MapGame + Trainable + 'static>(
    command: &Command,
    console: &Console,
) -> Result<()> {
    if let Some(terms) = terms_of(command) {
        let game = terms.rules.map_game::<G>(terms.maps.move_limit)?;
        let setups = terms.listed_maps(&game)?;
        return run_at(&MatchGame { rulebook: &game, setups, is_on_maps: true }, command, console);
    }
    match command {
        Command::Play(arguments) => {
            arguments.place.refuse(G::NAME)?;
            play::on_map::run::<G>(None, arguments, console)
        }
        Command::Host(_) => G::serve_bot(),
        Command::Weights(arguments) => weights::run(&G::default(), arguments, console),
        Command::Replay(arguments) => replay::on_map::run::<G>(arguments, console),
        Command::NewBot(arguments) => {
            new_bot::run(&G::default(), Some(G::TEMPLATE), arguments, console)
        }
        Command::Engine(arguments) => engine::run_on_maps::<G>(arguments, console),
        Command::Train(arguments) => train::run::<G>(G::NAME, arguments, console),
        Command::Bench(arguments) => bench::run_on_maps::<G>(arguments, console),
        _ => Err(Error::input(format!(
            "{} has only these commands: play, match, replay, new-bot, engine, tune, ablate, train, weights and bench",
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
        Command::Perft(_) | Command::Convert(_) | Command::Analyze(_) | Command::Book(_) => {
            Err(Error::input(format!(
                "{} has every command but perft, convert, analyze and book",
                G::NAME
            )))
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
pub(crate) fn parse_file<T>(path: &Path, parse: impl FnOnce(&str) -> Result<T>) -> Result<T> {
    let (name, bytes) = read_file(path)?;
    parse(&files::decode_text(&bytes)).map_err(|error| error.at(name.display()))
}

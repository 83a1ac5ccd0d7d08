//! Tetrarch's command line, as a library, so that anyone's game gets every command.

mod arguments;
mod board;
mod commands;
mod console;
mod games;
mod match_flags;
mod panics;
mod picture;
mod report;

use std::ffi::OsString;
use std::process::ExitCode;

use arguments::{Arguments, Command, GlobalFlags};
use clap::builder::PossibleValuesParser;
use clap::error::{ContextKind, ErrorKind};
use clap::{CommandFactory, FromArgMatches};
use commands::tournament::TournamentGame;
use console::Console;
use tetrarch_core::{
    Booked, Error, MapCommand, MapGame, Result, Simultaneous, Solvable, Trainable, files,
};
use tetrarch_records::Recorded;
use tetrarch_tournament::TournamentConfig;
use tetrarch_web::PageGame;

const SUCCESS: u8 = 0;
const FAILURE: u8 = 1;
const BAD_INPUT: u8 = 2;

/// A game that the commands can be run on.
#[derive(Debug, Clone, Copy)]
pub struct GameEntry {
    name: &'static str,
    run: fn(&Command, &Console) -> Result<()>,
    own_command: Option<MapCommand>,
    page_game: fn() -> PageGame,
    ground: fn(&TournamentConfig) -> Result<TournamentGame>,
}

impl GameEntry {
    /// The entry for `G`, under its [`NAME`](tetrarch_core::Game::NAME). It has every command but
    /// `solve`, `train` and `book`.
    pub fn new<G: Recorded>() -> Self {
        Self {
            name: G::NAME,
            run: commands::run::<G>,
            own_command: None,
            page_game: PageGame::alternating::<G>,
            ground: TournamentGame::alternating::<G>,
        }
    }

    /// The same, with `solve` and `train`.
    pub fn with_solver_and_training<G: Recorded + Solvable + Trainable>() -> Self {
        Self { run: commands::run_with_solver_and_training::<G>, ..Self::new::<G>() }
    }

    /// The same, with `book` too.
    pub fn with_book<G: Recorded + Solvable + Trainable + Booked>() -> Self {
        Self { run: commands::run_with_book::<G>, ..Self::new::<G>() }
    }

    /// The entry for a game that is played on maps.
    pub fn on_maps<G: MapGame + Trainable + 'static>() -> Self {
        Self {
            name: G::NAME,
            run: commands::run_on_maps::<G>,
            own_command: G::MAP_COMMAND,
            page_game: PageGame::on_maps::<G>,
            ground: TournamentGame::on_maps::<G>,
        }
    }

    /// The entry for such a game whose turns are simultaneous, and whose positions can be studied.
    pub fn simultaneous<G: Simultaneous + Trainable + 'static>() -> Self {
        Self { run: commands::run_simultaneous::<G>, ..Self::on_maps::<G>() }
    }
}

/// Reads the process's arguments, runs the command, and reports any error.
pub fn run(games: &[GameEntry]) -> ExitCode {
    run_with(games, std::env::args_os()).into()
}

/// The same for other arguments, of which the first is the program's name. Returns the exit status.
pub fn run_with(games: &[GameEntry], arguments: impl IntoIterator<Item = OsString>) -> u8 {
    console::survive_size_limits();
    files::track_inputs();
    parse_and_run(games, words(arguments)).unwrap_or_else(|error| {
        // A path may hold anything, but the message stays one harmless line.
        console::note(format!("error: {error}").replace(char::is_control, " "));
        if matches!(error, Error::Input(_)) { BAD_INPUT } else { FAILURE }
    })
}

fn parse_and_run(games: &[GameEntry], words: Vec<OsString>) -> Result<u8> {
    let names = PossibleValuesParser::new(games.iter().map(|game| game.name));
    let own_commands = || games.iter().filter_map(|game| game.own_command);
    let interface = Arguments::command().subcommands(own_commands().map(commands::map::interface));
    let mut interface = interface.mut_subcommands(|command| {
        command.mut_args(|argument| match argument.get_id().as_str() {
            "game" => argument.value_parser(names.clone()).ignore_case(true),
            // So that `--depth -1` is refused as a depth, and not as an unknown flag.
            _ if argument.get_action().takes_values() => argument.allow_negative_numbers(true),
            _ => argument,
        })
    });
    let matches = interface.try_get_matches_from_mut(words).map_err(usage_error)?;
    let console = Console::new(&GlobalFlags::from_arg_matches(&matches).map_err(usage_error)?);
    if let Some((name, given)) = matches.subcommand()
        && let Some(command) = own_commands().find(|command| command.name == name)
    {
        return commands::map::run(command, given, &console).map(|()| SUCCESS);
    }
    let arguments = Arguments::from_arg_matches(&matches).map_err(usage_error)?;
    // The server loses only the call that panicked.
    if !matches!(arguments.command, Command::Serve(_)) {
        panics::exit_on_panic();
    }
    if let Command::Completions { shell } = arguments.command {
        let mut script = Vec::new();
        clap_complete::generate(shell, &mut interface, "tetrarch", &mut script);
        console.print(String::from_utf8_lossy(&script))?;
    } else if let Command::Serve(arguments) = &arguments.command {
        let games = games.iter().map(|game| (game.page_game)()).collect();
        commands::serve::run(games, arguments, &console)?;
    } else if let Command::Tournament(arguments) = &arguments.command {
        commands::tournament::run(games, arguments, &console)?;
    } else if let Some((_, given)) = matches.subcommand()
        && let Some(name) = given.get_one::<String>("game")
        && let Some(game) = games.iter().find(|game| game.name.eq_ignore_ascii_case(name))
    {
        (game.run)(&arguments.command, &console)?;
    }
    Ok(if console.was_interrupted() { console::INTERRUPTED } else { SUCCESS })
}

/// The value of `--sprt` is optional, so bounds such as `-5,5` would be taken for a flag unless they
/// were joined to it.
fn words(arguments: impl IntoIterator<Item = OsString>) -> Vec<OsString> {
    let mut words = Vec::<OsString>::new();
    for word in arguments {
        let is_negative = matches!(word.as_encoded_bytes(), [b'-', b'0'..=b'9', ..]);
        match words.last_mut().filter(|last| is_negative && *last == "--sprt") {
            Some(flag) => flag.extend(["=".into(), word]),
            None => words.push(word),
        }
    }
    words
}

/// Prints help or the version and exits, or else boils clap's paragraphs down to one line.
fn usage_error(error: clap::Error) -> Error {
    if !error.use_stderr() || error.kind() == ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand {
        error.exit();
    }
    let text = error.render().to_string();
    let cause = text.trim_start_matches("error: ").split("\n\n").next().unwrap_or_default();
    let mut line = cause.split_whitespace().collect::<Vec<_>>().join(" ");
    for kind in [ContextKind::SuggestedArg, ContextKind::SuggestedSubcommand] {
        if let Some(suggestion) = error.get(kind) {
            line += &format!("; did you mean {suggestion}?");
        }
    }
    Error::Input(line)
}

//! Tetrarch's command line, as a library, so that anyone's game gets every command.
//!
//! A `main` hands its list of [games](GameEntry) to [`run`]. Even with none, arguments are checked:
//!
//! ```
//! let status = tetrarch_cli::run_with(&[], ["tetrarch", "perft", "chess"].map(Into::into));
//! assert_eq!(status, 2);
//! ```

use crate::console::GlobalFlags;
mod arguments;
mod board;
mod commands;
mod console;
mod dispatch;
mod flags;
mod help;
mod input;
mod panics;
mod picture;
mod printing;
mod python_package;

use std::ffi::OsString;
use std::process::ExitCode;

use arguments::{Command, CommandLine};
use clap::error::{ContextKind, ErrorKind};
use clap::{CommandFactory, FromArgMatches};
use console::Console;
pub use panics::end_command;
pub use printing::TRACEBACK_FOLLOWS;
pub use tetrarch_app::GameEntry;
pub use tetrarch_arena::{Anchor, RatingScale};
use tetrarch_core::{Error, FeatureFile, Result};
use tetrarch_files as files;

const SUCCESS: u8 = 0;
const FAILURE: u8 = 1;
const BAD_INPUT: u8 = 2;
/// What the main thread has elsewhere. On Windows it has an eighth of that.
const STACK_BYTES: usize = 8 << 20;

/// Reads the process's arguments, runs the command, and reports any error.
pub fn run(games: &[GameEntry]) -> ExitCode {
    FeatureFile::declare_interpreter(python_package::hand_over);
    run_with(games, std::env::args_os()).into()
}

/// The same for other arguments, of which the first is the program's name. Returns the exit status.
pub fn run_with(games: &[GameEntry], arguments: impl IntoIterator<Item = OsString>) -> u8 {
    console::survive_size_limits();
    files::track_inputs();
    let words = words(arguments);
    let run = || parse_and_run(games, words).unwrap_or_else(|error| report(&error));
    if !cfg!(windows) {
        return run();
    }
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, run);
        let ended = thread.expect("a first thread can start").join();
        ended.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

/// Shows an error, and returns its exit status.
fn report(error: &Error) -> u8 {
    printing::show_error(error);
    if matches!(error, Error::Input(_)) { BAD_INPUT } else { FAILURE }
}

fn parse_and_run(games: &[GameEntry], words: Vec<OsString>) -> Result<u8> {
    let own_commands = || games.iter().filter_map(|game| game.profile().maps?.command);
    let interface =
        CommandLine::command().subcommands(own_commands().map(commands::map::interface));
    let mut interface = interface.mut_subcommands(|command| {
        help::fit_to_games(command, games, &words).mut_args(|argument| {
            // So that `--depth -1` is refused as a depth, and not as an unknown flag.
            let takes_values = argument.get_action().takes_values();
            argument.allow_negative_numbers(takes_values)
        })
    });
    let matches = interface.try_get_matches_from_mut(words).map_err(usage_error)?;
    let console = Console::new(&GlobalFlags::from_arg_matches(&matches).map_err(usage_error)?);
    if let Some((name, given)) = matches.subcommand()
        && let Some(command) = own_commands().find(|command| command.name == name)
    {
        return commands::map::run(command, given, &console).map(|()| SUCCESS);
    }
    let arguments = CommandLine::from_arg_matches(&matches).map_err(usage_error)?;
    // The server loses only the call that panicked.
    if !matches!(arguments.command, Command::Serve(_)) {
        panics::exit_on_panic();
    }
    if matches!(arguments.command, Command::Engine(_)) {
        python_package::forbid_handover();
    }
    if let Command::Completions { shell } = arguments.command {
        let mut script = Vec::new();
        clap_complete::generate(shell, &mut interface, "tetrarch", &mut script);
        console.print(String::from_utf8_lossy(&script))?;
    } else if let Command::Doctor = arguments.command {
        commands::doctor::run(&console)?;
    } else if let Command::Serve(arguments) = &arguments.command {
        commands::serve::run(games, arguments, &console)?;
    } else if let Command::Tournament(arguments) = &arguments.command {
        commands::tournament::run(games, arguments, &console)?;
    } else if let Some((command, given)) = matches.subcommand()
        && let Some(name) = given.get_one::<String>("game")
    {
        let game = tetrarch_app::find_game(games, name)?;
        dispatch::check_is_offered(game, command)?;
        dispatch::run(game, &arguments.command, &console)?;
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

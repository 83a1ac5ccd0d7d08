//! `serve`: the page, for every game at once.

use std::path::PathBuf;

use serde::Serialize;
use tetrarch_app::GameEntry;
use tetrarch_core::{Resources, Result};
use tetrarch_web::{AppState, Secret, Server};

use crate::console::{self, Console};
use crate::flags::{GuestFlags, or_all_cores, thread_count};

#[derive(Debug, clap::Args)]
#[command(
    after_help = "For example:\n  tetrarch serve --db games.db\n  tetrarch serve --library wthor\n  tetrarch serve --bot capture path/myTeam.py"
)]
pub(crate) struct ServeArguments {
    /// The port on 127.0.0.1; 0 takes any free one
    #[arg(long, value_name = "N", default_value_t = 7447)]
    port: u16,

    /// Do not open a browser
    #[arg(long)]
    no_open: bool,

    /// Offer the games of a match's or a tournament's database; may be repeated
    #[arg(long, value_name = "FILE")]
    db: Vec<PathBuf>,

    /// Explore and review these games: a file, a database or a folder of them; may be repeated
    #[arg(long, value_name = "PATH")]
    library: Vec<PathBuf>,

    /// Offer another player of a game, built in or not; may be repeated
    #[arg(long, num_args = 2, value_names = ["GAME", "SPEC"])]
    bot: Vec<String>,

    /// The threads that analyses and matches share, less one for the browser [default: all cores]
    #[arg(long, value_name = "N", env = "TETRARCH_THREADS", value_parser = thread_count())]
    threads: Option<usize>,

    #[command(flatten)]
    guests: GuestFlags,
}

#[derive(Serialize)]
struct ServerJson<'a> {
    url: &'a str,
    port: u16,
}

pub(crate) fn run(
    games: &[GameEntry],
    arguments: &ServeArguments,
    console: &Console,
) -> Result<()> {
    let threads = or_all_cores(arguments.threads);
    let resources = Resources { threads, kernel: console.kernel, ..Resources::default() };
    let mut app = AppState::new(games, arguments.guests.conditions(resources));
    let stop = console.stop();
    arguments.db.iter().try_for_each(|path| app.add_database(path))?;
    arguments.library.iter().try_for_each(|path| app.add_to_library(path))?;
    for [game, spec] in arguments.bot.as_chunks().0 {
        spec.parse()
            .and_then(|bot| app.add_bot(game, bot, stop))
            .map_err(|error| error.at("--bot"))?;
    }
    let secret = Secret::of_user()?;
    let mut server = Server::bind(arguments.port, &secret)?;
    if let Some(note) = secret.note() {
        console::note(format!("note: {note}"));
    }
    let url = server.address();
    let json = ServerJson { url: &url, port: server.port() };
    console.report(&json, format_args!("The page is at {url}\nCtrl-C stops it."))?;
    if !arguments.no_open && server.write_launcher().and_then(open::that_detached).is_err() {
        console::note("note: no browser could be opened; open that address in yours");
    }
    server.run(app, stop)
}

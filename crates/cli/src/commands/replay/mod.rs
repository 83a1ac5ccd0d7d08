//! `replay`: recorded games, each played again under the rules.

pub(crate) mod alternating;
pub(crate) mod on_map;
mod recorded;

use std::path::PathBuf;

use serde_json::{Value, json};
use tetrarch_arena::{Database, GameRecord, Selection};
use tetrarch_core::{Error, Result, Side};
use tetrarch_report::sanitize;

use crate::console::{self, Console};
use crate::flags::{GameName, RulesFlags};

#[derive(Debug, clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    game: GameName,

    /// Games in any format, a database that match --db has written, or - for standard input
    file: PathBuf,

    /// Print this one of several games in full: its moves, times, notes, logs and last position
    #[arg(long, value_name = "N")]
    id: Option<i64>,

    /// Draw the board after every move of one game
    #[arg(long)]
    boards: bool,

    /// List only the games that were lost by a fault
    #[arg(long, conflicts_with = "id")]
    faults: bool,

    /// Show one game move by move, in place
    #[arg(long, help_heading = "Games on maps", conflicts_with_all = ["boards", "json"])]
    watch: bool,

    /// Only check the games of a file, and count them
    #[arg(long, conflicts_with_all = ["id", "boards", "faults", "watch"])]
    check: bool,

    #[command(flatten)]
    rules: RulesFlags,
}

/// Hands over the chosen games of a database. One that `show` refuses is reported, and passed over.
fn for_each_stored(
    game: &str,
    arguments: &Arguments,
    console: &Console,
    mut show: impl FnMut(i64, GameRecord) -> Result<()>,
) -> Result<()> {
    if (arguments.boards || arguments.watch) && arguments.id.is_none() {
        return Err(Error::input("choose one game of the database with --id"));
    }
    let listed = if arguments.faults { Selection::Faults } else { Selection::All };
    let selection = arguments.id.map_or(listed, Selection::One);
    let file = arguments.file.display();
    let mut found = 0;
    let mut damaged = 0;
    Database::open(&arguments.file, game)?.for_each_game(selection, |id, record| {
        found += 1;
        match show(id, record) {
            Err(Error::Input(cause)) => {
                damaged += 1;
                console::note(sanitize(&format!("{file}: game {id}: {cause}")));
                Ok(())
            }
            shown => shown,
        }
    })?;
    match (found, arguments.id) {
        _ if damaged > 0 => {
            Err(Error::input(format!("{file}: {damaged} of {found} games are damaged")))
        }
        (0, Some(id)) => Err(Error::input(format!("{file}: there is no game {id}"))),
        (0, None) => console.say("No games."),
        _ => Ok(()),
    }
}

fn players_json(record: &GameRecord, side_name: impl Fn(Side) -> &'static str) -> Value {
    let player = |side: Side| {
        let index = side.index();
        let player = json!({
            "name": record.players[index],
            "spec": record.players[index],
            "limit": record.limits[index],
            "cpu_seconds": record.result.cpu[index].as_secs_f64(),
            "stderr": record.errors[index],
            "stdout": record.stdout[index],
        });
        (side_name(side).to_lowercase(), player)
    };
    Value::from_iter(Side::BOTH.map(player))
}

fn log_lines(record: &GameRecord, side_name: impl Fn(Side) -> &'static str) -> Vec<String> {
    let mut lines = Vec::new();
    for side in Side::BOTH {
        let logs = [("standard error", &record.errors), ("other output", &record.stdout)];
        for (title, logs) in logs.into_iter().filter(|(_, logs)| !logs[side.index()].is_empty()) {
            lines.push(format!("\n{}'s {title}:", side_name(side)));
            lines.extend(logs[side.index()].lines().map(|line| format!("  | {}", sanitize(line))));
        }
    }
    lines
}

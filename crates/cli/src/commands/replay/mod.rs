//! `replay`: recorded games, each played again under the rules.

mod boards;
mod stored;
mod traces;

use std::ops::ControlFlow;
use std::path::PathBuf;

use serde::Serialize;
use tetrarch_app::{GameEntry, GameFile};
use tetrarch_core::text::counted;
use tetrarch_core::{Error, GameRecord, Result};

use self::traces::Showing;
use crate::console::Console;
use crate::flags::filter::FilterFlags;
use crate::flags::{GameName, RulesFlags, refuse_flags};

/// Lines are printed in batches of about this size, since an archive has millions.
const BATCH_BYTES: usize = 1 << 15;

#[derive(Debug, clap::Args)]
pub(crate) struct ReplayArguments {
    #[command(flatten)]
    game: GameName,

    /// Games in any format, a folder of them, a database that match --db has written, or - for standard input
    file: PathBuf,

    /// Print this one of several games in full: its moves, times, notes, logs and last position
    #[arg(long, value_name = "N")]
    id: Option<u64>,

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

    #[command(flatten)]
    filter: FilterFlags,
}

#[derive(Serialize)]
struct CheckJson {
    games: u64,
    errors: u64,
}

pub(crate) fn run(game: &GameEntry, arguments: &ReplayArguments, console: &Console) -> Result<()> {
    let has_traces = game.profile().has_traces();
    refuse_flags(game.name(), &[("--watch", arguments.watch && !has_traces)])?;
    let mut file = arguments.rules.open(game, &arguments.file)?;
    let is_stored = file.is_database();
    if is_stored {
        let RulesFlags { rules, variant } = &arguments.rules;
        refuse_flags(
            "a database",
            &[("--rules", rules.is_some()), ("--variant", variant.is_some())],
        )?;
    } else {
        refuse_flags("a file of records", &[("--faults", arguments.faults)])?;
    }
    file.select(&arguments.filter.filter(game)?)?;
    let show = |record: &GameRecord| {
        let showing = match arguments {
            ReplayArguments { watch: true, .. } => Showing::Live,
            ReplayArguments { boards: true, .. } => Showing::EveryTurn,
            _ => Showing::End,
        };
        if has_traces {
            traces::show(game, record, is_stored, showing, console)
        } else {
            boards::show(game, record, is_stored, arguments.boards, console)
        }
    };
    if arguments.id.is_some() || arguments.boards || arguments.watch {
        if is_stored && arguments.id.is_none() {
            return Err(Error::input("choose one game of the database with --id"));
        }
        return show(&file.one(arguments.id)?);
    }
    file.selects_faults = arguments.faults;
    file.skips_moves = arguments.check || !console.json;
    if arguments.check {
        let report = file.each(None, &mut |_| Ok(ControlFlow::Continue(())))?;
        let json = CheckJson { games: report.done, errors: report.refused };
        console.report(&json, format_args!("{}.", counted(report.done, "legal game")))?;
        return report.conclude();
    }
    list(game, &file, (has_traces && !is_stored).then_some(&show), console)
}

type Show<'a> = &'a dyn Fn(&GameRecord) -> Result<()>;

/// Prints a line for each game. With `show_lone`, a file's only game is shown by that instead.
fn list(
    game: &GameEntry,
    file: &GameFile,
    show_lone: Option<Show>,
    console: &Console,
) -> Result<()> {
    let is_stored = file.is_database();
    let mut batch = String::new();
    let mut first = None;
    let report = file.each(None, &mut |record| {
        if first.is_some() && batch.len() > BATCH_BYTES {
            console.print(std::mem::take(&mut batch))?;
        }
        batch += &if game.profile().has_traces() {
            traces::listed(game, &record, is_stored, console)?
        } else {
            boards::listed(game, &record, is_stored, console)?
        };
        first.get_or_insert(record);
        Ok(ControlFlow::Continue(()))
    });
    if let (Ok(report), Some(show), Some(record)) = (&report, show_lone, &first)
        && report.done == 1
        && report.refused == 0
    {
        return show(record);
    }
    console.print(batch)?;
    match report? {
        report if is_stored && report.done + report.refused == 0 => console.say("No games."),
        report => report.conclude(),
    }
}

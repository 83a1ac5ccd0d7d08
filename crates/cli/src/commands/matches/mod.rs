//! `match`: paired games between two players, and what the score shows.

mod arguments;
mod report;
mod verdict;

use std::sync::Arc;

pub(crate) use arguments::Arguments;
use report::Progress;
use tetrarch_arena::Database;
use tetrarch_core::{Result, Rulebook, Setup};

use super::printing::harmless;
use crate::console::{self, Console};

/// `maps` holds those that the user has named, if the game is played on maps.
pub(super) fn run(
    rulebook: &dyn Rulebook,
    maps: Option<Vec<Arc<dyn Setup>>>,
    arguments: &Arguments,
    console: &Console,
) -> Result<()> {
    let contest = arguments.to_match(rulebook, maps, console.kernel)?;
    let seated = match contest.seat(console.stop()) {
        Err(_) if console.was_interrupted() => return Ok(()),
        seated => seated?,
    };
    let database =
        arguments.db.as_ref().map(|path| Database::open_or_create(path, rulebook.game()));
    let database = database.transpose()?;
    let notices: Vec<_> = seated.notices().map(harmless).collect();
    notices.iter().for_each(|notice| console::note(format_args!("note: {notice}")));

    let (limits, mut progress) = (seated.limits(), Progress::new(&contest));
    let tally = seated.play(database, console.stop(), |tally| progress.show(tally))?;
    progress.finish(&tally);
    let mut text = report::text(&contest, limits, &notices, &tally, arguments.db.as_deref());
    if console.was_interrupted() {
        text += match arguments.db {
            Some(_) => "\nThe match was interrupted; the same command resumes it.",
            None => "\nThe match was interrupted; with --db FILE, a match can be resumed.",
        };
    }
    console.report(&report::json(&contest, &notices, &tally), text)
}

//! `match`: paired games between two players, and what the score shows.

use tetrarch_app::GameEntry;
use tetrarch_report::matches as report;

use crate::flags::matches::MatchGame;
mod arguments;
pub(crate) mod progress;
mod single_game;

pub(crate) use arguments::MatchArguments;
use progress::Progress;
use tetrarch_arena::MatchSummary;
use tetrarch_core::{Error, Result};
use tetrarch_files as files;
use tetrarch_report::Output;

use crate::console::Console;
use crate::printing::announce;

pub(crate) fn run(game: &GameEntry, arguments: &MatchArguments, console: &Console) -> Result<()> {
    match &arguments.from {
        Some(path) => single_game::play_again(game, path, arguments, console),
        None if arguments.debug => {
            single_game::play_first(&arguments.flags.game(game)?, arguments, console)
        }
        None => play_match(&arguments.flags.game(game)?, arguments, console),
    }
}

fn play_match(match_game: &MatchGame, arguments: &MatchArguments, console: &Console) -> Result<()> {
    let mut matchup = arguments.to_match(match_game, console)?;
    matchup.database.clone_from(&arguments.db);
    let html =
        arguments.html.clone().map(|path| Output::claim(path, arguments.force)).transpose()?;
    if let (Some(html), Some(db)) = (&arguments.html, &arguments.db)
        && files::is_same(html, db)
    {
        return Err(Error::input("--html and --db name the same file"));
    }
    let seated = match matchup.seat(console.stop()) {
        Err(_) if console.was_interrupted() => return Ok(()),
        seated => seated?,
    };
    let notices = announce(seated.notices());

    let limits = seated.limits();
    let mut progress = Progress::new(&matchup);
    let tally = seated.play(console.stop(), |tally| progress.show(tally))?;
    progress.finish(&tally);
    let summary = MatchSummary::new(&matchup, &tally, &notices);
    let facts = report::facts(&matchup, limits, &summary, arguments.db.as_deref());
    let verdict = report::conclusion(&summary);
    let mut text = format!("{facts}\n{verdict}");
    if console.was_interrupted() {
        text += match arguments.db {
            Some(_) => "\nThe match was interrupted; the same command resumes it.",
            None => "\nThe match was interrupted; with --db FILE, a match can be resumed.",
        };
    }
    console.report(&summary, text)?;
    // A page of half a match would be in the way of the command that resumes it.
    let is_to_be_resumed = console.was_interrupted() && arguments.db.is_some();
    let Some(html) = html.filter(|_| !is_to_be_resumed) else { return Ok(()) };
    html.write(&report::page(&matchup, &facts, &verdict, &tally))?;
    console.say(format_args!("Wrote {html}."))
}

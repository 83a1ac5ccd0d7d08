//! A bot's habits, in a game on maps.

use tetrarch_app::{ChosenGames, DiagnosisSettings, GameEntry};
use tetrarch_core::text::counted;
use tetrarch_core::{DiagnosisLimits, Error, Limit, Result};
use tetrarch_report::diagnosis;

use super::AnalyzeArguments;
use crate::console::{self, Console};
use crate::flags::refuse_flags;

/// Of the games that do not fit, no more are named.
const MAX_ERRORS: usize = 100;

pub(super) fn run(game: &GameEntry, arguments: &AnalyzeArguments, console: &Console) -> Result<()> {
    let AnalyzeArguments { id, target, filter, rules, .. } = arguments;
    let limit = arguments.limits.given();
    refuse_flags(
        game.name(),
        &[
            ("--output", target.output.is_some()),
            ("--to", target.to.is_some()),
            ("--time", matches!(limit, Some(Limit::Time(_)))),
            ("--depth", matches!(limit, Some(Limit::Depth(_)))),
            ("--engine", arguments.engine.is_some()),
            ("--latest", arguments.latest.is_some()),
            ("a second file", arguments.files.len() > 1),
        ],
    )?;
    refuse_flags(game.name(), &filter.given())?;
    let file = rules.open(game, &arguments.files[0])?;
    refuse_flags("a database", &[("--rules", file.is_database() && rules.rules.is_some())])?;
    let chosen = ChosenGames::of_file(game, &file, *id, filter.player.as_deref())?;
    let html = arguments.claim_html()?;
    let bar = console::progress(Some(chosen.count() as u64));
    let nodes = if let Some(Limit::Nodes(nodes)) = limit { Some(nodes) } else { None };
    let settings = DiagnosisSettings {
        limits: DiagnosisLimits { nodes, kernel: console.kernel, stop: console.stop() },
        threads: arguments.machine.resources(console.kernel).threads,
        on_progress: &|done| bar.set_position(done as u64),
    };
    let Some(report) = game.diagnose(&chosen, &settings)? else { return Ok(()) };
    drop(bar);
    let last_line = match html {
        Some(html) => {
            html.write(&tetrarch_web::diagnosis_page(game, &report, &chosen)?)?;
            format!("Wrote {html}.")
        }
        None => "With --html FILE, each finding opens its replay.".to_owned(),
    };
    console.report(&diagnosis::json(&report), diagnosis::text(&report) + &last_line)?;
    if report.skipped.is_empty() {
        return Ok(());
    }
    for error in report.skipped.iter().take(MAX_ERRORS) {
        console::notify(&format!("error: {error}"));
    }
    let [done, skipped] = [report.games.len(), report.skipped.len()].map(|count| count as u64);
    let cause = format!("{} done, and {}", counted(done, "game"), counted(skipped, "error"));
    Err(Error::input(cause).at(file.name()))
}

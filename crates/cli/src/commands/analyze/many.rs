//! Many games: a line for each, and what they say together.

use std::ops::ControlFlow;

use indicatif::ProgressBar;
use tetrarch_app::{GameEntry, GameFile, GameSelection, ReviewSettings, ReviewTally, Reviewer};
use tetrarch_core::{GameRecord, Result};
use tetrarch_report::{ReviewReport, SummaryReport};

use super::{AnalyzeArguments, wrote};
use crate::commands::convert::Export;
use crate::console::{self, Console};

/// The games that are held at once, for each thread.
const BATCH_GAMES: usize = 32;

struct BatchRun<'a> {
    game: &'a GameEntry,
    reviewer: Reviewer<'a>,
    selection: GameSelection,
    tally: ReviewTally<'a>,
    export: Option<Export<'a>>,
    /// Not if the games themselves go to standard output.
    prints: bool,
    bar: &'a ProgressBar,
    console: &'a Console,
}

impl BatchRun<'_> {
    fn review(&mut self, records: &[GameRecord]) -> Result<()> {
        let Self { game, console, .. } = *self;
        let scale = game.analysis().expect("it has a reviewer").scale();
        let reviews = self.reviewer.review_all(records)?.unwrap_or_default();
        for (record, review) in records.iter().zip(&reviews) {
            self.tally.add(record, review, &self.selection.sides(&record.details));
            let report = ReviewReport { game, scale, record, review };
            if let Some(export) = &mut self.export {
                export.add(&report.annotated(export.writer.format() == "ggf"))?;
            }
            if self.prints {
                self.bar.suspend(|| console.report(&report.json()?, report.line()))?;
            }
        }
        Ok(())
    }
}

pub(super) fn run(
    game: &GameEntry,
    arguments: &AnalyzeArguments,
    file: &GameFile,
    settings: ReviewSettings,
    games: u64,
    console: &Console,
) -> Result<()> {
    let html = arguments.claim_html()?;
    let export = arguments.export(game, console)?;
    let bar = console::progress(Some(games.min(arguments.latest.unwrap_or(u64::MAX))));
    let on_progress = &|_| bar.inc(1);
    let mut run = BatchRun {
        game,
        reviewer: Reviewer::new(game, ReviewSettings { on_progress, ..settings })?,
        selection: file.selection(),
        tally: ReviewTally::new(game)?,
        prints: export.as_ref().is_none_or(Export::has_file),
        export,
        bar: &bar,
        console,
    };
    let batch_games = BATCH_GAMES * settings.resources.threads;
    let (rest, report) = if let Some(most) = arguments.latest {
        file.latest(most as usize, settings.stop)?
    } else {
        let mut batch = Vec::new();
        let mut failure = Ok(());
        let report = file.each(None, &mut |record| {
            batch.push(record);
            if batch.len() == batch_games {
                failure = run.review(&std::mem::take(&mut batch));
            }
            let ends = failure.is_err() || settings.stop.is_raised();
            Ok(if ends { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })?;
        failure.map(|()| (batch, report))?
    };
    rest.chunks(batch_games).try_for_each(|batch| run.review(batch))?;
    bar.finish_and_clear();
    if settings.stop.is_raised() {
        console::note("note: the reviews so far are kept, and the same command goes on from there");
        return Ok(());
    }
    if report.done == 0 {
        return report.conclude();
    }
    let summary = run.tally.summary(run.selection.player())?;
    let summary = SummaryReport { game, summary: &summary };
    let mut files = Vec::new();
    if let Some(html) = html {
        html.write(&summary.page()?)?;
        files.push(html.to_string());
    }
    if let Some(export) = &mut run.export {
        files.extend(export.finish()?);
    }
    if run.prints {
        console.report(summary.summary, format_args!("\n{}{}", summary.text()?, wrote(&files)))?;
    }
    report.conclude()
}

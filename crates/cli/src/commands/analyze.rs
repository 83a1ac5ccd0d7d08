//! `analyze`: every move of a game against the best one.

use std::path::PathBuf;

use tetrarch_app::{GameEntry, ReviewSettings};
use tetrarch_core::{Error, PlayerSpec, Result};
use tetrarch_files as files;
use tetrarch_report::{Output, ReviewReport};

use super::convert::{Export, Target, claim};
use crate::console::{self, Console};
use crate::flags::{GameName, LimitFlags, ResourceFlags, RulesFlags};

#[derive(Debug, clap::Args)]
#[command(after_help = "For example:\n  tetrarch analyze othello game.pgn --html review.html\n  \
    echo f5d6c3d3c4 | tetrarch analyze othello -\n\
    A limit is for each move. With none, a game takes a few seconds, and always gets the same review.")]
pub(crate) struct AnalyzeArguments {
    #[command(flatten)]
    game: GameName,

    /// A game in any format, a match's database, or - for standard input
    file: PathBuf,

    /// Which game, if there are several, as replay numbers them
    #[arg(long, value_name = "N")]
    id: Option<u64>,

    /// Write a page with the score graph and boards
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,

    #[command(flatten)]
    target: Target,

    /// The engine's options, such as best:weights=FILE
    #[arg(long, value_name = "SPEC", default_value = "best", value_parser = tetrarch_files::parse_player)]
    player: PlayerSpec,

    #[command(flatten)]
    rules: RulesFlags,

    #[command(flatten)]
    limits: LimitFlags,

    #[command(flatten)]
    machine: ResourceFlags,
}

pub(crate) fn run(game: &GameEntry, arguments: &AnalyzeArguments, console: &Console) -> Result<()> {
    let AnalyzeArguments { file, target, player, .. } = arguments;
    let analysis = game.analysis().ok_or_else(|| game.lacks("review"))?;
    if player.name() != "best" {
        return Err(Error::input("only the player best can review"));
    } else if let (Some(html), Some(output)) = (&arguments.html, &target.output)
        && files::is_same(html, output)
    {
        return Err(Error::input("--html and --output name the same file"));
    }
    let record = arguments.rules.open(game, file)?.one(arguments.id)?;
    if record.moves.is_empty() {
        return Err(Error::input("the game has no moves; for a position, try best --multipv")
            .at(file.display()));
    }
    let html = arguments
        .html
        .as_deref()
        .map(|path| Output::new(claim(path, file, target.force)?, target.force))
        .transpose()?;
    let is_exported = target.output.is_some() || target.to.is_some();
    let export = is_exported.then(|| Export::new(game, target, file, console)).transpose()?;
    let bar = console::progress(Some(record.moves.len() as u64 + 1));
    let settings = ReviewSettings {
        player,
        resources: arguments.machine.resources(console.kernel),
        limit: player.limit().or(arguments.limits.given()),
        stop: console.stop(),
        on_progress: &|_| bar.inc(1),
    };
    let Some(review) = analysis.review(&*game.check(&record)?.state, 0, &settings)? else {
        return Ok(());
    };
    drop(bar);
    let report = ReviewReport { game, scale: analysis.scale(), record: &record, review: &review };
    let mut files = Vec::new();
    if let Some(html) = html {
        html.write(&report.page()?)?;
        files.push(html.to_string());
    }
    if let Some(mut export) = export {
        export.add(&report.annotated(export.writer.format() == "ggf"))?;
        let written = export.finish()?;
        // A record on standard output stands in place of the table.
        if written.is_empty() {
            return Ok(());
        }
        files.extend(written);
    }
    let wrote =
        if files.is_empty() { String::new() } else { format!("\nWrote {}.", files.join(", ")) };
    console.report(&report.json()?, report.text() + &wrote)
}

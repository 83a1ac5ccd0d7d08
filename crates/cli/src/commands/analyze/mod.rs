//! `analyze`: every move of a game against the best one.

mod page;
mod report;
mod verdict;

use std::path::PathBuf;

use report::Report;
use tetrarch_core::{Error, History, PlayerSpec, Result, Review};
use tetrarch_files as files;
use tetrarch_records::Recorded;

use super::convert::{Export, Target, claim};
use crate::console::{self, Console};
use crate::flags::{GameName, LimitFlags, ResourceFlags, RulesFlags};
use crate::games::Games;

#[derive(Debug, clap::Args)]
#[command(after_help = "For example:\n  tetrarch analyze othello game.pgn --html review.html\n  \
    echo f5d6c3d3c4 | tetrarch analyze othello -\n\
    A limit is for each move. With none, a game takes a few seconds, and always gets the same review.")]
pub(crate) struct Arguments {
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

pub(crate) fn run<G: Recorded>(arguments: &Arguments, console: &Console) -> Result<()> {
    let Arguments { file, target, player, .. } = arguments;
    if player.name() != "best" {
        return Err(Error::input("only the player best can review"));
    } else if arguments
        .html
        .as_ref()
        .zip(target.output.as_ref())
        .is_some_and(|it| files::is_same(it.0, it.1))
    {
        return Err(Error::input("--html and --output name the same file"));
    }
    let mut record = Games::new(file, &arguments.rules).one::<G>(arguments.id)?;
    if record.moves().is_empty() {
        return Err(Error::input("the game has no moves; for a position, try best --multipv")
            .at(file.display()));
    }
    let html = arguments.html.clone().map(|path| claim(path, file, target.force)).transpose()?;
    let is_exported = target.output.is_some() || target.to.is_some();
    let export = is_exported.then(|| Export::new::<G>(target, file, console)).transpose()?;

    let game = History::<G>::new(record.start().clone(), record.moves());
    let resources = arguments.machine.resources(console.kernel);
    let limit = player.limit().or(arguments.limits.given());
    let bar = console::progress(Some(game.moves().len() as u64 + 1));
    let advance = |_| bar.inc(1);
    let Some(review) = Review::of(&game, player, &resources, limit, console.stop(), &advance)?
    else {
        return Ok(());
    };
    drop(bar);

    let report = Report { record: &record, review: &review };
    let json = report.json();
    let text = report.text();
    let mut files = Vec::new();
    if let Some(html) = html {
        html.write(&page::page(&report))?;
        files.push(html.to_string());
    }
    if let Some(mut export) = export {
        report::annotate(&mut record, &review, export.format);
        export.add(&record)?;
        let (_, written) = export.finish()?;
        // A record on standard output stands in place of the table.
        if written.is_empty() {
            return Ok(());
        }
        files.extend(written);
    }
    let wrote =
        if files.is_empty() { String::new() } else { format!("\nWrote {}.", files.join(", ")) };
    console.report(&json, text + &wrote)
}

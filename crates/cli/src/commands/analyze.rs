//! `analyze`: every move of a game against the best one, or a bot's habits in a game on maps.

use std::path::PathBuf;

use tetrarch_app::{ChosenGames, DiagnosisSettings, GameEntry, ReviewSettings};
use tetrarch_core::text::counted;
use tetrarch_core::{DiagnosisLimits, Error, Limit, Result};
use tetrarch_files as files;
use tetrarch_report::{Output, ReviewReport, diagnosis};

use super::convert::{Export, Target, claim};
use crate::console::{self, Console};
use crate::flags::{GameName, LimitFlags, ResourceFlags, RulesFlags, refuse_flags};

/// Of the games that do not fit, no more are named.
const MAX_ERRORS: usize = 100;

#[derive(Debug, clap::Args)]
#[command(after_help = "For example:\n  tetrarch analyze othello game.pgn --html review.html\n  \
    echo f5d6c3d3c4 | tetrarch analyze othello -\n  \
    tetrarch analyze capture games.db --player myTeam --html habits.html\n\
    A limit is for each move. With none, a game takes a few seconds, and always gets the same review.")]
pub(crate) struct AnalyzeArguments {
    #[command(flatten)]
    game: GameName,

    /// A game in any format, a match's database, or - for standard input
    file: PathBuf,

    /// Which game, if there are several, as replay numbers them
    #[arg(long, value_name = "N")]
    id: Option<u64>,

    /// Write it as a page, with boards or replays
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,

    #[command(flatten)]
    target: Target,

    /// The player
    #[arg(long, value_name = "SPEC")]
    player: Option<String>,

    #[command(flatten)]
    rules: RulesFlags,

    #[command(flatten)]
    limits: LimitFlags,

    #[command(flatten)]
    machine: ResourceFlags,
}

impl AnalyzeArguments {
    fn claim_html(&self) -> Result<Option<Output>> {
        let force = self.target.force;
        self.html
            .as_deref()
            .map(|path| Output::new(claim(path, &self.file, force)?, force))
            .transpose()
    }
}

fn diagnose(game: &GameEntry, arguments: &AnalyzeArguments, console: &Console) -> Result<()> {
    let AnalyzeArguments { id, target, player, rules, .. } = arguments;
    let limit = arguments.limits.given();
    refuse_flags(
        game.name(),
        &[
            ("--output", target.output.is_some()),
            ("--to", target.to.is_some()),
            ("--time", matches!(limit, Some(Limit::Time(_)))),
            ("--depth", matches!(limit, Some(Limit::Depth(_)))),
        ],
    )?;
    let file = rules.open(game, &arguments.file)?;
    refuse_flags("a database", &[("--rules", file.is_database() && rules.rules.is_some())])?;
    let chosen = ChosenGames::of_file(game, &file, *id, player.as_deref())?;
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

pub(crate) fn run(game: &GameEntry, arguments: &AnalyzeArguments, console: &Console) -> Result<()> {
    let AnalyzeArguments { file, target, .. } = arguments;
    let Some(analysis) = game.analysis() else { return diagnose(game, arguments, console) };
    let player = files::parse_player(arguments.player.as_deref().unwrap_or("best"));
    let player = &player.map_err(|error| error.at("--player"))?;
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
    let html = arguments.claim_html()?;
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

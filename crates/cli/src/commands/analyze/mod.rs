//! `analyze`: every move of some games against the best one, or a bot's habits in a game on maps.

mod habits;
mod many;

use std::path::PathBuf;

use tetrarch_app::{GameEntry, GameFile, ReviewSettings};
use tetrarch_core::{Error, Result};
use tetrarch_files as files;
use tetrarch_report::{Output, ReviewReport};

use super::convert::{Export, Target, claim};
use crate::console::{self, Console};
use crate::flags::filter::FilterFlags;
use crate::flags::{GameName, LimitFlags, ResourceFlags, RulesFlags, game_count};

#[derive(Debug, clap::Args)]
#[command(after_help = "For example:\n  tetrarch analyze othello game.pgn --html review.html\n  \
    echo f5d6c3d3c4 | tetrarch analyze othello -\n  \
    tetrarch analyze othello wthor --player 'Marc Tastet' --latest 50\n  \
    tetrarch analyze capture games.db --player myTeam --html habits.html\n\
    A limit is for each move. With none, a game takes a few seconds, and always gets the same review.\n\
    Of many games, those that an earlier run has reviewed are not reviewed again.")]
pub(crate) struct AnalyzeArguments {
    #[command(flatten)]
    game: GameName,

    /// Games in any format, a match's database, a folder, or - for standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,

    /// Only this game, as replay numbers them
    #[arg(long, value_name = "N")]
    id: Option<u64>,

    /// Only this many of the latest games
    #[arg(long, value_name = "N", value_parser = game_count(), conflicts_with = "id")]
    latest: Option<u64>,

    /// Write it as a page, with boards or replays
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,

    #[command(flatten)]
    target: Target,

    /// The engine's options, such as best:weights=FILE
    #[arg(long, value_name = "SPEC")]
    engine: Option<String>,

    #[command(flatten)]
    rules: RulesFlags,

    #[command(flatten)]
    limits: LimitFlags,

    #[command(flatten)]
    machine: ResourceFlags,

    #[command(flatten)]
    filter: FilterFlags,
}

impl AnalyzeArguments {
    fn claim_html(&self) -> Result<Option<Output>> {
        let force = self.target.force;
        self.html
            .as_deref()
            .map(|path| Output::new(claim(path, &self.files[0], force)?, force))
            .transpose()
    }

    fn export<'a>(&self, game: &GameEntry, console: &'a Console) -> Result<Option<Export<'a>>> {
        let is_exported = self.target.output.is_some() || self.target.to.is_some();
        is_exported.then(|| Export::new(game, &self.target, &self.files[0], console)).transpose()
    }
}

fn wrote(files: &[String]) -> String {
    if files.is_empty() { String::new() } else { format!("\nWrote {}.", files.join(", ")) }
}

fn review_one(
    game: &GameEntry,
    arguments: &AnalyzeArguments,
    file: &GameFile,
    settings: ReviewSettings,
    console: &Console,
) -> Result<()> {
    let analysis = game.analysis().ok_or_else(|| game.lacks("review"))?;
    let record = file.one(arguments.id)?;
    if record.moves.is_empty() {
        return Err(Error::input("the game has no moves; for a position, try best --multipv")
            .at(file.name()));
    }
    let html = arguments.claim_html()?;
    let export = arguments.export(game, console)?;
    let bar = console::progress(Some(record.moves.len() as u64 + 1));
    let settings = ReviewSettings { on_progress: &|_| bar.inc(1), ..settings };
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
    console.report(&report.json()?, report.text() + &wrote(&files))
}

pub(crate) fn run(game: &GameEntry, arguments: &AnalyzeArguments, console: &Console) -> Result<()> {
    let AnalyzeArguments { id, html, target, .. } = arguments;
    if game.analysis().is_none() {
        return habits::run(game, arguments, console);
    } else if let (Some(html), Some(output)) = (html, &target.output)
        && files::is_same(html, output)
    {
        return Err(Error::input("--html and --output name the same file"));
    }
    let mut file = arguments.rules.open_all(game, &arguments.files)?;
    file.mark_as_input()?;
    let is_single = id.is_some() || !file.has_several_games()?;
    let mut filter = arguments.filter.filter_with_any_side(game)?;
    // One game leaves nothing to choose from, so there the flag can name the engine.
    let names_engine = |name: &mut String| {
        is_single && name.split(':').next().is_some_and(|it| it.trim().eq_ignore_ascii_case("best"))
    };
    let (flag, engine) = match filter.player.take_if(names_engine) {
        Some(engine) if arguments.engine.is_none() => ("--player", Some(engine)),
        _ => ("--engine", arguments.engine.clone()),
    };
    let player =
        &files::parse_player(engine.as_deref().unwrap_or("best")).map_err(|it| it.at(flag))?;
    if player.name() != "best" {
        return Err(Error::input("only the player best can review"));
    }
    file.select(&filter)?;
    let settings = ReviewSettings {
        player,
        resources: arguments.machine.resources(console.kernel),
        limit: player.limit().or(arguments.limits.given()),
        stop: console.stop(),
        on_progress: &|_| {},
    };
    if is_single {
        return review_one(game, arguments, &file, settings, console);
    }
    let games = file.count()?;
    many::run(game, arguments, &file, settings, games, console)
}

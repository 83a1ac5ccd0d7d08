//! `explore`: what people played from a position, beside the engine's scores.

use std::path::PathBuf;
use std::time::Instant;

use serde::Serialize;
use tetrarch_app::{Exploration, ExploredMove, ExplorerQuery, GameEntry, ResultCounts};
use tetrarch_core::text::{counted, grouped};
use tetrarch_core::{
    BySide, Choice, Error, GameState, Limit, Resources, Result, Score, Seed, StopSignal,
};
use tetrarch_report::{CertaintyJson, Facts, Table};

use crate::board;
use crate::console::{self, Console};
use crate::flags::filter::FilterFlags;
use crate::flags::position::PositionFlags;
use crate::flags::{GameName, LimitFlags};

/// A glance, which takes about as long as the lookup.
const USUAL_LIMIT: Limit = Limit::Nodes(10_000);
const MAX_NOTES: usize = 10;

#[derive(Debug, clap::Args)]
#[command(after_help = "For example:\n  tetrarch explore othello wthor --moves f5d6c3\n  \
    tetrarch explore othello wthor --player 'Marc Tastet' --side white --year 2015-\n\
    The first run indexes the files. With no limit, the engine takes only a glance.")]
pub(crate) struct ExploreArguments {
    #[command(flatten)]
    game: GameName,

    /// Games in any format, databases, folders of them, or - for standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,

    #[command(flatten)]
    place: PositionFlags,

    /// List this many of the latest games that reached the position
    #[arg(long, value_name = "N", default_value_t = 10)]
    games: usize,

    #[command(flatten)]
    limits: LimitFlags,

    #[command(flatten)]
    filter: FilterFlags,
}

#[derive(Serialize)]
struct MoveJson<'a> {
    #[serde(flatten)]
    explored: &'a ExploredMove,
    score: Option<Score>,
    #[serde(flatten)]
    certainty: CertaintyJson,
}

#[derive(Serialize)]
struct ExplorationJson<'a> {
    #[serde(flatten)]
    exploration: &'a Exploration,
    moves: Vec<MoveJson<'a>>,
    position: String,
    best: Option<&'a str>,
    depth: Option<u8>,
    seconds: f64,
}

type Ranking = [Choice<String>];

fn rank(
    game: &GameEntry,
    state: &dyn GameState,
    limit: Limit,
    resources: Resources,
    stop: &StopSignal,
) -> Result<Vec<Choice<String>>> {
    let analysis = game.analysis().ok_or_else(|| game.lacks("explorer"))?;
    let mut ranking = Vec::new();
    let mut searcher = analysis.searcher(&"best".parse()?, &resources, Seed::default())?;
    searcher.rank(state, limit, stop, &mut |round| ranking = round.concat());
    Ok(ranking)
}

fn choice_for<'a>(ranking: &'a Ranking, explored: &ExploredMove) -> Option<&'a Choice<String>> {
    ranking.iter().find(|choice| choice.line[0] == explored.r#move)
}

/// The engine's move, under the name that the table has for it.
fn best_move<'a>(found: &'a Exploration, ranking: &'a Ranking) -> Option<&'a str> {
    let best = &ranking.first()?.line[0];
    let listed = found.moves.iter().find(|explored| explored.same_as.contains(best));
    Some(listed.map_or(best, |explored| &explored.r#move))
}

fn percent(results: &ResultCounts) -> String {
    results.score().map(|score| format!("{:.1}", 100.0 * score)).unwrap_or_default()
}

fn moves_table(found: &Exploration, ranking: &Ranking) -> Table {
    let row = |explored: &ExploredMove| {
        let ResultCounts { games, wins, draws, losses } = explored.results;
        let [games, wins, draws, losses] = [games, wins, draws, losses].map(|it| it.to_string());
        let choice = choice_for(ranking, explored);
        let score = choice.map(|choice| choice.score.to_string()).unwrap_or_default();
        let opening = explored.opening.filter(|&name| Some(name) != found.opening);
        let mirrored = Some(&explored.same_as).filter(|names| !names.is_empty());
        let remarks = opening.map(String::from).into_iter();
        let remarks = remarks.chain(mirrored.map(|names| format!("also as {}", names.join(" "))));
        let remarks = Vec::from_iter(remarks).join("; ");
        [
            explored.r#move.clone(),
            games,
            wins,
            draws,
            losses,
            percent(&explored.results),
            score,
            remarks,
        ]
    };
    let headings = ["move", "games", "wins", "draws", "losses", "points %", "engine", ""];
    Table::new(headings, found.moves.iter().map(row))
}

fn games_table(game: &GameEntry, found: &Exploration) -> Table {
    let [first, second] = game.profile().sides.0;
    let rows = found.latest.iter().cloned().map(|it| {
        let [first, second] = it.players.0;
        let place = format!("{} --id {}", it.file, it.id);
        [it.date, first, second, it.r#move.unwrap_or_default(), it.result, it.event, place]
    });
    Table::new(["date", first, second, "move", "result", "event", "for replay"], rows)
}

fn text(game: &GameEntry, state: &dyn GameState, found: &Exploration, ranking: &Ranking) -> String {
    let mover = game.profile().sides[state.mover()];
    let ResultCounts { games, wins, draws, losses } = found.results;
    let mut facts = Facts::default();
    facts.0.extend(found.player.clone().map(|name| ("player", name)));
    facts.add("games", format!("{} of {}", grouped(games), grouped(found.library_games)));
    if games > 0 {
        let [wins, draws, losses] = [wins, draws, losses].map(grouped);
        facts.add("results", format!("{wins} won, {draws} drawn and {losses} lost by {mover}"));
    }
    if let (Some(best), Some(analysis)) = (ranking.first(), game.analysis()) {
        let Choice { score, certainty, depth, .. } = best;
        let name = best_move(found, ranking).unwrap_or_default();
        let unit = analysis.scale().unit;
        let verdict = format!("{name}, {score} for {mover} in {unit}; {certainty}, depth {depth}");
        facts.add("engine", verdict);
    }
    let tables = [moves_table(found, ranking), games_table(game, found)];
    let tables = tables.iter().filter(|table| !table.is_empty());
    tables.fold(facts.to_string(), |text, table| format!("{text}\n{table}"))
}

/// Reports what is wrong with the files, and fails if anything is.
fn conclude(found: &Exploration) -> Result<()> {
    for note in found.notes.iter().take(MAX_NOTES) {
        console::notify(&format!("note: {note}"));
    }
    match (&found.errors[..], found.library_games) {
        ([], 0) => Err(Error::input("these files hold no games")),
        ([], _) => Ok(()),
        ([error], 0) => Err(Error::input(error)),
        (errors, games) => {
            errors.iter().for_each(|error| console::notify(&format!("error: {error}")));
            let errors = counted(found.error_count, "error");
            Err(Error::input(format!("{} indexed, and {errors}", counted(games, "game"))))
        }
    }
}

pub(crate) fn run(game: &GameEntry, arguments: &ExploreArguments, console: &Console) -> Result<()> {
    let ExploreArguments { files, place, limits, .. } = arguments;
    let file = place.rules.open_all(game, files)?;
    let game = &place.rules.apply(game)?;
    let state = &*place.state(game)?;
    let bar = std::sync::OnceLock::new();
    let query = ExplorerQuery {
        state: Some(state),
        filter: &arguments.filter.filter(game)?,
        listed: arguments.games,
        stop: console.stop(),
        on_progress: &|done, all| {
            let bar =
                bar.get_or_init(|| console::progress(Some(all as u64)).with_message("indexing"));
            bar.set_position(done as u64);
        },
    };
    let limit = limits.given().unwrap_or(USUAL_LIMIT);
    let resources = Resources { kernel: console.kernel, book: false, ..Resources::default() };
    let (found, seconds, ranking) = std::thread::scope(|scope| {
        let ranking = scope.spawn(|| rank(game, state, limit, resources, query.stop));
        let started = Instant::now();
        let found = file.explore(&query);
        (found, started.elapsed().as_secs_f64(), ranking.join().expect("a panic ends the command"))
    });
    drop(bar);
    let (Some(found), ranking) = (found?, ranking?) else { return Ok(()) };
    if found.library_games > 0 {
        let scored = |explored| {
            let choice = choice_for(&ranking, explored);
            let certainty = choice.map(|choice| choice.certainty).into();
            MoveJson { explored, score: choice.map(|choice| choice.score), certainty }
        };
        let json = ExplorationJson {
            exploration: &found,
            moves: found.moves.iter().map(scored).collect(),
            position: state.position(),
            best: best_move(&found, &ranking),
            depth: ranking.first().map(|best| best.depth),
            seconds,
        };
        let board =
            board::draw(game.profile(), &state.drawing(None, None), BySide([""; 2]), console);
        console.report(
            &json,
            format!("{board}\n\n{}", text(game, state, &found, &ranking)).trim_end(),
        )?;
    }
    conclude(&found)
}

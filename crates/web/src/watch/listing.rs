//! A collection's results, and one page of its games.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use tetrarch_arena::{
    Comparison, GameHeader, GameIndex, HeadToHead, KnockoutTie, Progress, Standing, StandingRow,
    Standings,
};
use tetrarch_core::{Reason, Result, Side, to_json};

use crate::app::AppState;
use crate::call::Call;
use crate::collection::GameCollection;

const PAGE: usize = 50;
const MAX_RESULTS: usize = 500;
const MAX_GRID: usize = 200;
/// A large database shows this many games while the rest are read.
const FIRST_GAMES: u32 = 5000;

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum GameFilterKind {
    #[default]
    All,
    Wins,
    Draws,
    Losses,
    Faults,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Filter {
    /// Whose games.
    name: Option<String>,
    /// The same as a place in the list of players, which a late entry shifts.
    player: Option<usize>,
    show: GameFilterKind,
    page: usize,
    /// The version that the page shows. There is no listing unless it has changed.
    shown: Option<String>,
}

/// What a listing says besides what the index holds.
#[derive(Serialize, Hash)]
struct Status {
    game: &'static str,
    notes: Vec<String>,
    /// The games of a match that the page has asked for.
    planned: Option<u64>,
    progress: Option<Progress>,
}

#[derive(Serialize)]
struct MeetingJson {
    player: usize,
    results: [u64; 3],
    faults: u64,
    comparison: Comparison,
}

#[derive(Serialize)]
struct StandingJson<'a> {
    #[serde(flatten)]
    row: StandingRow<'a>,
    player: usize,
    /// Each opponent, and the points taken from it.
    against: Vec<(usize, f64)>,
}

#[derive(Serialize)]
struct ListedGame {
    number: i64,
    players: [usize; 2],
    is_finished: bool,
    winner: Option<usize>,
    margin: Option<f64>,
    forfeit: Option<&'static str>,
}

#[derive(Serialize)]
struct CollectionPage<'a> {
    title: &'a str,
    #[serde(flatten)]
    status: &'a Status,
    version: String,
    replacements: u32,
    total: usize,
    players: &'a [String],
    is_duel: bool,
    is_tournament: bool,
    subject: Option<usize>,
    meetings: Vec<MeetingJson>,
    standings: Option<Vec<StandingJson<'a>>>,
    /// The points and tie-breaks, as a sentence.
    scoring: String,
    knockout: &'a [KnockoutTie<usize>],
    matching: usize,
    page: usize,
    pages: usize,
    games: Vec<ListedGame>,
}

/// Whether its games are one match's, which are always seen from one player's side.
fn is_duel(game_index: &GameIndex) -> bool {
    (1..=2).contains(&game_index.players.len()) && game_index.title().is_none()
}

impl Filter {
    /// Between two players, results are the first's unless the other is chosen.
    fn subject(&self, game_index: &GameIndex) -> Option<usize> {
        if let Some(name) = &self.name {
            return game_index.player_named(name);
        }
        let count = game_index.players.len();
        self.player.filter(|&player| player < count).or(is_duel(game_index).then_some(0))
    }

    fn admits(&self, game: &GameHeader, subject: Option<usize>) -> bool {
        // Nobody has that name, so no game is theirs.
        if self.name.is_some() && subject.is_none() {
            return false;
        }
        let is_subjects = |side: &Side| subject.is_none_or(|it| game.players[side.index()] == it);
        Side::BOTH.into_iter().filter(is_subjects).any(|side| match self.show {
            GameFilterKind::All => true,
            GameFilterKind::Losses => game.half_points(side) == Some(0),
            GameFilterKind::Draws => game.half_points(side) == Some(1),
            GameFilterKind::Wins => game.half_points(side) == Some(2),
            GameFilterKind::Faults => game.has_fault() && game.half_points(side) == Some(0),
        })
    }
}

/// The subject's against each opponent, or else each player's against all.
fn results(game_index: &GameIndex, subject: Option<usize>) -> Vec<MeetingJson> {
    let mut rows = BTreeMap::<_, HeadToHead>::new();
    for ([player, opponent], meeting) in game_index.meetings() {
        if subject.is_none_or(|subject| subject == player) {
            rows.entry(if subject.is_some() { opponent } else { player })
                .or_default()
                .include(&meeting);
        }
    }
    let mut rows = Vec::from_iter(rows);
    rows.sort_by_key(|(_, meeting)| std::cmp::Reverse(meeting.half_points()));
    let row = |(player, meeting): &(usize, HeadToHead)| MeetingJson {
        player: *player,
        results: meeting.results,
        faults: meeting.faults,
        comparison: meeting.comparison(),
    };
    rows.iter().take(MAX_RESULTS).map(row).collect()
}

/// A line of a tournament's table, with what it took from the others if there are few enough for a grid.
fn standing<'a>(game_index: &GameIndex, line: &'a Standing) -> StandingJson<'a> {
    let meetings = line.meetings.iter().filter(|_| game_index.players.len() <= MAX_GRID);
    let against = meetings.map(|(other, it)| (*other, game_index.scoring.points(it, 0))).collect();
    StandingJson { row: line.row(), player: line.player, against }
}

fn row(game: &GameHeader) -> ListedGame {
    let margin = game.outcome.map(|it| it.score).filter(|score| !score.is_decisive());
    ListedGame {
        number: game.id,
        players: game.players,
        is_finished: game.outcome.is_some(),
        winner: game.outcome.and_then(|it| it.winner).map(Side::index),
        margin: margin.map(|score| score.units().abs()),
        forfeit: game.forfeit.map(Reason::name),
    }
}

/// Changes whenever a listing does.
fn version(game_index: &GameIndex, status: &Status) -> String {
    let mut hasher = DefaultHasher::new();
    let GameIndex { replacements, players, games, .. } = game_index;
    (status, replacements, players, games.len(), game_index.revision()).hash(&mut hasher);
    format!("{:x}", hasher.finish())
}

fn listing(
    collection: &GameCollection,
    game_index: &GameIndex,
    status: &Status,
    filter: &Filter,
) -> Value {
    let subject = filter.subject(game_index);
    let games = Vec::from_iter(game_index.games.iter().filter(|game| filter.admits(game, subject)));
    let pages = games.len().div_ceil(PAGE).max(1);
    let page = filter.page.min(pages - 1);
    let is_overview = game_index.title().is_some() && subject.is_none();
    let standings = is_overview.then(|| Standings::of(game_index).0);
    to_json(&CollectionPage {
        title: game_index.title().unwrap_or(&collection.title),
        status,
        version: version(game_index, status),
        replacements: game_index.replacements,
        total: game_index.games.len(),
        players: &game_index.players,
        is_duel: is_duel(game_index),
        is_tournament: game_index.title().is_some(),
        subject,
        meetings: if is_overview { Vec::new() } else { results(game_index, subject) },
        standings: standings
            .as_ref()
            .map(|lines| lines.iter().map(|line| standing(game_index, line)).collect()),
        scoring: game_index.scoring.to_string(),
        knockout: &game_index.knockout,
        matching: games.len(),
        page,
        pages,
        games: games.into_iter().skip(page * PAGE).take(PAGE).map(row).collect(),
    })
}

/// Null if the page shows it already.
pub(super) fn list(
    app: &AppState,
    collection: &GameCollection,
    filter: &Filter,
    call: &Call,
) -> Result<Value> {
    // Before the games, so that a run that is said to have ended has all of them listed.
    let status = Status {
        game: collection.current_game(&app.games)?.name(),
        notes: collection.notes(),
        planned: collection.planned(),
        progress: collection.progress()?,
    };
    if filter.shown.is_none()
        && let (game_index, true) = collection.game_index(FIRST_GAMES)?
    {
        call.update(&listing(collection, &game_index, &status, filter));
    }
    let (game_index, _) = collection.game_index(u32::MAX)?;
    if filter.shown == Some(version(&game_index, &status)) {
        return Ok(Value::Null);
    }
    Ok(listing(collection, &game_index, &status, filter))
}

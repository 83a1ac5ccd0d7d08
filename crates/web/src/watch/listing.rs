//! A shelf's results, and one page of its games.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Value, json};
use tetrarch_arena::{Catalogue, Heading, Meeting, Standing, Standings};
use tetrarch_core::{Reason, Result, Side};

use super::Shelf;
use crate::call::Call;

const PAGE: usize = 50;
const MAX_RESULTS: usize = 500;
const MAX_GRID: usize = 200;
/// A large database shows this many games while the rest are read.
const FIRST_GAMES: u32 = 5000;

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Show {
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
    /// Whose games, as a place in the list of players.
    player: Option<usize>,
    show: Show,
    page: usize,
}

impl Filter {
    /// Between two players, results are the first's unless the other is chosen.
    fn subject(&self, catalogue: &Catalogue) -> Option<usize> {
        let count = catalogue.players.len();
        let is_duel = (1..=2).contains(&count) && catalogue.title().is_none();
        self.player.filter(|&player| player < count).or(is_duel.then_some(0))
    }

    fn admits(&self, game: &Heading, subject: Option<usize>) -> bool {
        let is_subjects = |side: &Side| subject.is_none_or(|it| game.players[side.index()] == it);
        Side::BOTH.into_iter().filter(is_subjects).any(|side| match self.show {
            Show::All => true,
            Show::Losses => game.half_points(side) == Some(0),
            Show::Draws => game.half_points(side) == Some(1),
            Show::Wins => game.half_points(side) == Some(2),
            Show::Faults => game.has_fault(),
        })
    }
}

/// The subject's against each opponent, or else each player's against all.
fn results(catalogue: &Catalogue, subject: Option<usize>) -> Vec<Value> {
    let mut rows = BTreeMap::<_, Meeting>::new();
    for ([player, opponent], meeting) in catalogue.meetings() {
        if subject.is_none_or(|subject| subject == player) {
            rows.entry(if subject.is_some() { opponent } else { player })
                .or_default()
                .include(&meeting);
        }
    }
    let mut rows = Vec::from_iter(rows);
    rows.sort_by_key(|(_, meeting)| std::cmp::Reverse(meeting.half_points()));
    let row = |(player, meeting): &(usize, Meeting)| {
        json!({
            "player": player,
            "results": meeting.results,
            "faults": meeting.faults,
            "comparison": meeting.comparison(),
        })
    };
    rows.iter().take(MAX_RESULTS).map(row).collect()
}

/// A tournament's table, with what each took from the others if there are few enough for a grid.
fn standings(catalogue: &Catalogue) -> Value {
    let line = |line: &Standing| {
        let mut json = line.to_json();
        let meetings = line.meetings.iter().filter(|_| catalogue.players.len() <= MAX_GRID);
        json["player"] = line.player.into();
        json["against"] =
            meetings.map(|(other, it)| json!([other, it.half_points() as f64 / 2.0])).collect();
        json
    };
    Standings::of(catalogue).0.iter().map(line).collect()
}

fn row(game: &Heading) -> Value {
    let margin = game.outcome.map(|it| it.score).filter(|score| !score.is_decisive());
    json!({
        "number": game.id,
        "players": game.players,
        "is_finished": game.outcome.is_some(),
        "winner": game.outcome.and_then(|it| it.winner).map(Side::index),
        "margin": margin.map(|score| score.units().abs()),
        "forfeit": game.forfeit.map(Reason::name),
    })
}

fn listing(shelf: &Shelf, catalogue: &Catalogue, filter: &Filter) -> Value {
    let subject = filter.subject(catalogue);
    let games = Vec::from_iter(catalogue.games.iter().filter(|game| filter.admits(game, subject)));
    let pages = games.len().div_ceil(PAGE).max(1);
    let page = filter.page.min(pages - 1);
    let is_overview = catalogue.title().is_some() && subject.is_none();
    json!({
        "title": catalogue.title().unwrap_or(&shelf.title),
        "notes": shelf.notes(),
        "total": catalogue.games.len(),
        "planned": shelf.planned(),
        "players": catalogue.players,
        "subject": subject,
        "meetings": if is_overview { Vec::new() } else { results(catalogue, subject) },
        "standings": is_overview.then(|| standings(catalogue)),
        "matching": games.len(),
        "page": page,
        "pages": pages,
        "games": games.into_iter().skip(page * PAGE).take(PAGE).map(row).collect::<Value>(),
    })
}

pub(super) fn list(shelf: &Shelf, filter: &Filter, call: &Call) -> Result<Value> {
    if let (catalogue, true) = shelf.catalogue(FIRST_GAMES)? {
        call.update(&listing(shelf, &catalogue, filter));
    }
    Ok(listing(shelf, &shelf.catalogue(u32::MAX)?.0, filter))
}

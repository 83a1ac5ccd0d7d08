//! Counting the games that an index has found.

use std::cmp::Reverse;

use serde::Serialize;
use tetrarch_core::{BySide, GameState, Result, Side};
use tetrarch_files as files;

use super::ExplorerQuery;
use super::index_file::{DRAW, GameRow, Posting, Segment, spelling};
use crate::analysis::Analysis;
use crate::filter::{Name, year_of};
use crate::sources::Source;

/// Some games, and their results for one side. A game with no result is none of the three.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub struct ResultCounts {
    /// All of them.
    pub games: u64,
    /// Those that the side won.
    pub wins: u64,
    /// Those that were drawn.
    pub draws: u64,
    /// Those that it lost.
    pub losses: u64,
}

impl ResultCounts {
    /// `lead` has the sign of the side's result.
    pub(crate) fn add(&mut self, lead: Option<i32>) {
        self.games += 1;
        match lead {
            Some(1..) => self.wins += 1,
            Some(0) => self.draws += 1,
            Some(_) => self.losses += 1,
            None => {}
        }
    }

    /// The side's share of the points, if any game has a result.
    pub fn score(&self) -> Option<f64> {
        let finished = self.wins + self.draws + self.losses;
        (finished > 0).then(|| (self.wins as f64 + self.draws as f64 / 2.0) / finished as f64)
    }
}

/// A move that was played, with its results for the mover.
#[derive(Debug, Clone, Serialize)]
pub struct ExploredMove {
    /// Its name.
    pub r#move: String,
    /// The moves that are its mirror images, whose games it includes.
    pub same_as: Vec<String>,
    /// Its games.
    #[serde(flatten)]
    pub results: ResultCounts,
    /// The name of the opening after it.
    pub opening: Option<&'static str>,
}

/// A game that reached the position.
#[derive(Debug, Clone, Serialize)]
pub struct LibraryGame {
    /// Its file.
    pub file: String,
    /// Its number there.
    pub id: u32,
    /// Its players.
    pub players: BySide<String>,
    /// Its tournament.
    pub event: String,
    /// When it was played.
    pub date: String,
    /// Its result in words.
    pub result: String,
    /// The name of its opening.
    pub opening: String,
    /// Its moves before the position.
    pub ply: u16,
    /// Its move there, as the position was asked for.
    pub r#move: Option<String>,
}

/// What a library holds of a position.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Exploration {
    /// The games that reached it, with their results for the mover.
    #[serde(flatten)]
    pub results: ResultCounts,
    /// The name of its opening.
    pub opening: Option<&'static str>,
    /// The whole name of the filter's player.
    pub player: Option<String>,
    /// The most played first.
    #[serde(skip)]
    pub moves: Vec<ExploredMove>,
    /// The latest of those games.
    pub latest: Vec<LibraryGame>,
    /// All the games of the library.
    pub library_games: u64,
    /// The games, and other parts, that are damaged.
    pub error_count: u64,
    /// The first of those.
    pub errors: Vec<String>,
    /// What else there is to say of the files.
    pub notes: Vec<String>,
}

/// A segment with its tables split into lines.
pub(super) struct FoundSegment<'a> {
    segment: &'a Segment,
    sources: &'a [Source],
    players: Vec<Name<'a>>,
    events: Vec<Name<'a>>,
    /// Each with its year, if it is a date.
    texts: Vec<(Option<u16>, &'a str)>,
}

impl<'a> FoundSegment<'a> {
    pub fn new(segment: &'a Segment, sources: &'a [Source]) -> Self {
        let names = |table: &'a str| {
            let mut lines = table.split('\n');
            Vec::from_iter(std::iter::from_fn(|| lines.next().zip(lines.next())))
        };
        let texts = segment.texts.split('\n').map(|text| (year_of(text), text)).collect();
        let (players, events) = (names(&segment.players), names(&segment.events));
        Self { segment, sources, players, events, texts }
    }

    fn row(&self, posting: &Posting) -> &'a GameRow {
        &self.segment.rows[usize::from(posting.game)]
    }

    fn text(&self, place: u16) -> (Option<u16>, &'a str) {
        self.texts[usize::from(place)]
    }

    fn players(&self, row: &GameRow) -> [Name<'a>; 2] {
        row.players.map(|place| self.players[usize::from(place)])
    }

    fn game(&self, posting: &Posting, played: Option<String>) -> LibraryGame {
        let row = self.row(posting);
        LibraryGame {
            file: files::input_name(&self.sources[row.source as usize].path),
            id: row.id,
            players: BySide(self.players(row).map(|name| name.1.to_owned())),
            event: self.events[usize::from(row.event)].1.to_owned(),
            date: self.text(row.date).1.to_owned(),
            result: self.text(row.result).1.to_owned(),
            opening: self.text(row.opening).1.to_owned(),
            ply: posting.ply,
            r#move: played,
        }
    }
}

/// The legal moves that lead to one position, in some orientation.
struct MoveClass {
    next: u32,
    /// Each with its spelling, and the games that wrote it so.
    names: Vec<(String, u16, u64)>,
    results: ResultCounts,
}

impl MoveClass {
    fn all(analysis: &dyn Analysis, state: &dyn GameState) -> Vec<Self> {
        let mut classes: Vec<Self> = Vec::new();
        for (name, key) in analysis.children(state) {
            let (next, spelt) = (key as u32, spelling(&name));
            match classes.iter_mut().find(|class| class.next == next) {
                Some(class) => class.names.push((name, spelt, 0)),
                None => {
                    let names = vec![(name, spelt, 0)];
                    classes.push(Self { next, names, results: ResultCounts::default() });
                }
            }
        }
        classes
    }

    fn add(&mut self, posting: &Posting, lead: Option<i32>) {
        self.results.add(lead);
        if let Some((_, _, count)) = self.names.iter_mut().find(|it| it.1 == posting.spelling) {
            *count += 1;
        }
    }

    fn explored(&self, state: &dyn GameState) -> ExploredMove {
        let mut after = state.duplicate();
        after.play_text(&self.names[0].0).expect("the move is legal");
        ExploredMove {
            r#move: self.names[0].0.clone(),
            same_as: self.names[1..].iter().map(|name| name.0.clone()).collect(),
            results: self.results,
            opening: after.opening(),
        }
    }
}

fn class_of(classes: &[MoveClass], posting: &Posting, row: &GameRow) -> Option<usize> {
    classes.iter().position(|class| class.next == posting.next).filter(|_| posting.ply < row.plies)
}

impl Exploration {
    pub(super) fn of(
        analysis: &dyn Analysis,
        segments: &[FoundSegment],
        query: &ExplorerQuery,
    ) -> Result<Self> {
        let named = if query.filter.has_names() { segments } else { &[] };
        let players = Vec::from_iter(named.iter().flat_map(|it| &it.players).copied());
        let events = Vec::from_iter(named.iter().flat_map(|it| &it.events).copied());
        let selection = query.filter.select(&players, &events)?;
        let mover = query.state.map_or(Side::First, GameState::mover);
        let mut classes = query.state.map_or_else(Vec::new, |it| MoveClass::all(analysis, it));
        let mut results = ResultCounts::default();
        let mut latest = Vec::new();
        let by_date = |left: &(_, _, _), right: &(_, _, _)| Ord::cmp(&right.0, &left.0);
        for found in segments {
            for posting in &found.segment.postings {
                let row = found.row(posting);
                let (players, date) = (found.players(row).map(|it| it.0), found.text(row.date));
                let event = found.events[usize::from(row.event)].0;
                if !selection.admits(BySide(players), event, date.0) {
                    continue;
                }
                let lead = match row.outcome {
                    DRAW => Some(0),
                    winner @ ..DRAW => {
                        Some(if usize::from(winner) == mover.index() { 1 } else { -1 })
                    }
                    _ => None,
                };
                results.add(lead);
                if let Some(class) = class_of(&classes, posting, row) {
                    classes[class].add(posting, lead);
                }
                latest.push(((date, results.games), found, posting));
                if latest.len() > query.listed.saturating_mul(2).saturating_add(256) {
                    latest.select_nth_unstable_by(query.listed, by_date);
                    latest.truncate(query.listed);
                }
            }
        }
        latest.sort_unstable_by(by_date);
        classes.iter_mut().for_each(|class| class.names.sort_by_key(|name| Reverse(name.2)));
        classes.retain(|class| class.results.games > 0);
        classes.sort_by_key(|class| Reverse(class.results.games));
        let listed = |&(_, found, posting): &(_, &FoundSegment, &Posting)| {
            let class = class_of(&classes, posting, found.row(posting));
            found.game(posting, class.map(|class| classes[class].names[0].0.clone()))
        };
        Ok(Self {
            results,
            opening: query.state.and_then(GameState::opening),
            player: selection.player().map(String::from),
            moves: classes.iter().filter_map(|class| Some(class.explored(query.state?))).collect(),
            latest: latest.iter().take(query.listed).map(listed).collect(),
            ..Self::default()
        })
    }
}

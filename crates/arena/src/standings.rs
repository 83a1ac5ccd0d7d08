//! The table of a tournament.

use std::cmp::Reverse;

use serde::Serialize;

use crate::statistics::{Encounter, ratings};
use crate::{EntryStatus, Estimate, GameIndex, HeadToHead};

/// One player's line.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Standing {
    /// Its place in the index's list.
    pub player: usize,
    /// Its name.
    pub name: String,
    /// From 1, and shared by equal points. Staff have none.
    pub rank: Option<usize>,
    /// What is known of it besides its games.
    pub entrant: EntryStatus,
    /// Its games against all.
    pub total: HeadToHead,
    /// Its games against each opponent, in the order of the index's list.
    pub meetings: Vec<(usize, HeadToHead)>,
    /// In Elo, where the average is 0. Games against broken players do not count towards it.
    pub rating: Option<Estimate>,
}

impl Standing {
    fn half_points(&self) -> u64 {
        self.total.half_points() + 2 * self.entrant.byes
    }

    /// One for a win or a bye's game, and a half for a draw.
    pub fn points(&self) -> f64 {
        self.half_points() as f64 / 2.0
    }

    /// The line as `tournament --json` prints it.
    pub fn row(&self) -> StandingRow<'_> {
        let [losses, draws, wins] = self.total.results;
        let rounded = |elo: f64| (elo * 10.0).round() / 10.0 + 0.0;
        StandingRow {
            name: &self.name,
            rank: self.rank,
            games: wins + draws + losses,
            wins,
            draws,
            losses,
            byes: self.entrant.byes,
            points: self.points(),
            rating: self.rating.map(|rating| rounded(rating.value)),
            rating_error: self.rating.map(|rating| rounded(rating.error)),
            faults: self.total.faults,
            staff: self.entrant.is_staff,
            broken: self.entrant.fault.as_deref(),
        }
    }
}

/// A [`Standing`] as JSON and spreadsheets have it.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[expect(missing_docs, reason = "the fields are those of `Standing`")]
pub struct StandingRow<'a> {
    pub name: &'a str,
    pub rank: Option<usize>,
    pub games: u64,
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    pub byes: u64,
    pub points: f64,
    pub rating: Option<f64>,
    pub rating_error: Option<f64>,
    pub faults: u64,
    pub staff: bool,
    pub broken: Option<&'a str>,
}

/// The players by points, then rating, then name. Staff come last.
#[derive(Debug, Clone, PartialEq)]
pub struct Standings(pub Vec<Standing>);

impl Standings {
    /// The table of an index's finished games.
    pub fn of(game_index: &GameIndex) -> Self {
        let line = |(player, name): (usize, &String)| Standing {
            player,
            name: name.clone(),
            rank: None,
            entrant: game_index.entrants.get(player).cloned().unwrap_or_default(),
            total: HeadToHead::default(),
            meetings: Vec::new(),
            rating: None,
        };
        let mut lines = Vec::from_iter(game_index.players.iter().enumerate().map(line));
        let meetings = game_index.meetings();
        let mut rated = vec![Vec::new(); lines.len()];
        for (&[player, opponent], meeting) in &meetings {
            lines[player].total.include(meeting);
            lines[player].meetings.push((opponent, *meeting));
            let points =
                [meeting, &meetings[&[opponent, player]]].map(|it| it.half_points() as f64 / 2.0);
            if points != [0.0; 2]
                && [player, opponent].iter().all(|&it| lines[it].entrant.fault.is_none())
            {
                let design_effect = meeting.evidence.cautious_design_effect();
                rated[player].push(Encounter { opponent, points, design_effect });
            }
        }
        lines.iter_mut().zip(ratings(&rated)).for_each(|(line, rating)| line.rating = rating);
        lines.sort_by_cached_key(|line| {
            let rating = line.rating.map(|rating| rating.value.round() as i64);
            (line.entrant.is_staff, Reverse((line.half_points(), rating)), line.name.clone())
        });
        let mut last = None;
        for (place, line) in (1..).zip(&mut lines).filter(|(_, line)| !line.entrant.is_staff) {
            let tie = last.filter(|&(points, _)| points == line.half_points());
            let &mut (_, rank) = last.insert(tie.unwrap_or((line.half_points(), place)));
            line.rank = Some(rank);
        }
        Self(lines)
    }
}

//! What a result is worth in a tournament, and what decides between equal points.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::HeadToHead;

/// Points are counted in hundredths, so that equal sums are equal.
const HUNDRED: f64 = 100.0;

/// What puts one of two entries with equal points first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum TieBreak {
    /// More points from the games between the entries that are still level.
    HeadToHead,
    /// More wins.
    Wins,
    /// A greater sum of its margins, in games that were played out.
    Score,
    /// Fewer games lost by a fault.
    Faults,
    /// A higher rating.
    Rating,
}

impl TieBreak {
    /// Every one.
    pub const ALL: [Self; 5] =
        [Self::HeadToHead, Self::Wins, Self::Score, Self::Faults, Self::Rating];

    /// As a tournament's file has it.
    pub fn name(self) -> &'static str {
        match self {
            Self::HeadToHead => "head-to-head",
            Self::Wins => "wins",
            Self::Score => "score",
            Self::Faults => "faults",
            Self::Rating => "rating",
        }
    }

    fn meaning(self) -> &'static str {
        match self {
            Self::HeadToHead => "the games between them",
            Self::Wins => "more wins",
            Self::Score => "the score difference",
            Self::Faults => "fewer faults",
            Self::Rating => "the rating",
        }
    }
}

/// How a tournament's table is made. A database stores it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Scoring {
    /// For a win, a draw and a loss.
    hundredths: [u64; 3],
    /// In order. Entries that none of them parts share a rank.
    pub tie_breaks: Vec<TieBreak>,
}

impl Default for Scoring {
    fn default() -> Self {
        Self::new([1.0, 0.5, 0.0])
    }
}

impl Scoring {
    /// With those points for a win, a draw and a loss, and no tie-breaks.
    pub fn new(points: [f64; 3]) -> Self {
        Self { hundredths: points.map(|it| (it * HUNDRED).round() as u64), tie_breaks: Vec::new() }
    }

    /// What some games and a number of byes' games are worth. A loss by a fault is worth nothing.
    pub fn hundredths(&self, games: &HeadToHead, byes: u64) -> u64 {
        let [losses, draws, wins] = games.results;
        let [win, draw, loss] = self.hundredths;
        (wins + byes) * win + draws * draw + (losses - games.faults) * loss
    }

    /// The same in points.
    pub fn points(&self, games: &HeadToHead, byes: u64) -> f64 {
        self.hundredths(games, byes) as f64 / HUNDRED
    }

    /// The points in words, and the tie-breaks.
    pub fn in_words(&self) -> [String; 2] {
        let [win, draw, loss] = self.hundredths.map(|it| it as f64 / HUNDRED);
        let order = Vec::from_iter(self.tie_breaks.iter().map(|it| it.meaning())).join(", then ");
        let ties = match order.as_str() {
            "" => "equal points share a rank".to_owned(),
            order => format!("equal points are parted by {order}"),
        };
        [format!("{win} for a win, {draw} for a draw, {loss} for a loss"), ties]
    }
}

impl fmt::Display for Scoring {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [points, ties] = self.in_words();
        write!(f, "Points are {points}; {ties}.")
    }
}

//! The running count of a match.

use std::time::Duration;

use tetrarch_core::Side;

use super::{Decision, Pairs, elo_of};
use crate::{Fault, GameResult};

const MAX_HISTORY: u64 = 256;

/// The score from player A's side. Arrays hold A, then B.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tally {
    /// Games that A won.
    pub wins: u64,
    /// Games drawn.
    pub draws: u64,
    /// Games that A lost.
    pub losses: u64,
    /// The whole pairs among the games.
    pub pairs: Pairs,
    /// Those as they stood at even intervals, at most 256 times.
    pub history: Vec<Pairs>,
    /// For each reason that a player has lost by: its first such fault, and how many there were.
    pub faults: [Vec<(Fault, u64)>; 2],
    /// CPU time.
    pub cpu: [Duration; 2],
    /// Games that repeated an earlier one, move for move.
    pub repeats: u64,
    /// Games that were taken from the database and not played.
    pub stored: u64,
    /// What the sequential test decided.
    pub decision: Option<Decision>,
    /// The last game's number, and the half points that A took from it.
    last: Option<(u64, usize)>,
}

impl Tally {
    /// Counts a game. They must come in order, and A has the first side in the even ones.
    pub(crate) fn add(&mut self, game: u64, result: &GameResult) {
        let side_of_a = Side::BOTH[(game % 2) as usize];
        let (count, half_points) = match result.winner {
            None => (&mut self.draws, 1),
            Some(winner) if winner == side_of_a => (&mut self.wins, 2),
            Some(_) => (&mut self.losses, 0),
        };
        *count += 1;
        if let Some((last, earlier)) = self.last.replace((game, half_points))
            && last / 2 == game / 2
        {
            self.pairs.0[earlier + half_points] += 1;
            self.extend_history();
        }
        self.cpu[0] += result.cpu[side_of_a.index()];
        self.cpu[1] += result.cpu[side_of_a.other().index()];
        if let Some(fault) = result.fault() {
            let faults = &mut self.faults[usize::from(result.winner == Some(side_of_a))];
            match faults.iter_mut().find(|(first, _)| first.forfeit.reason == fault.forfeit.reason)
            {
                Some((_, count)) => *count += 1,
                None => faults.push((fault.clone(), 1)),
            }
        }
    }

    fn extend_history(&mut self) {
        let interval = self.pairs.count().div_ceil(MAX_HISTORY).next_power_of_two();
        if self.pairs.count().is_multiple_of(interval) {
            self.history.retain(|pairs| pairs.count().is_multiple_of(interval));
            self.history.push(self.pairs);
        }
    }

    /// The games counted.
    pub fn games(&self) -> u64 {
        self.wins + self.draws + self.losses
    }

    /// The games that each player lost by a fault.
    pub fn fault_counts(&self) -> [u64; 2] {
        self.faults.each_ref().map(|faults| faults.iter().map(|(_, count)| count).sum())
    }

    /// A's share of the points, from 0 to 1, if any game was played.
    pub fn score(&self) -> Option<f64> {
        (self.games() > 0)
            .then(|| (self.wins as f64 + self.draws as f64 / 2.0) / self.games() as f64)
    }

    /// How much stronger A is. `None` if one side took every point.
    pub fn elo(&self) -> Option<f64> {
        self.score().and_then(elo_of)
    }
}

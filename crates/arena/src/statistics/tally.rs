//! The running count of a match.

use std::time::Duration;

use tetrarch_core::{Fault, GameResult, Side, Timings};

use super::{Comparison, Decision, Evidence, Exhaustion, Sprt};

const MAX_HISTORY: u64 = 256;

/// The pairs in which A took 0, 0.5, 1, 1.5 and 2 points.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Pairs(pub [u64; 5]);

impl Pairs {
    /// All the pairs.
    pub fn count(self) -> u64 {
        self.0.iter().sum()
    }
}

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
    /// What the games show. While a match runs, it lacks a game whose partner is being played.
    pub evidence: Evidence,
    /// That as it stood at even intervals, at most 256 times.
    pub history: Vec<Evidence>,
    /// For each reason that a player has lost by: its first such fault, and how many there were.
    pub faults: [Vec<(Fault, u64)>; 2],
    /// CPU time.
    pub cpu: [Duration; 2],
    /// How long a guest has taken at worst.
    pub timings: [Option<Timings>; 2],
    /// Games that were taken from the database and not played.
    pub stored: u64,
    /// What has come to light during play that the user should know.
    pub notices: Vec<String>,
    /// What the sequential test decided.
    pub decision: Option<Decision>,
    /// Why the match ended early, if more games would have added nothing.
    pub exhaustion: Option<Exhaustion>,
}

impl Tally {
    /// Counts a game, and returns the half points that A took from it.
    pub(crate) fn add(&mut self, side_of_a: Side, result: &GameResult) -> u64 {
        let (count, half_points) = match result.winner {
            None => (&mut self.draws, 1),
            Some(winner) if winner == side_of_a => (&mut self.wins, 2),
            Some(_) => (&mut self.losses, 0),
        };
        *count += 1;
        self.cpu[0] += result.cpu[side_of_a];
        self.cpu[1] += result.cpu[side_of_a.other()];
        for (worst, side) in self.timings.iter_mut().zip([side_of_a, side_of_a.other()]) {
            result.timings[side].inspect(|&it| worst.get_or_insert_default().include(it));
        }
        if let Some(fault) = result.fault() {
            let faults = &mut self.faults[usize::from(result.winner == Some(side_of_a))];
            match faults.iter_mut().find(|(first, _)| first.forfeit.reason == fault.forfeit.reason)
            {
                Some((_, count)) => *count += 1,
                None => faults.push((fault.clone(), 1)),
            }
        }
        half_points
    }

    /// Counts a pair whose games have been added, with the evidence that includes it.
    pub(crate) fn add_pair(&mut self, half_points: u64, evidence: Evidence) {
        self.pairs.0[half_points as usize] += 1;
        self.evidence = evidence;
        let pairs = self.pairs.count();
        let interval = pairs.div_ceil(MAX_HISTORY).next_power_of_two();
        if pairs.is_multiple_of(interval) {
            self.history.retain(|earlier| (earlier.games() / 2).is_multiple_of(interval));
            self.history.push(evidence);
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

    /// What the games show, by `sprt` if they were played for that test.
    pub fn comparison(&self, sprt: Option<&Sprt>) -> Comparison {
        let faults = self.fault_counts().iter().sum();
        match sprt {
            Some(sprt) => Comparison::of_test(&self.evidence, faults, sprt, self.decision),
            None => Comparison::new(&self.evidence, faults),
        }
    }
}

//! Estimates of A's lead that allow for games which are not independent, and for small samples.

use std::fmt;

use super::scales::{ELO_SCALE, LEAST_UNITS, NORMALIZED_SCALE, Z_95, elo_of};
use super::student;
use super::sums::Sums;

/// A few pairs that happen to agree understate the variance. So this much of one pair, as uneven
/// as the score allows, is added to it.
const PRIOR_PAIRS: f64 = 0.5;
/// After this many repeats and hardly a new game, the players are taken not to vary.
const LEAST_REPEATS: u64 = 20;
/// Even they may have a few, where the game itself has a little chance in it.
const REPEATS_FOR_A_NEW_GAME: u64 = 10;
/// More games are of no use if they could remove only this share of the variance.
const NEGLIGIBLE_SHARE: f64 = 0.02;
/// That share is trusted once each opening has had this many pairs.
const LEAST_ROUNDS: f64 = 10.0;

/// A value, and half the width of its 95% interval.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Estimate {
    /// The likeliest value.
    pub value: f64,
    /// How far the truth may be from it.
    pub error: f64,
}

/// Why more games on the same openings would add nothing.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Exhaustion {
    /// The players play the same games again.
    Repeats,
    /// They vary, but the error that is left comes from the choice of openings.
    Openings,
}

impl fmt::Display for Exhaustion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cause = match self {
            Self::Repeats => "the players repeat their games move for move",
            Self::Openings => "each opening or map has shown all that it can",
        };
        write!(
            f,
            "The match stopped early, since more games would add nothing: {cause}. \
            Use more openings or maps."
        )
    }
}

/// What some games between A and B can show.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Evidence {
    /// A game with no partner on its opening is a pair by itself here.
    pub(super) pairs: Sums,
    pub(super) clusters: Sums,
    pub(super) openings: u64,
    pub(super) repeats: u64,
}

impl Evidence {
    /// The games counted.
    pub fn games(&self) -> u64 {
        self.pairs.games
    }

    /// Those that repeated an earlier one, move for move.
    pub fn repeats(&self) -> u64 {
        self.repeats
    }

    /// The different openings or maps.
    pub fn openings(&self) -> u64 {
        self.openings
    }

    /// Whether they are too few to stand for others.
    pub fn has_few_openings(&self) -> bool {
        self.openings < LEAST_UNITS
    }

    /// A's share of the points, from 0 to 1, if any game was played.
    pub fn score(&self) -> Option<f64> {
        (self.games() > 0).then(|| self.pairs.half_points as f64 / 2.0 / self.games() as f64)
    }

    /// How much stronger A is. `None` if there are no games, or one side took every point.
    pub fn elo(&self) -> Option<f64> {
        self.score().and_then(elo_of)
    }

    /// Counts games against another opponent too.
    pub(crate) fn include(&mut self, other: &Self) {
        self.pairs.include(&other.pairs);
        self.clusters.include(&other.clusters);
        self.openings = self.openings.max(other.openings);
        self.repeats += other.repeats;
    }

    /// The pairs in the cluster of an average pair.
    fn cluster_size(&self) -> f64 {
        self.clusters.games_squared.max(1) as f64 / self.pairs.games_squared.max(1) as f64
    }

    /// The intraclass correlation: 0 if a cluster's pairs are independent, and 1 if they are alike.
    /// The variance between clusters is first multiplied by `allowance`.
    fn correlation(&self, allowance: f64) -> f64 {
        if self.clusters.groups == self.pairs.groups {
            return 0.0;
        }
        // Where all pairs score alike, only the moves can tell copies from independent games.
        let later_share = 1.0 - self.clusters.groups as f64 / self.pairs.groups as f64;
        let by_moves = self.repeats as f64 / (later_share * self.games() as f64);
        let by_scores = if self.clusters.variance() > 0.0 {
            let ratio = allowance * self.clusters.variance() / self.pairs.variance();
            (ratio - 1.0) / (self.cluster_size() - 1.0)
        } else {
            0.0
        };
        by_moves.max(by_scores).min(1.0)
    }

    /// How many games tell as much as one independent game would. It is 1 until an opening comes
    /// round again.
    pub(super) fn design_effect(&self) -> f64 {
        1.0 + (self.cluster_size() - 1.0) * self.correlation(1.0)
    }

    /// The same, made larger by the doubt in it, for methods that take a variance as known.
    pub(crate) fn cautious_design_effect(&self) -> f64 {
        let quantile = student::quantile_95(self.degrees_of_freedom().max(1.0));
        1.0 + (self.cluster_size() - 1.0) * self.correlation((quantile / Z_95).powi(2))
    }

    /// The games on fresh openings that would tell as much.
    pub fn effective_games(&self) -> f64 {
        self.games() as f64 / self.design_effect()
    }

    fn degrees_of_freedom(&self) -> f64 {
        self.clusters.effective_groups() - 1.0
    }

    /// The score, and its variance as a multiple of `score * (1 - score)`. `None` if all pairs
    /// went alike, or nearly all are in one cluster.
    fn dispersion(&self) -> Option<(f64, f64)> {
        let score = self.score()?;
        if self.pairs.variance() == 0.0 || self.degrees_of_freedom() < 1.0 {
            return None;
        }
        let effective_pairs = self.pairs.effective_groups() / self.design_effect();
        let seen = self.pairs.spread() / (effective_pairs - 1.0) / (score * (1.0 - score));
        Some((score, seen + PRIOR_PAIRS / effective_pairs.powi(2)))
    }

    /// That multiple, or else what it would be if every game were won or lost.
    pub(crate) fn relative_variance(&self) -> f64 {
        self.dispersion()
            .map_or(1.0 / self.effective_games().max(1.0), |(_, dispersion)| dispersion)
    }

    /// Half the width of the 95% interval for A's lead, in Elo. It is Wilson's score interval, with
    /// Student's quantile; in Elo that is symmetric.
    pub fn elo_error(&self) -> Option<f64> {
        let (score, dispersion) = self.dispersion()?;
        let quantile = student::quantile_95(self.degrees_of_freedom());
        let spread = quantile * (dispersion / (score * (1.0 - score))).sqrt();
        Some(2.0 * ELO_SCALE * libm::asinh(spread / 2.0))
    }

    /// That interval.
    pub fn elo_interval(&self) -> Option<[f64; 2]> {
        let elo = self.elo()?;
        let error = self.elo_error()?;
        Some([elo - error, elo + error])
    }

    /// A's lead as a multiple of the spread of the scores, which does not depend on how often
    /// games are drawn.
    pub fn normalized_elo(&self) -> Option<Estimate> {
        let (score, _) = self.dispersion()?;
        let games_in_a_pair = self.games() as f64 / self.pairs.effective_groups();
        let deviation = (self.pairs.spread() * games_in_a_pair).sqrt();
        let quantile = student::quantile_95(self.degrees_of_freedom());
        Some(Estimate {
            value: NORMALIZED_SCALE * (score - 0.5) / deviation,
            error: NORMALIZED_SCALE * quantile / self.effective_games().sqrt(),
        })
    }

    /// The likelihood, from 0 to 1, that A is the stronger.
    pub fn likelihood_of_superiority(&self) -> Option<f64> {
        let (score, dispersion) = self.dispersion()?;
        let error_if_equal = dispersion.sqrt() / 2.0;
        Some(student::cumulative((score - 0.5) / error_if_equal, self.degrees_of_freedom()))
    }

    /// Whether all pairs went alike, in too many clusters for that to be chance (a sign test).
    pub fn is_unanimous(&self) -> bool {
        self.pairs.variance() == 0.0 && self.clusters.effective_groups() >= LEAST_UNITS as f64
    }

    /// Why the same openings need not be played again, once all have been played.
    pub(crate) fn exhaustion(&self) -> Option<Exhaustion> {
        let new_games = (self.games() - self.repeats).saturating_sub(2 * self.openings);
        if self.repeats >= LEAST_REPEATS.max(REPEATS_FOR_A_NEW_GAME * new_games) {
            return Some(Exhaustion::Repeats);
        }
        if self.has_few_openings() {
            let is_spent = 1.0 / self.design_effect() <= NEGLIGIBLE_SHARE;
            return is_spent.then_some(Exhaustion::Repeats);
        }
        let removable_share = (1.0 - self.correlation(1.0)) / self.design_effect();
        let is_spent = self.cluster_size() >= LEAST_ROUNDS && removable_share <= NEGLIGIBLE_SHARE;
        is_spent.then_some(Exhaustion::Openings)
    }
}

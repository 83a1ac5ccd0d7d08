//! The pentanomial sequential probability ratio test, after Michel Van den Bergh's "Comments on
//! normalized Elo".

use serde::Serialize;
use tetrarch_core::{Error, Result};

use super::scales::NORMALIZED_SCALE;
use super::{Pairs, Tally};

/// A's share of the points in each kind of pair.
const SHARES: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];
/// Stands in for a count of zero, so that no kind of pair is impossible.
const LEAST_COUNT: f64 = 0.001;

/// The units of a test's bounds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum EloModel {
    /// Ordinary Elo.
    Logistic,
    /// See [`Evidence::normalized_elo`](super::Evidence::normalized_elo).
    Normalized,
}

impl EloModel {
    /// The units in prose.
    pub const fn units(self) -> &'static str {
        match self {
            Self::Logistic => "Elo",
            Self::Normalized => "normalized Elo",
        }
    }
}

/// Which hypothesis a test accepted.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub enum Decision {
    /// A's lead is the lower bound, rather than the upper.
    H0,
    /// A's lead is the upper bound, rather than the lower.
    H1,
}

/// A test between two values of A's lead.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Sprt {
    /// The units of the bounds.
    pub model: EloModel,
    /// The lead under H0 and under H1.
    pub bounds: [f64; 2],
    /// The log-likelihood ratios at which H0 and H1 are accepted.
    pub thresholds: [f64; 2],
}

impl Sprt {
    /// `alpha` is the chance of accepting H1 wrongly, and `beta` that of accepting H0 wrongly.
    pub fn new(model: EloModel, bounds: [f64; 2], alpha: f64, beta: f64) -> Result<Self> {
        // The fit for normalized bounds converges only for small leads.
        let most = if model == EloModel::Logistic { 1000.0 } else { 200.0 };
        if !(-most <= bounds[0] && bounds[0] < bounds[1] && bounds[1] <= most) {
            let cause = format!("the bounds run from -{most} to {most}, with the lower first");
            return Err(Error::input(cause));
        }
        if ![alpha, beta].iter().all(|&rate| 0.0 < rate && rate < 0.5) {
            return Err(Error::input("alpha and beta lie between 0 and 0.5"));
        }
        let thresholds = [(beta / (1.0 - alpha)).ln(), ((1.0 - beta) / alpha).ln()];
        Ok(Self { model, bounds, thresholds })
    }

    /// The logarithm of how much likelier the games are under H1 than under H0. Where openings
    /// have come round again, it is divided by the design effect (the Rao-Scott correction).
    pub fn log_likelihood_ratio(&self, tally: &Tally) -> f64 {
        self.independent_ratio(tally.pairs) / tally.evidence.cautious_design_effect()
    }

    /// The same for pairs that are independent.
    pub(super) fn independent_ratio(&self, pairs: Pairs) -> f64 {
        if pairs.count() == 0 {
            return 0.0;
        }
        let counts = pairs.0.map(|count| (count as f64).max(LEAST_COUNT));
        let [under_h0, under_h1] = self.bounds.map(|lead| self.fit(normalize(counts), lead));
        (0..5).map(|kind| counts[kind] * (under_h1[kind] / under_h0[kind]).ln()).sum()
    }

    /// The hypothesis that the games are enough to accept, if there is one.
    pub fn decide(&self, tally: &Tally) -> Option<Decision> {
        match self.log_likelihood_ratio(tally) {
            ratio if ratio <= self.thresholds[0] => Some(Decision::H0),
            ratio if ratio >= self.thresholds[1] => Some(Decision::H1),
            _ => None,
        }
    }

    /// Of the distributions in which A leads by `lead`, the one that makes `seen` likeliest.
    fn fit(&self, seen: [f64; 5], lead: f64) -> [f64; 5] {
        match self.model {
            EloModel::Logistic => {
                let expected = 1.0 / (1.0 + 10f64.powf(-lead / 400.0));
                tilt(seen, SHARES.map(|share| share - expected))
            }
            EloModel::Normalized => (0..10).fold([0.2; 5], |fitted, _| {
                let (mean, variance) = moments(fitted);
                let shift = (2.0 * variance).sqrt() * lead / NORMALIZED_SCALE;
                let term = |share: f64| {
                    share - 0.5 - shift * (1.0 + (share - mean).powi(2) / variance) / 2.0
                };
                tilt(seen, SHARES.map(term))
            }),
        }
    }
}

/// The mean and variance of a pair's score, given the chance of each kind of pair.
fn moments(chances: [f64; 5]) -> (f64, f64) {
    let expect = |of: &dyn Fn(f64) -> f64| -> f64 {
        chances.iter().zip(SHARES).map(|(chance, share)| chance * of(share)).sum()
    };
    let mean = expect(&|share| share);
    (mean, expect(&|share| (share - mean).powi(2)))
}

fn normalize(counts: [f64; 5]) -> [f64; 5] {
    let total: f64 = counts.iter().sum();
    counts.map(|count| count / total)
}

/// The likeliest distribution, given `seen`, in which the mean of `terms` is zero.
fn tilt(seen: [f64; 5], terms: [f64; 5]) -> [f64; 5] {
    let tilted = |x: f64| std::array::from_fn(|kind| seen[kind] / (1.0 + x * terms[kind]));
    let [mut low, mut high] =
        [f64::max, f64::min].map(|pick| -1.0 / terms.into_iter().fold(0.0, pick));
    for _ in 0..64 {
        let middle = low.midpoint(high);
        let chances: [f64; 5] = tilted(middle);
        let mean: f64 = chances.iter().zip(terms).map(|(chance, term)| chance * term).sum();
        if mean > 0.0 {
            low = middle;
        } else {
            high = middle;
        }
    }
    tilted(low.midpoint(high))
}

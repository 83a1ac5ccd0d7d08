//! The score of a match, and what it shows.
//!
//! The two games of a pair share an opening, so the pair is the unit of evidence.

mod pairs;
mod ratings;
mod sprt;
mod tally;
#[cfg(test)]
mod tests;

pub use pairs::{Estimate, Pairs};
pub(crate) use ratings::ratings;
pub use sprt::{Decision, EloModel, Sprt};
pub use tally::Tally;

/// A's share of the points in each kind of pair.
const SHARES: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];
/// The normal quantile for a 95% interval.
const Z_95: f64 = 1.959_963_984_540_054;
/// Normalized Elo for each standard deviation of a game's score.
const NORMALIZED_SCALE: f64 = 800.0 / std::f64::consts::LN_10;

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

/// The difference in strength that gives a share of the points, unless that is none or all.
fn elo_of(score: f64) -> Option<f64> {
    (0.0 < score && score < 1.0).then(|| 400.0 * (score / (1.0 - score)).log10())
}

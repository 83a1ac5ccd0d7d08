//! The score of a match, and what it shows.
//!
//! Games from one opening tend to end alike, so the opening is the unit of evidence. Where each is
//! played once from each side, that is the pair.

mod clusters;
mod comparison;
mod evidence;
mod ratings;
#[cfg(test)]
mod simulation;
mod sprt;
mod student;
mod sums;
mod tally;
#[cfg(test)]
mod tests;

pub(crate) use clusters::{Clusters, ScoredGame};
pub use comparison::{Comparison, MatchPlayer};
pub use evidence::{Estimate, Evidence, Exhaustion};
pub(crate) use ratings::{Encounter, ratings};
pub use sprt::{Decision, EloModel, Sprt};
pub use tally::{Pairs, Tally};

/// The normal quantile for a 95% interval.
const Z_95: f64 = 1.959_963_984_540_054;
/// Elo for each unit of log odds.
const ELO_SCALE: f64 = 400.0 / std::f64::consts::LN_10;
/// Normalized Elo for each standard deviation of a game's score.
const NORMALIZED_SCALE: f64 = 800.0 / std::f64::consts::LN_10;
/// With fewer units of evidence, winning them all is no surprise at the 95% level.
const LEAST_UNITS: u64 = 6;

/// The difference in strength that gives a share of the points, unless that is none or all.
fn elo_of(score: f64) -> Option<f64> {
    (0.0 < score && score < 1.0).then(|| 400.0 * (score / (1.0 - score)).log10())
}

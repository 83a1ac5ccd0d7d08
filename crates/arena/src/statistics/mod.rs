//! The score of a match, and what it shows.
//!
//! Games from one opening tend to end alike, so the opening is the unit of evidence. Where each is
//! played once from each side, that is the pair.

mod clusters;
mod comparison;
mod evidence;
mod ratings;
mod scales;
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
pub(crate) use scales::{ELO_SCALE, Z_95};
pub use sprt::{Decision, EloModel, Sprt};
pub use tally::{Pairs, Tally};

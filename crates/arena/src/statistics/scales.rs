//! The constants that turn scores into Elo and intervals.

/// The normal quantile for a 95% interval.
pub(crate) const Z_95: f64 = 1.959_963_984_540_054;
/// Elo for each unit of log odds.
pub(crate) const ELO_SCALE: f64 = 400.0 / std::f64::consts::LN_10;
/// Normalized Elo for each standard deviation of a game's score.
pub(super) const NORMALIZED_SCALE: f64 = 800.0 / std::f64::consts::LN_10;
/// With fewer units of evidence, winning them all is no surprise at the 95% level.
pub(super) const LEAST_UNITS: u64 = 6;

/// The difference in strength that gives a share of the points, unless that is none or all.
pub(super) fn elo_of(score: f64) -> Option<f64> {
    (0.0 < score && score < 1.0).then(|| 400.0 * (score / (1.0 - score)).log10())
}

//! Estimates from the counts of the five ways that a pair can go.

use super::{NORMALIZED_SCALE, Z_95, elo_of, moments, normalize};

/// The pairs in which A took 0, 0.5, 1, 1.5 and 2 points.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Pairs(pub [u64; 5]);

/// A value, and half the width of its 95% interval.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Estimate {
    /// The likeliest value.
    pub value: f64,
    /// How far the truth may be from it.
    pub error: f64,
}

impl Pairs {
    /// All the pairs.
    pub fn count(self) -> u64 {
        self.0.iter().sum()
    }

    /// The mean and variance of a pair's score, unless all pairs went alike.
    fn spread(self) -> Option<(f64, f64)> {
        let kinds = self.0.iter().filter(|&&count| count > 0).count();
        (kinds > 1).then(|| moments(normalize(self.0.map(|count| count as f64))))
    }

    /// The mean score and its standard error.
    fn mean(self) -> Option<(f64, f64)> {
        self.spread().map(|(mean, variance)| (mean, (variance / self.count() as f64).sqrt()))
    }

    /// How much stronger A is. `None` if there are no pairs, or one side took every point.
    pub fn elo(self) -> Option<f64> {
        elo_of(moments(normalize(self.0.map(|count| count as f64))).0)
    }

    /// The 95% interval for how much stronger A is, in Elo. `None` if all pairs went alike, or it
    /// is unbounded.
    pub fn elo_interval(self) -> Option<[f64; 2]> {
        let (mean, error) = self.mean()?;
        Some([elo_of(mean - Z_95 * error)?, elo_of(mean + Z_95 * error)?])
    }

    /// Half the width of that interval.
    pub fn elo_error(self) -> Option<f64> {
        self.elo_interval().map(|[low, high]| (high - low) / 2.0)
    }

    /// A's lead as a multiple of the spread of the scores, which does not depend on how often
    /// games are drawn. `None` if all pairs went alike.
    pub fn normalized_elo(self) -> Option<Estimate> {
        self.spread().map(|(mean, variance)| Estimate {
            value: NORMALIZED_SCALE * (mean - 0.5) / (2.0 * variance).sqrt(),
            error: NORMALIZED_SCALE * Z_95 / (2.0 * self.count() as f64).sqrt(),
        })
    }

    /// The likelihood, from 0 to 1, that A is the stronger. `None` if all pairs went alike.
    pub fn likelihood_of_superiority(self) -> Option<f64> {
        let (mean, error) = self.mean()?;
        Some(libm::erfc((0.5 - mean) / error / std::f64::consts::SQRT_2) / 2.0)
    }
}

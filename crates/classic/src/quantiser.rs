//! An evaluation of any size as one of the search's whole numbers.

use tetrarch_core::Score;

/// The steps in a hundredth where nobody knows how large a sum can be.
const UNBOUNDED_SCALE: f64 = 4.0;
/// Such a sum is compressed from this many steps on.
const KNEE: f64 = 500_000.0;
/// The steps above the knee for each factor of *e*.
const LOG_STEPS: f64 = 20_000.0;

/// Linear up to a knee and logarithmic beyond, which keeps the order of sums, and so the moves of
/// minimax.
#[derive(Debug, Clone, Copy)]
pub struct Quantiser {
    /// The search's steps in a hundredth of the user's unit. It is a power of two.
    scale: f64,
    knee: f64,
}

impl Quantiser {
    /// For sums of any size.
    pub const UNBOUNDED: Self = Self { scale: UNBOUNDED_SCALE, knee: KNEE };

    /// The finest that is linear for sums up to `largest`.
    pub fn for_sums_up_to(largest: f64) -> Self {
        let room = Score::MAX_ESTIMATE.units() / largest.max(1e-32);
        Self { scale: libm::exp2(libm::log2(room).floor()), knee: f64::INFINITY }
    }

    /// A sum in the user's unit as the search's score.
    #[inline(always)]
    pub fn score(self, sum: f64) -> Score {
        let mut steps = 100.0 * self.scale * sum;
        if steps.abs() > self.knee {
            steps = compressed(steps.abs()).copysign(steps);
        }
        Score::from_hundredths((steps + 0.5f64.copysign(steps)) as i32)
    }

    /// A score of the search in the user's unit.
    pub fn report(self, score: Score) -> Score {
        if score.is_decisive() {
            return score;
        }
        let mut steps = f64::from(score.hundredths());
        if steps.abs() > self.knee {
            steps = (KNEE * libm::exp((steps.abs() - KNEE) / LOG_STEPS)).copysign(steps);
        }
        let estimate = Score::from_hundredths((steps / self.scale).round() as i32);
        estimate.clamp(-Score::MAX_ESTIMATE, Score::MAX_ESTIMATE)
    }
}

#[cold]
fn compressed(steps: f64) -> f64 {
    (KNEE + LOG_STEPS * libm::log(steps / KNEE)).min(Score::MAX_ESTIMATE.hundredths().into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sums_of_any_size_keep_their_order_and_are_no_wins() {
        let quantiser = Quantiser::UNBOUNDED;
        let sums = [-1e300, -1e9, -5000.0, -0.01, 0.0, 1250.0, 1251.0, 5000.0, 1e6, 1.001e6, 1e300];
        let scores = sums.map(|sum| quantiser.score(sum));
        assert!(scores.is_sorted_by(|a, b| a < b), "{scores:?}");
        assert!(!scores.iter().any(|score| score.is_decisive()));
        assert!((quantiser.report(quantiser.score(-5000.0)).units() + 5000.0).abs() < 0.2);
    }
}

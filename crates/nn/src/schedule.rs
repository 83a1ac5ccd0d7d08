//! How the learning rate changes over a run.

use serde::{Deserialize, Serialize};

/// The share of a run over which the learning rate rises from zero. Adam's first steps are as
/// large as any, and would push whole units out of their range for good.
const WARM_UP: f64 = 0.005;

/// What follows the warm-up.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Schedule {
    /// A straight line down to zero.
    Linear,
    /// Half a cosine down to zero.
    Cosine,
    /// No decay.
    Constant,
}

impl Schedule {
    /// The share of the full learning rate, when `progress` of the run is done.
    pub fn at(self, progress: f64) -> f32 {
        let decayed = match self {
            Self::Linear => 1.0 - progress,
            Self::Cosine => 0.5 + 0.5 * libm::cos(std::f64::consts::PI * progress),
            Self::Constant => 1.0,
        };
        (decayed * (progress / WARM_UP).min(1.0)) as f32
    }
}

#[test]
fn schedules_warm_up_and_decay() {
    let rates = |schedule: Schedule| [0.0, 0.5, 1.0].map(|progress| schedule.at(progress));
    assert_eq!(rates(Schedule::Linear), [0.0, 0.5, 0.0]);
    assert_eq!(rates(Schedule::Cosine), [0.0, 0.5, 0.0]);
    assert_eq!(rates(Schedule::Constant), [0.0, 1.0, 1.0]);
    assert!(Schedule::Cosine.at(0.25) > Schedule::Linear.at(0.25));
}

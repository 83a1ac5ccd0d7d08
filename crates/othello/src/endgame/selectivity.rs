//! The selectivity levels of the solver: passes that prune by ProbCut less and less.

use tetrarch_core::Certainty;

/// How sure a pass is of its result: the higher, the less it prunes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct SelectivityLevel(pub u8);

impl SelectivityLevel {
    /// ProbCut's margin in each selective pass, in standard deviations.
    const MARGINS: [f32; 3] = [1.1, 1.7, 2.4];
    /// The share of a normal distribution within each of those margins, in percent.
    const PERCENTS: [u8; Self::MARGINS.len()] = [73, 91, 98];
    pub const EXACT: Self = Self(Self::MARGINS.len() as u8);

    /// Every pass, from the boldest to the exact one.
    pub fn passes() -> impl Iterator<Item = Self> {
        (0..=Self::EXACT.0).map(Self)
    }

    /// What a score from this pass can claim.
    pub fn certainty(self) -> Certainty {
        match Self::PERCENTS.get(usize::from(self.0)) {
            Some(&confidence) => Certainty::Selective { confidence },
            None => Certainty::Exact,
        }
    }

    /// `None` for the exact pass.
    #[inline(always)]
    pub fn margin(self) -> Option<f32> {
        Self::MARGINS.get(usize::from(self.0)).copied()
    }
}

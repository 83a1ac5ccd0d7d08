//! Every random choice comes from a seed.

use rand::{Rng, SeedableRng};
use rand_xoshiro::SplitMix64;

/// The generator behind every random choice. Its stream is the same on every platform.
pub type Random = rand_xoshiro::Xoshiro256PlusPlus;

/// The origin of a stream of random choices.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Seed(pub u64);

impl Seed {
    /// An independent seed for the part numbered `index`, such as one game of a match.
    #[must_use]
    pub fn child(self, index: u64) -> Self {
        let scrambled = SplitMix64::seed_from_u64(self.0).next_u64();
        Self(SplitMix64::seed_from_u64(scrambled ^ index).next_u64())
    }

    /// The stream of this seed, from its start.
    pub fn random(self) -> Random {
        Random::seed_from_u64(self.0)
    }
}

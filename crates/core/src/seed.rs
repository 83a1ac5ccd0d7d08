//! Every random choice comes from a seed.

use rand::{Rng, SeedableRng};
use rand_xoshiro::SplitMix64;

use crate::Side;

/// The generator behind every random choice. Its stream is the same on every platform.
pub type Random = rand_xoshiro::Xoshiro256PlusPlus;

/// The origin of a stream of random choices.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Seed(pub u64);

impl Seed {
    /// The seed of a side's player, in the game that has this one.
    #[must_use]
    pub fn of_side(self, side: Side) -> Self {
        self.child(side.index() as u64)
    }

    /// The seed of that game's own chance.
    #[must_use]
    pub fn of_referee(self) -> Self {
        self.child(2)
    }

    /// The seed that chooses its map or opening, if it is a single game.
    #[must_use]
    pub fn of_setup(self) -> Self {
        self.child(3)
    }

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

//! The evaluation cache. Iterative deepening meets many positions again, and so does the next move.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use tetrarch_core::Score;
use tetrarch_core::cpu::prefetch;

use crate::{Estimate, Key};

/// The bits of a slot that hold an estimate. The others are those of its position's hash.
const ESTIMATE_BITS: u32 = 24;

/// A direct-mapped cache of one evaluation's estimates, which threads share. A score's hundredths
/// must fit in 16 bits.
pub struct EvalCache(Box<[AtomicU64]>);

impl EvalCache {
    /// An empty one, with 2 to the power of `bits` slots.
    pub fn new(bits: u32) -> Self {
        Self((0..1usize << bits).map(|_| AtomicU64::new(0)).collect())
    }

    #[inline(always)]
    fn slot(&self, key: Key) -> &AtomicU64 {
        &self.0[key.check() as usize & (self.0.len() - 1)]
    }

    /// Starts to load the memory that `key` will need.
    #[inline(always)]
    pub fn prefetch(&self, key: Key) {
        prefetch(self.slot(key));
    }

    /// What was stored for `key`, unless it has been replaced.
    #[inline(always)]
    pub fn get(&self, key: Key) -> Option<Estimate> {
        let bits = self.slot(key).load(Relaxed);
        let (score, uncertainty) =
            (Score::from_hundredths((bits as i16).into()), (bits >> 16) as i8);
        ((bits ^ key.check()) >> ESTIMATE_BITS == 0).then_some(Estimate { score, uncertainty })
    }

    /// Replaces whatever has the same slot.
    #[inline(always)]
    pub fn put(&self, key: Key, Estimate { score, uncertainty }: Estimate) {
        let bits = u64::from(uncertainty as u8) << 16 | u64::from(score.hundredths() as u16);
        self.slot(key).store(key.check() >> ESTIMATE_BITS << ESTIMATE_BITS | bits, Relaxed);
    }
}

#[test]
fn it_returns_the_last_estimate_of_a_slot_and_only_for_its_key() {
    let (cache, keys) = (EvalCache::new(0), [1, 2].map(|word| Key::from_words(word, 0, 0)));
    for (at, (hundredths, uncertainty)) in
        [(-10_000, i8::MAX), (10_000, i8::MIN)].into_iter().enumerate()
    {
        let estimate = Estimate { score: Score::from_hundredths(hundredths), uncertainty };
        assert_eq!(cache.get(keys[at]), None);
        cache.put(keys[at], estimate);
        assert_eq!([cache.get(keys[at]), cache.get(keys[1 - at])], [Some(estimate), None]);
    }
}

//! The evaluation cache. Iterative deepening and ProbCut evaluate the same positions many times.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use tetrarch_core::Score;
use tetrarch_core::cpu::prefetch;
use tetrarch_search::Key;

use super::PatternNetwork;
use crate::board::OthelloBoard;
use crate::kernel::OthelloKernel;

/// A larger cache is slower: it drives the weights out of the core's own.
const ENTRIES: usize = 1 << 15;
const SCORE_BITS: u32 = 16;

/// Values of one network. An entry is one word, so threads share it without locks: 48 bits of
/// hash, and the score.
pub(crate) struct EvalCache(Box<[AtomicU64; ENTRIES]>);

impl EvalCache {
    pub fn new() -> Self {
        Self(Box::new([const { AtomicU64::new(0) }; ENTRIES]))
    }

    #[inline(always)]
    pub fn prefetch(&self, key: Key) {
        prefetch(&self.0[key.check() as usize % ENTRIES]);
    }

    #[inline(always)]
    pub fn evaluate(
        &self,
        network: &PatternNetwork,
        kernel: impl OthelloKernel,
        board: OthelloBoard,
        key: Key,
    ) -> Score {
        let hash = key.check();
        let entry = &self.0[hash as usize % ENTRIES];
        let held = entry.load(Relaxed);
        if (held ^ hash) >> SCORE_BITS == 0 {
            return Score::from_hundredths((held as i16).into());
        }
        let score = network.evaluate(kernel, board);
        entry.store(
            hash >> SCORE_BITS << SCORE_BITS | u64::from(score.hundredths() as u16),
            Relaxed,
        );
        score
    }
}

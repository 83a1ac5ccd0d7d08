//! What the search keeps in the transposition table (TT) about one position.

use tetrarch_core::Score;

use crate::window::Window;
use crate::{Key, TranspositionTable};

#[derive(Debug, Clone, Copy)]
pub(crate) struct TtEntry {
    /// It has 22 bits. A win counts its plies from this position.
    pub score: Score,
    /// A score that is both bounds is exact.
    pub is_lower_bound: bool,
    pub is_upper_bound: bool,
    pub depth: u8,
    /// The [`move_index`](crate::Tree::move_index) of the TT move, which is tried first.
    pub best_move: u16,
}

impl TtEntry {
    /// The result of a search with `window`.
    #[inline(always)]
    pub fn new(score: Score, window: Window, best_move: usize) -> Self {
        Self {
            score,
            is_lower_bound: score > window.alpha,
            is_upper_bound: score < window.beta,
            depth: window.depth,
            best_move: best_move as u16,
        }
    }

    /// With a forced result `plies` further away. The search counts from the root.
    #[inline(always)]
    pub fn delayed(self, plies: i32) -> Self {
        Self { score: self.score.delayed(plies), ..self }
    }

    #[inline(always)]
    pub fn load(tt: &TranspositionTable, key: Key) -> Option<Self> {
        let bits = tt.get(key)?;
        Some(Self {
            score: Score::from_hundredths(bits as i32 >> 10),
            best_move: (bits >> 32) as u16,
            depth: bits as u8,
            is_lower_bound: bits >> 8 & 1 != 0,
            is_upper_bound: bits >> 9 & 1 != 0,
        })
    }

    #[inline(always)]
    pub fn store(self, tt: &TranspositionTable, key: Key) {
        let bits = u64::from(self.best_move) << 32
            | u64::from((self.score.hundredths() as u32) << 10)
            | u64::from(self.is_upper_bound) << 9
            | u64::from(self.is_lower_bound) << 8
            | u64::from(self.depth);
        tt.put(key, bits, self.depth);
    }

    /// The score nearest to `guess` that its bounds allow.
    #[inline(always)]
    pub fn refine(self, guess: Score) -> Score {
        let guess = if self.is_lower_bound { guess.max(self.score) } else { guess };
        if self.is_upper_bound { guess.min(self.score) } else { guess }
    }

    /// TT cutoff: whether this answers a search with `window`.
    #[inline(always)]
    pub fn is_cutoff(self, window: Window) -> bool {
        self.depth >= window.depth
            && (self.is_lower_bound && self.score >= window.beta
                || self.is_upper_bound && self.score <= window.alpha)
    }
}

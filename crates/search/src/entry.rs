//! What the search keeps in the table about one position.

use tetrarch_core::Score;

use crate::{Key, Table};

#[derive(Debug, Clone, Copy)]
pub(crate) struct Entry {
    /// It has 22 bits. A win counts its plies from this position.
    pub score: Score,
    /// The true score is no lower. If it is also no higher, the score is exact.
    pub at_least: bool,
    pub at_most: bool,
    pub depth: u8,
    /// The [`move_index`](crate::Tree::move_index) of the move to try first.
    pub best: u16,
}

impl Entry {
    #[inline(always)]
    pub fn load(table: &Table, key: Key) -> Option<Self> {
        let bits = table.get(key)?;
        Some(Self {
            score: Score::from_hundredths(bits as i32 >> 10),
            best: (bits >> 32) as u16,
            depth: bits as u8,
            at_least: bits >> 8 & 1 != 0,
            at_most: bits >> 9 & 1 != 0,
        })
    }

    #[inline(always)]
    pub fn store(self, table: &Table, key: Key) {
        let bits = u64::from(self.best) << 32
            | u64::from((self.score.hundredths() as u32) << 10)
            | u64::from(self.at_most) << 9
            | u64::from(self.at_least) << 8
            | u64::from(self.depth);
        table.put(key, bits, self.depth);
    }

    /// Whether this answers a search of `depth` plies with the given window.
    #[inline(always)]
    pub fn settles(self, depth: u8, alpha: Score, beta: Score) -> bool {
        self.depth >= depth
            && (self.at_least && self.score >= beta || self.at_most && self.score <= alpha)
    }
}

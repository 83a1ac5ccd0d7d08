//! The history and killer heuristics.

use tetrarch_core::Score;

/// How well each move has lately done at causing beta cutoffs, for each side. It orders
/// moves where evaluating them first would cost as much as searching them.
pub(crate) struct HistoryTable {
    scores: Vec<[i32; 2]>,
    /// The last move to cause a cutoff at each ply.
    killers: [u16; 256],
}

impl HistoryTable {
    pub fn new(move_indices: usize) -> Self {
        Self { scores: vec![[0; 2]; move_indices], killers: [0; _] }
    }

    #[inline(always)]
    pub fn killer(&self, ply: u8) -> u16 {
        self.killers[usize::from(ply)]
    }

    #[inline(always)]
    pub fn set_killer(&mut self, ply: u8, index: u16) {
        self.killers[usize::from(ply)] = index;
    }

    #[inline(always)]
    pub fn score(&self, index: usize, ply: u8) -> Score {
        Score::from_hundredths(self.scores[index][usize::from(ply & 1)])
    }

    /// Keeps a moving average of how far the move's scores stand above beta.
    #[inline(always)]
    pub fn update_average(&mut self, index: usize, ply: u8, margin: Score) {
        let score = &mut self.scores[index][usize::from(ply & 1)];
        *score += (margin.hundredths() - *score) >> 2;
    }

    /// History gravity: moves the score `bonus` 1,024ths of the way to 1,024, or to -1,024 if
    /// negative.
    #[inline(always)]
    pub fn apply_bonus(&mut self, index: usize, ply: u8, bonus: i32) {
        let score = &mut self.scores[index][usize::from(ply & 1)];
        *score += bonus - *score * bonus.abs() / 1024;
    }
}

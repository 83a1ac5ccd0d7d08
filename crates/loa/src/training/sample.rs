//! A labelled position.

use bytemuck::{Pod, Zeroable};
use tetrarch_core::{Bitboard, Side};

use crate::LoaMove;
use crate::board::LoaBoard;
use crate::connectivity::Connectivity;
use crate::kernel::LoaKernel;
use crate::nnue::{PLANES, SideFeatures, planes};
use crate::square::BoardSize;

/// The planes that hold the mover's pieces, and the other side's.
const PIECES: [usize; 2] = [2, PLANES / 2 + 2];
const MAX_PIECES: u32 = 12;

/// Fitting takes only the pieces from the planes. The rest are for those who fit elsewhere.
#[derive(Debug, Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct LoaSample {
    planes: [Bitboard; PLANES],
    /// The mover's expected score, from 0 to 1.
    pub(super) label: f32,
    /// The same by the position's own search.
    pub(super) score: f32,
    /// The squares of the search's best move.
    best: [u8; 2],
    width: u8,
    padding: [u8; 5],
}

impl LoaSample {
    pub(super) fn new(kernel: impl LoaKernel, board: &LoaBoard, best: LoaMove, score: f32) -> Self {
        let mut sample =
            Self { label: score, score, width: board.size.width() as u8, ..Self::zeroed() };
        sample.best = [best.from() as u8, best.to() as u8];
        sample.planes[PIECES[0]] = board.own;
        sample.planes[PIECES[1]] = board.other;
        Self { planes: planes(&sample.side_features(kernel).1), ..sample }
    }

    #[inline(always)]
    pub(super) fn size(&self) -> BoardSize {
        if self.width == 6 { BoardSize::Six } else { BoardSize::Eight }
    }

    #[inline(always)]
    pub(super) fn best(&self) -> LoaMove {
        LoaMove::new(self.best[0].into(), self.best[1].into())
    }

    pub(super) fn is_valid(&self) -> bool {
        let (squares, [own, other]) = (self.size().squares(), PIECES.map(|at| self.planes[at]));
        let is_side = |it: Bitboard| (1..=MAX_PIECES).contains(&it.count()) && it & squares == it;
        usize::from(self.width) == self.size().width()
            && is_side(own)
            && is_side(other)
            && (own & other).is_empty()
            && self.best.iter().all(|&square| square < 64 && squares.contains(square.into()))
            && [self.label, self.score].iter().all(|share| (0.0..=1.0).contains(share))
    }

    /// Turns the pieces and the move by one of the board's eight symmetries.
    pub(super) fn transform(&mut self, symmetry: u8) {
        let size = self.size();
        if self.best() != LoaMove::PASS {
            let turned =
                |square: u8| size.transformed(Bitboard::from_square(square.into()), symmetry);
            self.best = self.best.map(|square| turned(square).lsb() as u8);
        }
        for plane in PIECES {
            self.planes[plane] = size.transformed(self.planes[plane], symmetry);
        }
    }

    #[inline(always)]
    pub(super) fn side_features(&self, kernel: impl LoaKernel) -> (LoaBoard, [SideFeatures; 2]) {
        let (own, other) = (self.planes[PIECES[0]], self.planes[PIECES[1]]);
        let board = LoaBoard::new(own, other, Side::First, self.size());
        let (own, other) = (Connectivity::of(own), Connectivity::of(other));
        (board, [SideFeatures::new(kernel, &board, own), SideFeatures::new(kernel, &board, other)])
    }
}

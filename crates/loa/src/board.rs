//! The board, and bitboard move generation for all pieces and directions at once.

use tetrarch_core::cpu::Portable;
use tetrarch_core::{Bitboard, Side};
use tetrarch_search::{Key, MoveList};

use crate::kernel::{Axes, IndexList, LoaKernel};
use crate::square::{BoardSize, LINES, LoaMove, STEPS};

/// With eight directions each, the moves of so many pieces fit in a list.
pub(crate) const MAX_PIECES: u32 = 16;

/// The squares that a step up or down each axis can enter without wrapping round the board.
const ENTERED_UP: [Bitboard; 4] = [NOT_FILE_A, Bitboard::FULL, NOT_FILE_A, NOT_FILE_H];
const ENTERED_DOWN: [Bitboard; 4] = [NOT_FILE_H, Bitboard::FULL, NOT_FILE_H, NOT_FILE_A];
const NOT_FILE_A: Bitboard = Bitboard(!Bitboard::FILE_A.0);
const NOT_FILE_H: Bitboard = Bitboard(!Bitboard::FILE_H.0);

/// Black's pieces and White's.
pub(crate) type Placement = [Bitboard; 2];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct LoaBoard {
    /// Bit-sliced counters: for each axis and square, the pieces on that line less one, modulo 8.
    counts: [[Bitboard; 4]; 3],
    /// The mover's pieces.
    pub own: Bitboard,
    pub other: Bitboard,
    pub mover: Side,
    pub size: BoardSize,
    /// The plies since the last capture.
    pub quiet_plies: u16,
}

/// Where a side's moves end, for each direction.
#[derive(Debug, Clone, Copy)]
pub(crate) struct MoveTargets(pub [Bitboard; 8]);

impl MoveTargets {
    #[inline(always)]
    pub fn squares(&self) -> Bitboard {
        self.0.iter().fold(Bitboard::EMPTY, |all, &squares| all | squares)
    }

    #[inline(always)]
    pub fn count(&self) -> u32 {
        self.0.iter().fold(0, |count, squares| count + squares.count())
    }
}

impl LoaBoard {
    #[inline(always)]
    pub fn new(own: Bitboard, other: Bitboard, mover: Side, size: BoardSize) -> Self {
        let mut counts = [Portable.axes([Bitboard::FULL; 4]); 3];
        for square in own | other {
            add_one(&mut counts, Portable.axes(LINES[square]));
        }
        Self { counts: counts.map(Axes::sets), own, other, mover, size, quiet_plies: 0 }
    }

    #[inline(always)]
    pub fn placement(&self) -> Placement {
        if self.mover == Side::First { [self.own, self.other] } else { [self.other, self.own] }
    }

    /// Different `domain`s, which are multiples of 16, keep different kinds of entry apart.
    #[inline(always)]
    pub fn key(&self, domain: u64) -> Key {
        self.key_of([self.own, self.other], domain)
    }

    /// The same for all its rotations and mirror images.
    #[inline(always)]
    pub fn canonical_key(&self, domain: u64) -> Key {
        self.key_of(self.size.canonical([self.own, self.other]), domain)
    }

    #[inline(always)]
    fn key_of(&self, [own, other]: [Bitboard; 2], domain: u64) -> Key {
        Key::from_words(own.0, other.0, domain ^ (2 * self.size.key_bits() + self.mover as u64))
    }

    /// The same pieces with the other side to move.
    #[inline(always)]
    pub fn passed(&self) -> Self {
        let own = self.other;
        let other = self.own;
        let mover = self.mover.other();
        Self { own, other, mover, quiet_plies: self.quiet_plies + 1, ..*self }
    }

    #[inline(always)]
    pub fn play(&self, kernel: impl LoaKernel, legal_move: LoaMove) -> Self {
        if legal_move == LoaMove::PASS {
            return self.passed();
        }
        let (from, to) = (legal_move.from(), legal_move.to());
        let is_quiet = !self.other.contains(to);
        let quiet_mask = u64::from(is_quiet).wrapping_neg();
        let [ones, twos, fours] = self.counts;
        let mut counts = [kernel.axes(ones), kernel.axes(twos), kernel.axes(fours)];
        subtract_one(&mut counts, kernel.axes(LINES[from]));
        add_one(&mut counts, kernel.axes(LINES[to]).and(kernel.axes([Bitboard(quiet_mask); 4])));
        Self {
            counts: [counts[0].sets(), counts[1].sets(), counts[2].sets()],
            own: self.other & !Bitboard::from_square(to),
            other: self.own ^ (Bitboard::from_square(from) | Bitboard::from_square(to)),
            mover: self.mover.other(),
            size: self.size,
            quiet_plies: (self.quiet_plies + 1) & quiet_mask as u16,
        }
    }

    #[inline(always)]
    pub fn own_targets(&self, kernel: impl LoaKernel) -> MoveTargets {
        self.targets(kernel, self.own, self.own)
    }

    #[inline(always)]
    pub fn other_targets(&self, kernel: impl LoaKernel) -> MoveTargets {
        self.targets(kernel, self.other, self.other)
    }

    /// The moves of some `pieces` of a `side`.
    #[inline(always)]
    pub fn targets(&self, kernel: impl LoaKernel, pieces: Bitboard, side: Bitboard) -> MoveTargets {
        let [a, b, c, d] = self.slide::<true>(kernel, pieces, side);
        let [e, f, g, h] = self.slide::<false>(kernel, pieces, side);
        MoveTargets([a, b, c, d, e, f, g, h])
    }

    /// Every piece crosses 1, 2 and 4 squares as the bits of its line's count say, and then steps
    /// to where it lands. It stays on its line, so the count need not travel with it.
    #[inline(always)]
    fn slide<const UP: bool>(
        &self,
        kernel: impl LoaKernel,
        pieces: Bitboard,
        side: Bitboard,
    ) -> [Bitboard; 4] {
        let enemies = self.own ^ self.other ^ side;
        let entered = kernel.axes(if UP { ENTERED_UP } else { ENTERED_DOWN });
        let mut open = entered.without(kernel.axes([enemies; 4]));
        let mut moving = kernel.axes([pieces; 4]);
        let mut stride = STEPS;
        for bit in self.counts {
            let bit = kernel.axes(bit);
            moving = moving.shifted::<UP>(stride).and(open).and(bit).xor(moving.without(bit));
            open = open.and(open.shifted::<UP>(stride));
            stride = [2 * stride[0], 2 * stride[1], 2 * stride[2], 2 * stride[3]];
        }
        let landings = entered.and(kernel.axes([self.size.squares() & !side; 4]));
        moving.shifted::<UP>(STEPS).and(landings).sets()
    }

    /// For each axis, the squares that are a move away from `ends`, with no `blockers` between.
    #[inline(always)]
    pub fn reach(
        &self,
        kernel: impl LoaKernel,
        ends: Bitboard,
        blockers: Bitboard,
    ) -> [Bitboard; 4] {
        let board = Self { own: Bitboard::EMPTY, other: blockers, ..*self };
        let [a, b, c, d, e, f, g, h] = board.targets(kernel, ends, Bitboard::EMPTY).0;
        [a | e, b | f, c | g, d | h]
    }

    /// The same board, with moves as long as if every line held one more piece.
    #[inline(always)]
    pub fn with_fuller_lines(&self, kernel: impl LoaKernel) -> Self {
        let [ones, twos, fours] = self.counts;
        let mut counts = [kernel.axes(ones), kernel.axes(twos), kernel.axes(fours)];
        add_one(&mut counts, kernel.axes([Bitboard::FULL; 4]));
        Self { counts: [counts[0].sets(), counts[1].sets(), counts[2].sets()], ..*self }
    }

    /// The move that ends on `to` in a direction of a [`MoveTargets`].
    #[inline(always)]
    pub fn move_to(&self, direction: usize, to: usize) -> LoaMove {
        const OFFSETS: [isize; 8] = [1, 8, 9, 7, -1, -8, -9, -7];
        let distance = ((self.own | self.other) & LINES[to][direction % 4]).count();
        LoaMove::new(to.wrapping_add_signed(-OFFSETS[direction % 8] * distance as isize), to)
    }

    /// Adds the mover's moves to an empty list, or a pass if it has none.
    #[inline(always)]
    pub fn list_moves(&self, kernel: impl LoaKernel, moves: &mut MoveList<LoaMove>) {
        let mut landings = IndexList::<192>::new();
        for (direction, squares) in self.own_targets(kernel).0.into_iter().enumerate() {
            kernel.append_squares(&mut landings, squares, 64 * direction as u16);
        }
        for &landing in landings.as_slice() {
            // Without this, the loop is vectorised into slow gathers.
            std::hint::black_box(());
            moves.push(self.move_to(usize::from(landing / 64), usize::from(landing % 64)));
        }
        if moves.is_empty() {
            moves.push(LoaMove::PASS);
        }
    }
}

/// Increments the bit-sliced counters of the squares in `carry`.
#[inline(always)]
fn add_one<A: Axes>(counts: &mut [A; 3], mut carry: A) {
    for bit in counts {
        (*bit, carry) = (bit.xor(carry), carry.and(*bit));
    }
}

#[inline(always)]
fn subtract_one<A: Axes>(counts: &mut [A; 3], mut borrow: A) {
    for bit in counts {
        (*bit, borrow) = (bit.xor(borrow), borrow.without(*bit));
    }
}

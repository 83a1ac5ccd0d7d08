//! The paranoid bot's search: we commit to a step, and the opponent answers knowing it.

use tetrarch_core::Limit;
use tetrarch_search::{Halted, Meter};

use super::scorer::{Scorer, Weights, widened};
use crate::board::{Board, Square};
use crate::position::{Holdings, Position, collect};
use crate::step::Step::{self, East, North, Pass, South, Take, West};

const MEMO_BITS: u32 = 14;

/// The fruit on the search's board, and in hand.
#[derive(Clone, Copy)]
pub(super) struct Stock {
    pub left: u64,
    pub halves: Holdings,
    hash: u64,
}

fn mixed(word: u64) -> u64 {
    let product = u128::from(word ^ 0x2545_f491_4f6c_dd1d) * 0x9e37_79b9_7f4a_7c15;
    product as u64 ^ (product >> 64) as u64
}

impl Stock {
    fn new(left: u64, halves: Holdings) -> Self {
        let hash =
            halves.iter().fold(mixed(left), |hash, held| mixed(hash ^ u64::from_le_bytes(*held)));
        Self { left, halves, hash }
    }

    /// Types that are settled are left off, at the root only.
    pub fn at_root(position: &Position) -> Self {
        let open = position.counts().zip(position.board.of_kind);
        let open = open.filter(|&([a, b, total], _)| a.max(b) <= total);
        Self::new(position.left & open.fold(0, |all, (_, fruit)| all | fruit), position.halves)
    }
}

/// A player's candidates, each with the square that it leads to.
#[derive(Clone, Copy)]
struct Candidates {
    list: [(Step, Square); 8],
    count: usize,
    under: Option<usize>,
}

impl Candidates {
    /// Steps make segments: a horizontal run, a vertical run, and a take.
    #[inline(always)]
    fn new(board: &Board, left: u64, square: Square, last: Step) -> Self {
        let under = board.fruit_at(square, left);
        let mut found =
            Self { list: [(Take, square); 8], count: usize::from(under.is_some()), under };
        let allowed = [0b0111, 0b0001, 0b1011, 0b0010, 0b1111, 0b1111, 0b1111][last as usize];
        for (bit, step) in [North, South, East, West].into_iter().enumerate() {
            let next = square.moved(step);
            found.list[found.count % 8] = (step, next);
            found.count += allowed >> bit & usize::from(board.contains(next));
        }
        found
    }
}

pub(super) struct Minimax {
    pub scorer: Scorer,
    /// By depth.
    discounts: Vec<f64>,
    /// Recent scores. The tree meets the same positions again and again.
    memo: Box<[(u64, f64); 1 << MEMO_BITS]>,
}

impl Minimax {
    pub fn new(weights: &Weights) -> Self {
        let discount = |depth| libm::pow(widened(weights.shallow), f64::from(depth));
        let discounts = (0..=Limit::MAX_DEPTH).map(discount).collect();
        let memo = vec![(0, 0.0); 1 << MEMO_BITS].try_into().expect("it has that length");
        Self { scorer: Scorer::new(weights), discounts, memo }
    }

    /// Call it before the first search on a board.
    pub fn forget(&mut self) {
        self.memo.fill((0, 0.0));
    }

    pub fn search(
        &mut self,
        position: &Position,
        depth: u8,
        meter: &mut Meter,
    ) -> Result<(Step, f64), Halted> {
        let (board, stock) = (&*position.board, Stock::at_root(position));
        let players = [(position.last[0], position.squares[0]), (Pass, position.squares[1])];
        let mut tree = Tree { minimax: self, board, meter };
        match depth {
            1 => tree.value::<true>(&stock, players, 1),
            _ => tree.value::<false>(&stock, players, depth),
        }
    }
}

struct Tree<'a, 'b> {
    minimax: &'a mut Minimax,
    board: &'a Board,
    meter: &'a mut Meter<'b>,
}

impl Tree<'_, '_> {
    #[inline(always)]
    fn score(&mut self, stock: &Stock, squares: [Square; 2]) -> f64 {
        let places = u32::from_le_bytes([squares[0].x, squares[0].y, squares[1].x, squares[1].y]);
        let key = stock.hash ^ u64::from(places);
        let slot = key.wrapping_mul(0xd1b5_4a32_d192_ed03) >> (u64::BITS - MEMO_BITS);
        let Minimax { scorer, memo, .. } = &mut *self.minimax;
        let entry = &mut memo[slot as usize];
        if entry.0 != key {
            *entry = (key, scorer.score(self.board, stock.left, &stock.halves, squares));
        }
        self.meter.count(1);
        entry.1
    }

    /// `players` holds each one's last step and square.
    fn value<const IS_LAST: bool>(
        &mut self,
        stock: &Stock,
        players: [(Step, Square); 2],
        depth: u8,
    ) -> Result<(Step, f64), Halted> {
        self.meter.poll()?;
        let ours = Candidates::new(self.board, stock.left, players[0].1, players[0].0);
        // The first band-aid.
        if ours.count == 0 {
            return Ok((Pass, f64::NEG_INFINITY));
        }
        let mut theirs = Candidates::new(self.board, stock.left, players[1].1, players[1].0);
        // The second.
        if theirs.count == 0 {
            (theirs.list[0], theirs.count) = ((Pass, players[1].1), 1);
        }
        let (mut chosen, mut best) = (ours.list[0].0, f64::NEG_INFINITY);
        for &own in &ours.list[..ours.count] {
            let mut worst = f64::INFINITY;
            for &other in &theirs.list[..theirs.count] {
                let changed;
                let stock = if own.0 == Take || other.0 == Take {
                    let takes = [(own, ours.under), (other, theirs.under)];
                    let takes = takes.map(|((step, _), under)| under.filter(|_| step == Take));
                    let mut halves = stock.halves;
                    let taken = collect(self.board, &mut halves, takes);
                    changed = Stock::new(stock.left & !taken, halves);
                    &changed
                } else {
                    stock
                };
                let worth = if IS_LAST {
                    self.score(stock, [own.1, other.1])
                } else {
                    let (_, below) = match depth {
                        2 => self.value::<true>(stock, [own, other], 1)?,
                        _ => self.value::<false>(stock, [own, other], depth - 1)?,
                    };
                    let discount = self.minimax.discounts[usize::from(depth)];
                    below + discount * self.score(stock, [own.1, other.1])
                };
                // Opposite infinities give NaN, which must fail this test.
                worst = if worth < worst { worth } else { worst };
                if worst <= best {
                    break;
                }
            }
            if worst > best {
                (chosen, best) = (own.0, worst);
            }
        }
        Ok((chosen, best))
    }
}

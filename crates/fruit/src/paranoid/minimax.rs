//! The paranoid bot's search: we commit to a step, and the opponent answers knowing it.

use std::sync::Arc;

use tetrarch_core::Limit;
use tetrarch_search::{Halted, Meter};

use super::scorer::{Scorer, Types, Weights, widened};
use crate::board::{Board, Square};
use crate::position::{Holdings, Position, collect};
use crate::step::Step::{self, East, North, Pass, South, Take, West};

/// The fruit on the search's board and in hand, and what the scorer makes of it.
struct Stock {
    left: u64,
    halves: Holdings,
    types: Types,
}

/// Types that are settled are left off, at the root only.
pub(super) fn fruit_at_root(position: &Position) -> u64 {
    let open = position.counts().zip(position.board.of_kind);
    let open = open.filter(|&([a, b, total], _)| a.max(b) <= total);
    position.left & open.fold(0, |all, (_, fruit)| all | fruit)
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
    scorer: Scorer,
    /// By depth.
    discounts: Vec<f64>,
    /// The one that the scorer has surveyed.
    board: Option<Arc<Board>>,
}

impl Minimax {
    pub fn new(weights: &Weights) -> Self {
        let discount = |depth| libm::pow(widened(weights.shallow), f64::from(depth));
        let discounts = (0..=Limit::MAX_DEPTH).map(discount).collect();
        Self { scorer: Scorer::new(weights), discounts, board: None }
    }

    pub fn scorer_for(&mut self, board: &Arc<Board>) -> &Scorer {
        if self.board.replace(Arc::clone(board)).is_none_or(|last| !Arc::ptr_eq(&last, board)) {
            self.scorer.survey(board);
        }
        &self.scorer
    }

    pub fn search(
        &mut self,
        position: &Position,
        depth: u8,
        meter: &mut Meter,
    ) -> Result<(Step, f64), Halted> {
        let (board, left, halves) = (&position.board, fruit_at_root(position), position.halves);
        let stock =
            Stock { left, halves, types: self.scorer_for(board).types(board, left, &halves) };
        let players = [(position.last[0], position.squares[0]), (Pass, position.squares[1])];
        let mut tree = Tree { minimax: self, board, meter };
        match depth {
            1 => tree.value::<true>(&stock, players, 1),
            _ => tree.value::<false>(&stock, players, depth),
        }
    }
}

struct Tree<'a, 'b> {
    minimax: &'a Minimax,
    board: &'a Board,
    meter: &'a mut Meter<'b>,
}

impl Tree<'_, '_> {
    #[inline(always)]
    fn score(&mut self, stock: &Stock, squares: [Square; 2]) -> f64 {
        self.meter.count(1);
        self.minimax.scorer.score(self.board, &stock.types, squares)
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
                    let left = stock.left & !collect(self.board, &mut halves, takes);
                    changed = Stock {
                        left,
                        halves,
                        types: self.minimax.scorer.types(self.board, left, &halves),
                    };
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

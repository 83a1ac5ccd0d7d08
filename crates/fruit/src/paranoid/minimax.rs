//! The paranoid bot's search: we commit to a step, and the opponent answers knowing it.

use std::sync::Arc;

use tetrarch_core::Limit;
use tetrarch_search::{Halted, NodeCounter};

use super::evaluator::{ParanoidEvaluator, ParanoidWeights, TypeTerms, to_decimal_f64};
use crate::action::FruitAction::{self, East, North, Pass, South, Take, West};
use crate::board::{Coord, FruitBoard};
use crate::position::{FruitPosition, Holdings, collect};

/// The fruit on the search's board and in hand, and what the evaluator makes of it.
struct FruitState {
    left: u64,
    halves: Holdings,
    types: TypeTerms,
}

/// Types that are settled are left off, at the root only.
pub(super) fn fruit_at_root(position: &FruitPosition) -> u64 {
    let open = position.counts().zip(position.board.of_kind);
    let open = open.filter(|&([a, b, total], _)| a.max(b) <= total);
    position.left & open.fold(0, |all, (_, fruit)| all | fruit)
}

/// A player's candidates, each with the square that it leads to.
#[derive(Clone, Copy)]
struct SegmentMoves {
    list: [(FruitAction, Coord); 8],
    count: usize,
    under: Option<usize>,
}

impl SegmentMoves {
    /// Steps make segments: a horizontal run, a vertical run, and a take.
    #[inline(always)]
    fn new(board: &FruitBoard, left: u64, square: Coord, last: FruitAction) -> Self {
        let under = board.fruit_at(square, left);
        let mut found =
            Self { list: [(Take, square); 8], count: usize::from(under.is_some()), under };
        // By the last step: a bit for each direction below that may follow it.
        let allowed = [0b0111, 0b0001, 0b1011, 0b0010, 0b1111, 0b1111, 0b1111][last as usize];
        for (bit, step) in [North, South, East, West].into_iter().enumerate() {
            let next = square.moved(step);
            found.list[found.count % 8] = (step, next);
            found.count += allowed >> bit & usize::from(board.contains(next));
        }
        found
    }
}

pub(super) struct ParanoidSearch {
    evaluator: ParanoidEvaluator,
    /// By depth.
    discounts: Vec<f64>,
    /// The one for which the evaluator is prepared.
    board: Option<Arc<FruitBoard>>,
}

impl ParanoidSearch {
    pub fn new(weights: &ParanoidWeights) -> Self {
        let discount = |depth| libm::pow(to_decimal_f64(weights.shallow), f64::from(depth));
        let discounts = (0..=Limit::MAX_DEPTH).map(discount).collect();
        Self { evaluator: ParanoidEvaluator::new(weights), discounts, board: None }
    }

    pub fn evaluator_for(&mut self, board: &Arc<FruitBoard>) -> &ParanoidEvaluator {
        if self.board.as_ref().is_none_or(|last| !Arc::ptr_eq(last, board)) {
            self.board = Some(Arc::clone(board));
            self.evaluator.prepare(board);
        }
        &self.evaluator
    }

    pub fn search(
        &mut self,
        position: &FruitPosition,
        depth: u8,
        counter: &mut NodeCounter,
    ) -> Result<(FruitAction, f64), Halted> {
        let board = &position.board;
        let left = fruit_at_root(position);
        let halves = position.halves;
        let fruit_state = FruitState {
            left,
            halves,
            types: self.evaluator_for(board).types(board, left, &halves),
        };
        let players = [(position.last[0], position.squares[0]), (Pass, position.squares[1])];
        let mut tree = ParanoidTree { search: self, board, counter };
        match depth {
            1 => tree.minimax::<true>(&fruit_state, players, 1),
            _ => tree.minimax::<false>(&fruit_state, players, depth),
        }
    }
}

struct ParanoidTree<'a, 'b> {
    search: &'a ParanoidSearch,
    board: &'a FruitBoard,
    counter: &'a mut NodeCounter<'b>,
}

impl ParanoidTree<'_, '_> {
    #[inline(always)]
    fn score(&mut self, fruit_state: &FruitState, squares: [Coord; 2]) -> f64 {
        self.counter.count(1);
        self.search.evaluator.score(self.board, &fruit_state.types, squares)
    }

    /// `players` holds each one's last step and square.
    fn minimax<const IS_LAST: bool>(
        &mut self,
        fruit_state: &FruitState,
        players: [(FruitAction, Coord); 2],
        depth: u8,
    ) -> Result<(FruitAction, f64), Halted> {
        self.counter.poll()?;
        let ours = SegmentMoves::new(self.board, fruit_state.left, players[0].1, players[0].0);
        // With no candidate, the original passes at minus infinity.
        if ours.count == 0 {
            return Ok((Pass, f64::NEG_INFINITY));
        }
        let mut theirs =
            SegmentMoves::new(self.board, fruit_state.left, players[1].1, players[1].0);
        // Its opponent passes for free.
        if theirs.count == 0 {
            theirs.list[0] = (Pass, players[1].1);
            theirs.count = 1;
        }
        let mut chosen = ours.list[0].0;
        let mut best = f64::NEG_INFINITY;
        for &own in &ours.list[..ours.count] {
            let mut worst = f64::INFINITY;
            for &other in &theirs.list[..theirs.count] {
                let changed;
                let fruit_state = if own.0 == Take || other.0 == Take {
                    let takes = [(own, ours.under), (other, theirs.under)];
                    let takes = takes.map(|((step, _), under)| under.filter(|_| step == Take));
                    let mut halves = fruit_state.halves;
                    let left = fruit_state.left & !collect(self.board, &mut halves, takes);
                    changed = FruitState {
                        left,
                        halves,
                        types: self.search.evaluator.types(self.board, left, &halves),
                    };
                    &changed
                } else {
                    fruit_state
                };
                let value = if IS_LAST {
                    self.score(fruit_state, [own.1, other.1])
                } else {
                    let (_, below) = match depth {
                        2 => self.minimax::<true>(fruit_state, [own, other], 1)?,
                        _ => self.minimax::<false>(fruit_state, [own, other], depth - 1)?,
                    };
                    let discount = self.search.discounts[usize::from(depth)];
                    below + discount * self.score(fruit_state, [own.1, other.1])
                };
                // Opposite infinities give NaN, which must fail this test.
                worst = if value < worst { value } else { worst };
                // An alpha cut-off. The original has no beta cut-off.
                if worst <= best {
                    break;
                }
            }
            if worst > best {
                chosen = own.0;
                best = worst;
            }
        }
        Ok((chosen, best))
    }
}

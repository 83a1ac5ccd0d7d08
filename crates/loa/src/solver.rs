//! Proving wins, losses and draws, by deepening a search that leaves nothing out.
//!
//! A fastest win never comes back to a position, so the search for wins can ignore repetition
//! within its own line, and share its table between lines. Where a result does depend on the line,
//! the line is part of the key.

use std::sync::Arc;

use tetrarch_core::{
    Certainty, Choice, Limit, Options, Request, Resources, Result, Score, Side, Solver, with_cpu,
};
use tetrarch_search::{Budget, Key, MoveList, Search, Selectivity, Style, Table, Tree};

use crate::best::{self, Scratch, Selective, certain_result};
use crate::board::Board;
use crate::judge::Judge;
use crate::kernel::Kernel;
use crate::network::Networks;
use crate::root::{certainty, completed, root_moves};
use crate::{LinesOfAction, Move, Position};

/// The depth of the ordinary search that gives the estimate and the first move to try.
const ESTIMATE_DEPTH: u8 = 5;

/// What the root's mover is given for a line that is still open at the horizon.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Horizon {
    /// Less than a draw, so a draw that it gets is one that it can force.
    Worse = -1,
    Even = 0,
    /// More than a draw, so a draw that it gets is one that it cannot avoid.
    Better = 1,
}

#[derive(Clone, Copy)]
struct Node {
    board: Board,
    /// A hash of the boards before it, or zero where they do not matter.
    line: u64,
}

#[derive(Clone, Copy)]
struct Exhaustive<'a, K> {
    /// Lends its rules and its ratings of moves.
    guide: Selective<'a, K>,
    horizon: Horizon,
    root_mover: Side,
    minds_the_line: bool,
}

impl<K: Kernel> Tree for Exhaustive<'_, K> {
    type Node = Node;
    type Move = Move;
    type Scratch = Scratch;

    const STYLE: Style = Style::Reducing;
    const MOVE_INDICES: usize = Move::INDICES;
    const ASPIRATION: Score = Score::STEP;

    #[inline(always)]
    fn run<R>(self, body: impl FnOnce() -> R) -> R {
        self.guide.run(body)
    }

    #[inline(always)]
    fn moves(self, node: &Node, list: &mut MoveList<Move>) {
        self.guide.moves(&node.board, list);
    }

    #[inline(always)]
    fn play(self, node: &Node, legal_move: Move) -> Node {
        let line = if self.minds_the_line { self.key(node).check() } else { 0 };
        Node { board: self.guide.play(&node.board, legal_move), line }
    }

    #[inline(always)]
    fn evaluate(self, _: &mut Scratch, node: &Node) -> Score {
        let score = Score::from_hundredths(self.horizon as i32);
        if node.board.mover == self.root_mover { score } else { -score }
    }

    #[inline(always)]
    fn key(self, node: &Node) -> Key {
        node.board.key(self.guide.judge.domain((self.horizon as i32 + 2) as u8) ^ node.line)
    }

    #[inline(always)]
    fn move_index(legal_move: Move) -> usize {
        legal_move.index()
    }

    #[inline(always)]
    fn arrive(self, scratch: &mut Scratch, node: &Node, ply: u8) -> Option<Score> {
        if self.minds_the_line {
            return self.guide.arrive(scratch, &node.board, ply);
        }
        let Selective { kernel, judge, .. } = self.guide;
        let ending = judge.result(kernel, &node.board, ply);
        certain_result(kernel, &mut scratch.shapes, &node.board, &judge.rules, ending)
    }

    #[inline(always)]
    fn rate_moves(self, scratch: &mut Scratch, node: &Node, moves: &[Move], ratings: &mut [i32]) {
        self.guide.rate_moves(scratch, &node.board, moves, ratings);
    }
}

pub(crate) struct Prover {
    networks: Arc<Networks>,
    selectivity: Selectivity,
    table: Table,
    resources: Resources,
}

impl Prover {
    pub fn new(options: &mut Options, resources: &Resources) -> Result<Self> {
        let (networks, selectivity) = best::read_options(options)?;
        let table = Table::new(resources.hash_megabytes)?;
        Ok(Self { networks, selectivity, table, resources: *resources })
    }

    fn prove(
        &mut self,
        kernel: impl Kernel,
        position: &Position,
        request: &Request<Move>,
        budget: &Budget,
    ) -> Choice<Move> {
        let (board, judge, threads) =
            (position.board, &Judge::new(position), self.resources.threads);
        let network = self.networks.for_size(board.size);
        let guide = Selective { kernel, network, judge, selectivity: &self.selectivity };
        let max_depth = request.max_depth.min(Limit::MAX_DEPTH);
        let mut moves = root_moves(position);
        self.table.clear();
        let search = Search { tree: guide, table: &self.table, budget, threads: 1 };
        let mut estimate = search.deepen(&board, &moves, max_depth.min(ESTIMATE_DEPTH), None);
        estimate.certainty = certainty(&estimate, position, true);
        moves.sort_by_key(|root_move| Some(root_move.step) != estimate.best_move());

        for depth in 1..=max_depth {
            // The table grows with the search, so that an easy problem touches little memory.
            self.table.start_search(budget.nodes().saturating_mul(256));
            let search = |horizon, depth: u8| {
                let minds_the_line = horizon != Horizon::Even
                    || judge.rules.repeats_with_either_mover
                    || judge.has_limit_within(&board, u16::from(depth) + 1);
                let tree = Exhaustive { guide, horizon, root_mover: board.mover, minds_the_line };
                let search = Search { tree, table: &self.table, budget, threads };
                search.deepen(&Node { board, line: 0 }, &moves, depth, None)
            };
            let choice = search(Horizon::Even, depth);
            // A search that was cut short may have seen only the moves that lose.
            if choice.depth < depth && !budget.allows_iteration() {
                break;
            }
            // Every result that is sooner than this one lay within the depth searched.
            let plies = choice.score.plies_to_end();
            if plies.is_some_and(|plies| plies <= u32::from(choice.depth) + 1) {
                return Choice { certainty: Certainty::Exact, ..choice };
            }
            // A draw is rare, so the search for one gets only half the depth.
            let half = depth.div_ceil(2);
            let draws = |horizon| {
                Some(search(horizon, half)).filter(|it| it.depth == half && it.score == Score::ZERO)
            };
            if let Some(draw) = draws(Horizon::Worse).filter(|_| draws(Horizon::Better).is_some()) {
                return Choice { certainty: Certainty::Exact, ..draw };
            }
            (estimate.depth, estimate.nodes) = (depth, budget.nodes());
            request.on_progress.inspect(|hear| hear(&completed(&estimate, position)));
        }
        estimate
    }
}

impl Solver<LinesOfAction> for Prover {
    fn solve(&mut self, position: &Position, request: &Request<Move>) -> Choice<Move> {
        position.result().map(Choice::at_end).unwrap_or_else(|| {
            let budget = &Budget::new(request.limit, 1, request.stop);
            let choice =
                with_cpu!(self.resources.kernel, kernel => self.prove(kernel, position, request, budget));
            Choice { nodes: budget.nodes(), ..completed(&choice, position) }
        })
    }
}

#[cfg(test)]
mod tests {
    use tetrarch_core::StopSignal;

    use super::*;
    use crate::reference;

    #[test]
    fn a_limit_never_leads_to_a_false_proof() {
        let mut prover = Prover::new(&mut Options::default(), &Resources::default()).unwrap();
        for position in reference::small_positions(40) {
            let mut solve = |nodes| {
                prover.solve(&position, &Request::new(Limit::Nodes(nodes), &StopSignal::default()))
            };
            let settled = solve(20_000);
            for choice in
                (1..60).map(|step| solve(step * step)).filter(|choice| choice.certainty.is_exact())
            {
                assert!(
                    settled.certainty.is_exact() && choice.score == settled.score,
                    "{position}: {choice:?}"
                );
            }
        }
    }

    #[test]
    fn proofs_equal_minimax_under_every_set_of_rules() {
        const DEPTH: u8 = 4;
        let (mut proofs, stop) = (0, StopSignal::default());
        for (index, position) in reference::small_positions(120).enumerate() {
            let resources = Resources { threads: 1 + index % 2, ..Resources::default() };
            let mut prover = Prover::new(&mut Options::default(), &resources).unwrap();
            let choice = prover.solve(&position, &Request::new(Limit::Depth(DEPTH), &stop));
            let value =
                |position: &Position, depth| reference::minimax(position, depth, &|_| Score::ZERO);
            let expected = value(&position, DEPTH);
            if expected.is_decisive() {
                assert!(
                    choice.certainty.is_exact() && choice.score == expected,
                    "{position}: {choice:?} {expected}"
                );
                assert_eq!(-value(&position.play(choice.line[0]), DEPTH - 1).delayed(1), expected);
                proofs += 1;
            } else if let Some(plies) =
                choice.score.plies_to_end().filter(|_| choice.certainty.is_exact())
            {
                assert_eq!(plies, u32::from(DEPTH) + 1, "{position}");
            }
        }
        assert!(proofs > 30, "only {proofs} cases");
    }
}

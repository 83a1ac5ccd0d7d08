//! One move: deepening the races, trying the exact solver, and choosing among equal steps.

use tetrarch_core::cpu::InstructionSet;
use tetrarch_nn::floats::FloatKernel;
use tetrarch_search::{Halted, NodeCounter, SearchBudget};

use super::move_ordering::TargetHistory;
use super::opponent_model::OpponentModel;
use super::payoffs::values_after;
use super::race::Race;
use super::search::{RaceContext, RaceSearcher};
use crate::action::{FruitAction, Strategy};
use crate::board::{Coord, MAX_FRUIT};
use crate::material::ReducedState;
use crate::position::FruitPosition;
use crate::solver::{self, SolverBudget};
use crate::turn_matrix::{RowBias, TurnMatrix};

/// Up to this depth every entry of the matrix is searched.
const FULL_MATRIX_DEPTH: u8 = 2;
/// The depths for which it looks on for a quicker win.
const WINNING_DEPTHS: u8 = 4;
const SOLVER_MEGABYTES: usize = 128;

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct TurnDecision {
    pub strategy: Strategy,
    /// From -1 to 1.
    pub value: f64,
    pub is_exact: bool,
    pub depth: u8,
    pub nodes: u64,
    /// The fruit that it expects to go for.
    pub route: Vec<Coord>,
}

impl TurnDecision {
    /// Whether the holdings are as good as what play promises.
    pub fn is_content(&self, position: &FruitPosition) -> bool {
        self.value <= f64::from(position.standing().signum()) + 0.05
    }
}

pub(super) struct TurnSearch<'a> {
    pub context: RaceContext<'a>,
    pub position: &'a FruitPosition,
    pub state: ReducedState,
    /// What is added to each step's payoff, for reasons that no search sees.
    pub action_bias: Strategy,
    pub budget: &'a SearchBudget,
    /// Roughly the nodes that the move may take.
    pub capacity: u64,
    pub max_depth: u8,
}

impl TurnSearch<'_> {
    /// Iterative deepening of the root's payoffs, and then the solver if the races have seen
    /// enough.
    pub fn decide<K: FloatKernel>(
        &self,
        cpu: K,
        kernel: InstructionSet,
        histories: &mut [TargetHistory],
    ) -> TurnDecision {
        let Self { context, state, budget, .. } = self;
        let searcher =
            |history| RaceSearcher::new(cpu, *context, history, NodeCounter::new(budget));
        let mut searchers: Vec<_> = histories.iter_mut().map(searcher).collect();
        let mut game = TurnMatrix::unknown(&self.position.board, state, 0.0);
        let mut opponent = OpponentModel::default();
        let mut completed_depth = 0;
        let mut winning_depths = 0;
        let mut exact = None;
        // Depth 0 is the evaluation alone, which no budget cuts short.
        for depth in 0..=self.max_depth {
            let Ok(deeper) = self.deepen(&mut searchers, &game, &opponent, depth) else {
                break;
            };
            game = deeper;
            completed_depth = depth;
            opponent.update(&game, depth <= FULL_MATRIX_DEPTH);
            winning_depths = if game.matrix.solve().value > 1.0 { winning_depths + 1 } else { 0 };
            let is_solved = searchers.iter().all(|searcher| searcher.heuristic_count == 0);
            if is_solved || winning_depths == WINNING_DEPTHS || depth == self.max_depth {
                exact = self.solve_exactly(kernel);
                break;
            }
            if !budget.allows_iteration() {
                break;
            }
        }
        // This adds their last nodes to the budget's count.
        drop(searchers);
        let races = game.biased(&self.row_bias(&game, &opponent));
        let (value, strategies) = match &exact {
            Some(exact) => self.break_ties(exact, &races),
            None => {
                let (value, _) = game.solve();
                let (_, strategies) = races.solve();
                (value, strategies)
            }
        };
        TurnDecision {
            strategy: strategies[0],
            value: value.clamp(-1.0, 1.0),
            is_exact: exact.is_some(),
            depth: completed_depth,
            nodes: budget.nodes(),
            route: self.route(strategies),
        }
    }

    /// One iteration: every payoff at the first depths, and later only those that double oracle
    /// needs.
    fn deepen<K: FloatKernel>(
        &self,
        searchers: &mut [RaceSearcher<K>],
        game: &TurnMatrix,
        opponent: &OpponentModel,
        depth: u8,
    ) -> Result<TurnMatrix, Halted> {
        for searcher in searchers.iter_mut() {
            searcher.heuristic_count = 0;
        }
        let mut deeper = game.clone();
        if depth <= FULL_MATRIX_DEPTH {
            deeper.evaluate_all(|turns| values_after(searchers, &self.state, turns, depth, 0))?;
        } else {
            let matrix_turns = self.context.parameters.matrix_turns as u8;
            deeper.double_oracle(
                |game| self.row_bias(game, opponent),
                |turns| values_after(searchers, &self.state, turns, depth, matrix_turns),
            )?;
        }
        Ok(deeper)
    }

    /// Favours the steps that profit from mistakes, and those towards the goal.
    fn row_bias(&self, game: &TurnMatrix, opponent: &OpponentModel) -> RowBias {
        let profits = opponent.row_bias(game, self.context.parameters);
        std::array::from_fn(|row| {
            let action_bias =
                game.steps[0].get(row).map_or(0.0, |&step| self.action_bias[step as usize]);
            profits[row] + action_bias
        })
    }

    /// Spends what the races have left of the budget, if that may be enough.
    fn solve_exactly(&self, kernel: InstructionSet) -> Option<TurnMatrix> {
        let board = &self.position.board;
        let share = f64::from(self.context.parameters.solver_share);
        let is_affordable =
            solver::expected_nodes(board, &self.state) < (share * self.capacity as f64) as u64;
        if !is_affordable {
            return None;
        }
        let solver_budget = SolverBudget::new(self.budget, self.capacity, SOLVER_MEGABYTES);
        solver::solve(board, &self.state, kernel, solver_budget).ok()
    }

    /// Of the optimal strategies, the one that leaves the opponent most room for mistakes, and
    /// that the races like best.
    fn break_ties(&self, exact: &TurnMatrix, races: &TurnMatrix) -> (f64, [Strategy; 2]) {
        let (value, plain) = exact.solve();
        // The solver's own preference, for the quicker way to a take that it needs, is far smaller
        // than a bias.
        let needs_take = value > f64::from(self.state.material.standing()) + 1e-3;
        let is_overdue = 4 * self.position.idle >= self.position.board.stall_limit();
        if needs_take && (value > 0.999 || is_overdue) {
            return (value, plain);
        }
        let means = exact.means();
        let [preferred, _] = races.matrix.solve().chances;
        let bias = std::array::from_fn(|row| 1e-3 * means[row] + 1e-4 * preferred[row]);
        let (_, strategies) = exact.biased(&bias).solve();
        (value, strategies)
    }

    /// Our targets along the principal variation in the transposition table, after the likeliest
    /// turn.
    fn route(&self, strategies: [Strategy; 2]) -> Vec<Coord> {
        let likeliest = |strategy: Strategy| {
            let by_probability = |a: &&FruitAction, b: &&FruitAction| {
                strategy[**a as usize].total_cmp(&strategy[**b as usize])
            };
            *FruitAction::LEGAL.iter().max_by(by_probability).expect("there are steps")
        };
        let board = &self.position.board;
        let mut race = Race::of(&self.state.after(board, strategies.map(likeliest)));
        let mut route = Vec::new();
        let mut is_ours = true;
        for _ in 0..2 * MAX_FRUIT {
            let Some(fruit) = self.context.target(&race) else { break };
            let transition = self.context.transition(&race, fruit);
            if is_ours {
                route.push(board.squares[fruit]);
            }
            race = transition.race;
            is_ours = is_ours != transition.is_swapped;
        }
        route
    }
}

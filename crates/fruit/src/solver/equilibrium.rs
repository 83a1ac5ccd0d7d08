//! The exact value of a position: its bounds where they meet, and otherwise by iteration over the
//! positions around it whose bounds differ too.

use arrayvec::ArrayVec;
use rustc_hash::FxHashMap;
use tetrarch_core::cpu::InstructionSet;
use tetrarch_search::MAX_CHOICES;

use super::bounding_box::BoundingBox;
use super::budget::{SolverAbort, SolverBudget};
use super::retrograde::RetrogradeAnalysis;
use super::value_iteration::{Successor, UnsolvedState, value_iteration};
use crate::board::FruitBoard;
use crate::material::{Material, ReducedState};
use crate::turn_matrix::TurnMatrix;

/// What each turn of waiting costs the player who needs a take. Without it, a strategy that
/// keeps its win and never collects it would be as good as any.
const DELAY_PENALTY: f64 = 1e-7;
const BYTES_PER_POSITION: usize = 512;

/// What is known of a position's value without iteration.
enum ValueLookup {
    Known(f64),
    /// Its bounds differ, and value iteration starts from this.
    Unsolved(f64),
}

/// Values run from -1 to 1.
pub(super) struct EquilibriumSolver<'a> {
    board: &'a FruitBoard,
    retrograde: RetrogradeAnalysis<'a>,
    /// Only here does the delay penalty count, since only here are strategies wanted.
    root: Material,
    solved: FxHashMap<ReducedState, f64>,
}

impl<'a> EquilibriumSolver<'a> {
    pub fn new(
        board: &'a FruitBoard,
        root: &ReducedState,
        kernel: InstructionSet,
        solver_budget: SolverBudget<'a>,
    ) -> Self {
        let retrograde =
            RetrogradeAnalysis::new(board, BoundingBox::around(board, root), kernel, solver_budget);
        Self { board, retrograde, root: root.material, solved: FxHashMap::default() }
    }

    /// The root's matrix of exact values.
    pub fn turn(&mut self, root: &ReducedState) -> Result<TurnMatrix, SolverAbort> {
        let mut game = TurnMatrix::unknown(self.board, root, 0.0);
        game.evaluate_all(|turns| {
            turns.iter().map(|&turn| self.value(&root.after(self.board, turn))).collect()
        })?;
        Ok(game)
    }

    /// The serialised bounds: the value if we must show each step first, and if they must.
    pub fn bounds(&mut self, state: &ReducedState) -> Result<[i8; 2], SolverAbort> {
        let mut forces = |state: ReducedState, even_a_tie: bool| {
            let material = if even_a_tie { state.material.with_ties_won() } else { state.material };
            self.retrograde.forces_win(&ReducedState { material, ..state })
        };
        Ok(if forces(*state, false)? {
            [1, 1]
        } else if forces(state.swapped(), false)? {
            [-1, -1]
        } else {
            [i8::from(forces(*state, true)?) - 1, 1 - i8::from(forces(state.swapped(), true)?)]
        })
    }

    fn look_up(&mut self, state: &ReducedState) -> Result<ValueLookup, SolverAbort> {
        if let Some(&value) = self.solved.get(state) {
            return Ok(ValueLookup::Known(value));
        }
        let [lower, upper] = self.bounds(state)?;
        let standing = state.material.standing();
        if lower != upper {
            return Ok(ValueLookup::Unsolved(standing.clamp(lower, upper).into()));
        } else if state.material != self.root || lower == standing {
            return Ok(ValueLookup::Known(lower.into()));
        }
        let mut taker = if lower > standing { *state } else { state.swapped() };
        if lower == 0 {
            taker.material = taker.material.with_ties_won();
        }
        let wait = DELAY_PENALTY * self.retrograde.turns_to_take(&taker)? as f64;
        Ok(ValueLookup::Known(f64::from(lower) - wait.copysign((lower - standing).into())))
    }

    fn value(&mut self, state: &ReducedState) -> Result<f64, SolverAbort> {
        let start = match self.look_up(state)? {
            ValueLookup::Known(value) => return Ok(value),
            ValueLookup::Unsolved(start) => start,
        };
        let mut unsolved = self.explore(state, start)?;
        let cost = if state.material == self.root { DELAY_PENALTY } else { 0.0 };
        value_iteration(&mut unsolved, cost, &mut self.retrograde.solver_budget)?;
        self.solved.extend(unsolved.iter().map(|it| (it.state, it.value)));
        Ok(unsolved[0].value)
    }

    /// The unsolved positions that can follow without a take. Those after a take get solved.
    fn explore(
        &mut self,
        first: &ReducedState,
        start: f64,
    ) -> Result<Vec<UnsolvedState>, SolverAbort> {
        let unexplored = |state, value| UnsolvedState {
            state,
            value,
            columns: 0,
            successors: Vec::new(),
            parents: Vec::new(),
        };
        let mut unsolved = vec![unexplored(*first, start)];
        let mut indices = FxHashMap::default();
        indices.insert(first.squares, 0);
        let mut parent = 0;
        while let Some(&UnsolvedState { state, .. }) = unsolved.get(parent) {
            self.retrograde.solver_budget.reserve_memory(BYTES_PER_POSITION)?;
            let [ours, theirs] = [0, 1].map(|side| state.steps(self.board, side));
            self.retrograde.solver_budget.spend((ours.len() * theirs.len()) as u64 / 2)?;
            let mut successors = ArrayVec::<_, { MAX_CHOICES * MAX_CHOICES }>::new();
            for steps in ours.iter().flat_map(|&own| theirs.iter().map(move |&other| [own, other]))
            {
                let next = state.after(self.board, steps);
                let successor = match indices.get(&next.squares) {
                    _ if next.material != state.material => Successor::Known(self.value(&next)?),
                    Some(&index) => Successor::Unsolved(index),
                    None => match self.look_up(&next)? {
                        ValueLookup::Known(value) => Successor::Known(value),
                        ValueLookup::Unsolved(start) => {
                            indices.insert(next.squares, unsolved.len());
                            unsolved.push(unexplored(next, start));
                            Successor::Unsolved(unsolved.len() - 1)
                        }
                    },
                };
                if let Successor::Unsolved(child) = successor {
                    unsolved[child].parents.push(parent);
                }
                successors.push(successor);
            }
            unsolved[parent].columns = theirs.len();
            unsolved[parent].successors = successors.to_vec();
            parent += 1;
        }
        Ok(unsolved)
    }
}

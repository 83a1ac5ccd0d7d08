//! The endgame solver: exact values and Nash equilibria.
//!
//! Retrograde analysis gives the serialised bounds of every position. Value iteration over matrix
//! games then runs only where those differ.

mod bounding_box;
mod budget;
mod equilibrium;
mod retrograde;
#[cfg(test)]
mod tests;
mod value_iteration;

use bounding_box::BoundingBox;
pub(crate) use budget::{SolverAbort, SolverBudget};
use equilibrium::EquilibriumSolver;
use tetrarch_core::cpu::InstructionSet;
use tetrarch_core::{Equilibrium, Limit, Resources, Solution, StopSignal};
use tetrarch_search::SearchBudget;

use crate::action::{FruitAction, support};
use crate::board::FruitBoard;
use crate::material::ReducedState;
use crate::notation::turn_text;
use crate::position::FruitPosition;
use crate::turn_matrix::TurnMatrix;

/// What `solve` may hold, unless it is given more.
const MIN_MEGABYTES: usize = 768;

/// Roughly the nodes that [`solve`] takes.
pub(crate) fn expected_nodes(board: &FruitBoard, state: &ReducedState) -> u64 {
    let bounding_box = BoundingBox::around(board, state);
    let bytes =
        bounding_box.plane() * bounding_box.height * if bounding_box.is_narrow() { 2 } else { 8 };
    let each_region =
        20 + (1 + bytes / retrograde::BYTES_PER_NODE) * (bounding_box.width + bounding_box.height);
    let regions = libm::pow(2.4, state.material.live.count_ones().into());
    (regions * each_region as f64) as u64
}

/// Solves a game that is not over.
pub(crate) fn solve(
    board: &FruitBoard,
    state: &ReducedState,
    kernel: InstructionSet,
    solver_budget: SolverBudget,
) -> Result<TurnMatrix, SolverAbort> {
    EquilibriumSolver::new(board, state, kernel, solver_budget).turn(state)
}

fn points(value: f64) -> f64 {
    ((1.0 + value) * 5e3).round() / 1e4
}

fn equilibrium(turn: &TurnMatrix) -> Equilibrium {
    let (value, strategies) = turn.solve();
    let [ours, theirs] = &turn.steps;
    let row = |(row, &own): (usize, &FruitAction)| {
        let entries = theirs.iter().zip(turn.matrix.row(row));
        entries.map(move |(&other, &value)| (turn_text([own, other]), points(value)))
    };
    let payoffs = ours.iter().enumerate().flat_map(row).collect();
    Equilibrium { value: points(value), strategies: strategies.each_ref().map(support), payoffs }
}

/// Solves any position, for people.
pub(crate) fn report(
    position: &FruitPosition,
    limit: Limit,
    resources: &Resources,
    stop: &StopSignal,
) -> Solution {
    let state = ReducedState::of(position);
    let budget = SearchBudget::new(limit, 1, stop);
    if let Some(value) = state.material.result().map(|result| points(result.into())) {
        let equilibrium =
            Ok(Equilibrium { value, strategies: Default::default(), payoffs: Vec::new() });
        return Solution { equilibrium, bounds: Some([value; 2]), nodes: 0 };
    }
    let megabytes = resources.hash_megabytes.max(MIN_MEGABYTES);
    let solver_budget = SolverBudget::new(&budget, u64::MAX, megabytes);
    let mut solver =
        EquilibriumSolver::new(&position.board, &state, resources.kernel, solver_budget);
    let bounds = solver.bounds(&state);
    let turn = bounds.and_then(|_| solver.turn(&state));
    drop(solver);
    let equilibrium = turn.map(|turn| equilibrium(&turn)).map_err(|abort| match abort {
        SolverAbort::Limit => "the limit was reached".to_owned(),
        SolverAbort::Memory => format!("it needs more than {megabytes} MB (see --hash)"),
    });
    let bounds = bounds.ok().map(|bounds| bounds.map(|bound| points(bound.into())));
    Solution { equilibrium, bounds, nodes: budget.nodes() }
}

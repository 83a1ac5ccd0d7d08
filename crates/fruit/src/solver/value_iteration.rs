//! Shapley's value iteration, with a work list, over positions that lead to one another without a
//! take.

use std::collections::VecDeque;

use tetrarch_search::{Matrix, Minimax};

use super::budget::{SolverAbort, SolverBudget};
use crate::material::ReducedState;

/// Smaller changes are not passed on. Where a value is approached as 1/n, this leaves it 1e-4
/// short.
const TOLERANCE: f64 = 1e-8;
/// A value that has changed this often is converging slowly.
const SLOW_UPDATES: u32 = 16;
const MAX_CLUSTER: usize = 48;

#[derive(Clone, Copy)]
pub(super) enum Successor {
    Known(f64),
    Unsolved(usize),
}

pub(super) struct UnsolvedState {
    pub state: ReducedState,
    pub value: f64,
    pub columns: usize,
    pub successors: Vec<Successor>,
    pub parents: Vec<usize>,
}

struct ValueIteration<'a, 'b> {
    unsolved: &'a mut [UnsolvedState],
    /// What a turn costs the player who needs a take.
    cost: f64,
    standing: f64,
    changes: Vec<u32>,
    /// How often each value has turned back. It is odd while the value falls.
    reversals: Vec<u32>,
    solver_budget: &'a mut SolverBudget<'b>,
}

pub(super) fn value_iteration(
    unsolved: &mut [UnsolvedState],
    cost: f64,
    solver_budget: &mut SolverBudget,
) -> Result<(), SolverAbort> {
    let count = unsolved.len();
    let standing = f64::from(unsolved[0].state.material.standing());
    let mut iteration = ValueIteration {
        unsolved,
        cost,
        standing,
        changes: vec![0; count],
        reversals: vec![0; count],
        solver_budget,
    };
    let mut queue = VecDeque::from_iter((0..count).rev());
    let mut is_queued = vec![true; count];
    while let Some(at) = queue.pop_front() {
        is_queued[at] = false;
        if !iteration.bellman_update(at)? {
            continue;
        }
        iteration.changes[at] += 1;
        let is_due = iteration.changes[at].is_multiple_of(SLOW_UPDATES);
        let cluster = if is_due { iteration.converge_cluster(at)? } else { Vec::new() };
        let parents = cluster.iter().chain([&at]).flat_map(|&it| &iteration.unsolved[it].parents);
        for &parent in parents {
            if !is_queued[parent] {
                is_queued[parent] = true;
                queue.push_back(parent);
            }
        }
    }
    Ok(())
}

impl ValueIteration<'_, '_> {
    fn solve(&mut self, at: usize) -> Result<Minimax, SolverAbort> {
        self.solver_budget.spend(2)?;
        let UnsolvedState { columns, successors, .. } = &self.unsolved[at];
        let payoff = |row, column| match successors[row * columns + column] {
            Successor::Known(value) => value,
            Successor::Unsolved(child) => self.unsolved[child].value,
        };
        Ok(Matrix::from_fn(successors.len() / columns, *columns, payoff).solve())
    }

    /// Returns whether the value changed.
    fn bellman_update(&mut self, at: usize) -> Result<bool, SolverAbort> {
        let value = self.solve(at)?.value;
        let value = value - (value - self.standing).clamp(-self.cost, self.cost);
        // Rounding could make a value oscillate for ever, so one that keeps turning back must move
        // further.
        let change = value - self.unsolved[at].value;
        let reversals = &mut self.reversals[at];
        let has_changed = change.abs() > TOLERANCE * f64::from(1 + *reversals / 256);
        if has_changed {
            *reversals += u32::from((change < 0.0) != (*reversals % 2 == 1));
            self.unsolved[at].value = value;
        }
        Ok(has_changed)
    }

    /// A few positions that feed one another can converge slowly for thousands of rounds, and drag
    /// thousands of others along in each. If `start` depends on such a cluster alone, this iterates
    /// the cluster to convergence first, and returns it.
    fn converge_cluster(&mut self, start: usize) -> Result<Vec<usize>, SolverAbort> {
        let mut cluster = vec![start];
        let mut next = 0;
        while let Some(&at) = cluster.get(next) {
            let [rows, columns] = self.solve(at)?.chances;
            let width = self.unsolved[at].columns;
            for (index, &successor) in self.unsolved[at].successors.iter().enumerate() {
                if let Successor::Unsolved(child) = successor
                    && rows[index / width] * columns[index % width] > 0.0
                    && self.changes[child] >= SLOW_UPDATES / 4
                    && !cluster.contains(&child)
                {
                    cluster.push(child);
                }
            }
            if cluster.len() > MAX_CLUSTER {
                return Ok(Vec::new());
            }
            next += 1;
        }
        loop {
            let mut has_changed = false;
            for &at in cluster.iter().rev() {
                has_changed |= self.bellman_update(at)?;
            }
            if !has_changed {
                return Ok(cluster);
            }
        }
    }
}

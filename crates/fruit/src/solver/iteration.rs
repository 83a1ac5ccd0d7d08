//! Value iteration over positions that lead to one another without a take.

use std::collections::VecDeque;

use tetrarch_search::{Matrix, Minimax};

use super::{Effort, Obstacle};
use crate::stakes::Scene;

/// Smaller changes are not passed on. Where a value is approached as 1/n, this leaves it 1e-4 short.
const PRECISION: f64 = 1e-8;
/// A value that has changed this often is creeping.
const CREEPING: u32 = 16;
const MAX_CORE: usize = 48;

#[derive(Clone, Copy)]
pub(super) enum Entry {
    Known(f64),
    Open(usize),
}

pub(super) struct Open {
    pub scene: Scene,
    pub value: f64,
    pub columns: usize,
    pub entries: Vec<Entry>,
    pub parents: Vec<usize>,
}

struct Iteration<'a, 'b> {
    open: &'a mut [Open],
    /// What a turn costs the player who needs a take.
    cost: f64,
    standing: f64,
    changes: Vec<u32>,
    /// How often each value has turned back. It is odd while the value falls.
    reversals: Vec<u32>,
    effort: &'a mut Effort<'b>,
}

pub(super) fn iterate(open: &mut [Open], cost: f64, effort: &mut Effort) -> Result<(), Obstacle> {
    let (count, standing) = (open.len(), f64::from(open[0].scene.stakes.standing()));
    let mut iteration = Iteration {
        open,
        cost,
        standing,
        changes: vec![0; count],
        reversals: vec![0; count],
        effort,
    };
    let (mut queue, mut is_queued) = (VecDeque::from_iter((0..count).rev()), vec![true; count]);
    while let Some(at) = queue.pop_front() {
        is_queued[at] = false;
        if !iteration.update(at)? {
            continue;
        }
        iteration.changes[at] += 1;
        let is_due = iteration.changes[at].is_multiple_of(CREEPING);
        let core = if is_due { iteration.settle_core(at)? } else { Vec::new() };
        let parents = core.iter().chain([&at]).flat_map(|&it| &iteration.open[it].parents);
        queue.extend(parents.filter(|&&it| !std::mem::replace(&mut is_queued[it], true)));
    }
    Ok(())
}

impl Iteration<'_, '_> {
    fn solve(&mut self, at: usize) -> Result<Minimax, Obstacle> {
        self.effort.spend(2)?;
        let Open { columns, entries, .. } = &self.open[at];
        let payoff = |row, column| match entries[row * columns + column] {
            Entry::Known(value) => value,
            Entry::Open(child) => self.open[child].value,
        };
        Ok(Matrix::from_fn(entries.len() / columns, *columns, payoff).solve())
    }

    /// Returns whether the value changed.
    fn update(&mut self, at: usize) -> Result<bool, Obstacle> {
        let value = self.solve(at)?.value;
        let value = value - (value - self.standing).clamp(-self.cost, self.cost);
        // Rounding could rock a value for ever, so one that keeps turning back must move further.
        let (change, reversals) = (value - self.open[at].value, &mut self.reversals[at]);
        let has_changed = change.abs() > PRECISION * f64::from(1 + *reversals / 256);
        if has_changed {
            *reversals += u32::from((change < 0.0) != (*reversals % 2 == 1));
            self.open[at].value = value;
        }
        Ok(has_changed)
    }

    /// A few positions that feed one another can creep for thousands of rounds, and drag thousands
    /// of others along in each. If `start` depends on such a core alone, this brings the core to
    /// rest first, and returns it.
    fn settle_core(&mut self, start: usize) -> Result<Vec<usize>, Obstacle> {
        let (mut core, mut next) = (vec![start], 0);
        while let Some(&at) = core.get(next) {
            let ([rows, columns], width) = (self.solve(at)?.chances, self.open[at].columns);
            for (index, &entry) in self.open[at].entries.iter().enumerate() {
                if let Entry::Open(child) = entry
                    && rows[index / width] * columns[index % width] > 0.0
                    && self.changes[child] >= CREEPING / 4
                    && !core.contains(&child)
                {
                    core.push(child);
                }
            }
            if core.len() > MAX_CORE {
                return Ok(Vec::new());
            }
            next += 1;
        }
        while core.iter().rev().try_fold(false, |any, &at| Ok(self.update(at)? | any))? {}
        Ok(core)
    }
}

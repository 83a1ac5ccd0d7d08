//! The limits of one run of the solver.

use tetrarch_search::{NodeCounter, SearchBudget};

/// Why a position was not solved.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum SolverAbort {
    Limit,
    Memory,
}

/// What may still be spent.
pub(crate) struct SolverBudget<'a> {
    counter: NodeCounter<'a>,
    nodes: u64,
    bytes: usize,
}

impl<'a> SolverBudget<'a> {
    /// At most `nodes` of the budget.
    pub fn new(budget: &'a SearchBudget, nodes: u64, megabytes: usize) -> Self {
        Self { counter: NodeCounter::new(budget), nodes, bytes: megabytes << 20 }
    }

    pub fn spend(&mut self, nodes: u64) -> Result<(), SolverAbort> {
        self.counter.count(nodes);
        self.nodes = self.nodes.checked_sub(nodes).ok_or(SolverAbort::Limit)?;
        self.counter.poll().map_err(|_| SolverAbort::Limit)
    }

    pub fn reserve_memory(&mut self, bytes: usize) -> Result<(), SolverAbort> {
        self.bytes = self.bytes.checked_sub(bytes).ok_or(SolverAbort::Memory)?;
        Ok(())
    }
}

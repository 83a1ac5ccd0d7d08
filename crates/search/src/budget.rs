//! Time management: turning a limit into the moment at which every thread stops.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::{Duration, Instant};

use tetrarch_core::{Clock, Limit, StopSignal};

/// Nodes between two looks at the clock: some tens of microseconds.
const CHECK_INTERVAL: u64 = 1024;
/// The order of magnitude of a search's speed.
const NODES_PER_SECOND: f64 = 1.5e7;
/// More than any search that cannot be interrupted takes.
const LAST_NODES: u64 = 20_000;
/// Time kept back on a clock, for the delays of the system and the referee.
const CLOCK_RESERVE: Duration = Duration::from_millis(20);

/// The search was cut short, and the result of the node is unknown.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Halted;

/// What one move's search may still spend. All its threads share it.
#[derive(Debug)]
pub struct SearchBudget {
    started: Instant,
    /// The soft limit: no new iteration starts after it. Only a clock has one.
    soft_time: Option<Duration>,
    hard_time: Option<Duration>,
    max_nodes: u64,
    check_interval: u64,
    nodes: AtomicU64,
    stop: StopSignal,
}

impl SearchBudget {
    /// Starts the budget now. `moves_left` estimates the player's moves that will need thought.
    pub fn new(limit: Limit, moves_left: u32, stop: &StopSignal) -> Self {
        let (soft_time, hard_time) = match limit {
            Limit::Time(time) => (None, Some(time)),
            Limit::Clock(clock) => {
                let (soft, hard) = share_of_clock(clock, moves_left);
                (Some(soft), Some(hard))
            }
            _ => (None, None),
        };
        Self {
            started: Instant::now(),
            soft_time,
            hard_time,
            max_nodes: if let Limit::Nodes(nodes) = limit { nodes } else { u64::MAX },
            check_interval: CHECK_INTERVAL,
            nodes: AtomicU64::new(0),
            stop: stop.clone(),
        }
    }

    /// The same for slow nodes, at each of which the clock is read.
    pub(crate) fn for_slow_nodes(self, are_slow: bool) -> Self {
        Self { check_interval: if are_slow { 1 } else { CHECK_INTERVAL }, ..self }
    }

    /// The nodes that the [`NodeCounter`]s have reported. It is exact once they are dropped.
    pub fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }

    /// Roughly the most nodes that the budget allows. It guides plans, and never ends a search.
    pub fn capacity(&self) -> u64 {
        self.hard_time.map_or(self.max_nodes, nodes_in)
    }

    /// Whether another iteration is worth starting.
    pub fn allows_iteration(&self) -> bool {
        self.allows(1.0)
    }

    /// The same, scaled by best-move stability, when that move has stood for `iterations`. On a
    /// clock, a choice that is in doubt gets more time than one that is settled.
    pub(crate) fn allows_iteration_after(&self, iterations: u8) -> bool {
        self.allows((1.5 - 0.125 * f32::from(iterations)).max(0.6))
    }

    fn allows(&self, scale: f32) -> bool {
        !self.is_spent()
            && self.soft_time.is_none_or(|time| self.started.elapsed() < time.mul_f32(scale))
    }

    fn is_spent(&self) -> bool {
        self.nodes() >= self.max_nodes
            || self.stop.is_raised()
            || self.hard_time.is_some_and(|time| self.started.elapsed() >= time)
    }
}

/// Roughly the nodes that a search visits in `time`.
pub fn nodes_in(time: Duration) -> u64 {
    (time.as_secs_f64() * NODES_PER_SECOND) as u64
}

/// The soft and the hard time limit.
fn share_of_clock(clock: Clock, moves_left: u32) -> (Duration, Duration) {
    // Even the last of a clock is drawn on, since a few plies are far better than one.
    let usable = clock.remaining.saturating_sub(CLOCK_RESERVE).max(clock.remaining / 16);
    let share = usable / moves_left.max(1) + clock.increment;
    let hard = (share * 2).min(usable * 2 / 3);
    (hard.min(share * 2 / 3), hard)
}

/// One thread's node counter, and its view of the [`SearchBudget`].
#[derive(Debug)]
pub struct NodeCounter<'a> {
    budget: &'a SearchBudget,
    /// Lets a helper thread be stopped while the budget lasts.
    stop_helpers: Option<&'a AtomicBool>,
    unreported: u64,
    check_at: u64,
    nearly_spent: bool,
}

impl<'a> NodeCounter<'a> {
    /// A counter that has counted nothing.
    pub fn new(budget: &'a SearchBudget) -> Self {
        Self { budget, stop_helpers: None, unreported: 0, check_at: 0, nearly_spent: false }
    }

    pub(crate) fn for_helper(budget: &'a SearchBudget, stop_helpers: &'a AtomicBool) -> Self {
        Self {
            budget,
            stop_helpers: Some(stop_helpers),
            unreported: 0,
            check_at: 0,
            nearly_spent: false,
        }
    }

    /// Counts visited nodes.
    #[inline(always)]
    pub fn count(&mut self, nodes: u64) {
        self.unreported += nodes;
    }

    /// Fails once the budget is spent. Most calls cost one comparison.
    #[inline(always)]
    pub fn poll(&mut self) -> Result<(), Halted> {
        if self.unreported < self.check_at { Ok(()) } else { self.check() }
    }

    /// Whether so few nodes are left that a search which cannot be interrupted would overrun.
    #[inline(always)]
    pub fn is_nearly_spent(&self) -> bool {
        self.nearly_spent
    }

    /// The nodes of all threads, this one's up to now.
    pub fn total(&self) -> u64 {
        self.budget.nodes() + self.unreported
    }

    #[cold]
    fn check(&mut self) -> Result<(), Halted> {
        self.report();
        if self.budget.is_spent() || self.stop_helpers.is_some_and(|flag| flag.load(Relaxed)) {
            self.check_at = 0;
            return Err(Halted);
        }
        let nodes_left = self.budget.max_nodes.saturating_sub(self.budget.nodes());
        self.check_at = self.budget.check_interval.min(nodes_left);
        self.nearly_spent = nodes_left < LAST_NODES;
        Ok(())
    }

    fn report(&mut self) {
        self.budget.nodes.fetch_add(std::mem::take(&mut self.unreported), Relaxed);
    }
}

impl Drop for NodeCounter<'_> {
    fn drop(&mut self) {
        self.report();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_node_limit_halts_at_that_node() {
        let budget = SearchBudget::new(Limit::Nodes(2500), 1, &StopSignal::default());
        let mut counter = NodeCounter::new(&budget);
        while counter.poll().is_ok() {
            counter.count(1);
        }
        assert_eq!(counter.total(), 2500);
    }

    #[test]
    fn a_clock_outlasts_moves_that_all_take_the_most() {
        let mut clock: Clock = "1s+0.01s".parse().unwrap();
        for moves_left in (0..60).rev() {
            let (soft, hard) = share_of_clock(clock, moves_left);
            assert!(Duration::ZERO < soft && soft <= hard);
            assert!(hard + CLOCK_RESERVE <= clock.remaining);
            clock.remaining = clock.remaining - hard + clock.increment;
        }
    }
}

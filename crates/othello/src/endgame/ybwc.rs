//! Parallel search by the Young Brothers Wait Concept (YBWC).
//!
//! Once the first move of a node has failed, the others will probably all be needed, so the node
//! becomes a split point. An idle thread takes a move from the one with the most empties.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tetrarch_search::Halted;

use super::ordering::{Child, Children, pick_best};
use super::selectivity::SelectivityLevel;
use super::{BestMove, EndgameThread, NO_SCORE};
use crate::kernel::OthelloKernel;
use crate::square::OthelloSquare;

/// Empties fall strictly down a thread's stack, so a thread needs one split for each count.
const SPLITS_PER_THREAD: usize = 64;
/// The parent of a split that lies below no other.
const NO_SPLIT: usize = usize::MAX;

/// The split points of all threads.
pub(super) struct SplitPool {
    splits: Vec<SplitPoint>,
    /// For each thread, a bit for each of its splits that has moves to give.
    offers: Vec<AtomicU64>,
    /// Grows with each cutoff that makes running work useless, so that checking is one load.
    cancellations: AtomicU64,
    stopped: AtomicBool,
}

#[repr(align(128))]
struct SplitPoint {
    state: Mutex<SplitState>,
    parent: AtomicUsize,
    is_cut: AtomicBool,
    /// Moves taken whose results are not in yet.
    running: AtomicUsize,
}

struct SplitState {
    untried: Children,
    pivot: i32,
    selectivity: SelectivityLevel,
    best: BestMove,
    /// Some move was abandoned, so failing low proves nothing.
    incomplete: bool,
}

impl SplitPoint {
    fn lock(&self) -> MutexGuard<'_, SplitState> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// One move of a split, taken by one thread.
struct SplitTask {
    split: usize,
    child: Child,
    pivot: i32,
    selectivity: SelectivityLevel,
}

/// One thread's handle on the pool.
pub(super) struct PoolHandle<'a> {
    pool: &'a SplitPool,
    thread: usize,
    /// The innermost split that this thread is working for.
    split: usize,
    /// The count of cancellations when that work was last found to be wanted.
    checked_at: u64,
}

/// A thread that panics would leave the others waiting for it for ever.
impl Drop for PoolHandle<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.pool.stop();
        }
    }
}

impl SplitPool {
    pub fn new(threads: usize) -> Self {
        let split = |_| SplitPoint {
            state: Mutex::new(SplitState {
                untried: Children::new(),
                pivot: 0,
                selectivity: SelectivityLevel::EXACT,
                best: BestMove { score: NO_SCORE, square: OthelloSquare::new(0) },
                incomplete: false,
            }),
            parent: AtomicUsize::new(NO_SPLIT),
            is_cut: AtomicBool::new(false),
            running: AtomicUsize::new(0),
        };
        Self {
            splits: (0..threads * SPLITS_PER_THREAD).map(split).collect(),
            offers: (0..threads).map(|_| AtomicU64::new(0)).collect(),
            cancellations: AtomicU64::new(0),
            stopped: AtomicBool::new(false),
        }
    }

    pub fn handle(&self, thread: usize) -> PoolHandle<'_> {
        PoolHandle { pool: self, thread, split: NO_SPLIT, checked_at: 0 }
    }

    /// Ends the helpers, and any work that is still running.
    pub fn stop(&self) {
        self.stopped.store(true, Relaxed);
        self.cancellations.fetch_add(1, Release);
    }

    /// A split and those above it. They stay in place while any of its moves is untried or running.
    fn ancestors(&self, split: usize) -> impl Iterator<Item = usize> {
        let real = |split: usize| (split != NO_SPLIT).then_some(split);
        std::iter::successors(real(split), move |&split| {
            real(self.splits[split].parent.load(Relaxed))
        })
    }

    fn set_offered(&self, split: usize, offered: bool) {
        let offers = &self.offers[split / SPLITS_PER_THREAD];
        let bit = 1 << (split % SPLITS_PER_THREAD);
        if offered {
            offers.fetch_or(bit, Relaxed)
        } else {
            offers.fetch_and(!bit, Relaxed)
        };
    }

    /// The next move of a split, provided that the split lies at or below `within`.
    fn take(&self, split: usize, within: usize) -> Option<SplitTask> {
        let mut state = self.splits[split].lock();
        if state.untried.is_empty()
            || within != NO_SPLIT && !self.ancestors(split).any(|at| at == within)
        {
            return None;
        }
        let child = pick_best(&mut state.untried)?;
        if state.untried.is_empty() {
            self.set_offered(split, false);
        }
        self.splits[split].running.fetch_add(1, Relaxed);
        Some(SplitTask { split, child, pivot: state.pivot, selectivity: state.selectivity })
    }

    /// A move from the largest split on offer below `within`.
    fn find_task(&self, within: usize) -> Option<SplitTask> {
        let below =
            if within == NO_SPLIT { u64::MAX } else { (1 << (within % SPLITS_PER_THREAD)) - 1 };
        let mut levels =
            self.offers.iter().fold(0, |all, offers| all | offers.load(Relaxed)) & below;
        while let Some(level) = levels.checked_ilog2() {
            levels ^= 1 << level;
            let task = (self.offers.iter().enumerate())
                .filter(|(_, offers)| offers.load(Relaxed) >> level & 1 != 0)
                .find_map(|(thread, _)| {
                    self.take(thread * SPLITS_PER_THREAD + level as usize, within)
                });
            if task.is_some() {
                return task;
            }
        }
        None
    }

    fn report(&self, task: &SplitTask, result: Result<i32, Halted>) {
        let split = &self.splits[task.split];
        let mut state = split.lock();
        match result {
            Ok(score) if score > state.best.score => {
                state.best = BestMove { score, square: task.child.square }
            }
            Ok(_) => {}
            Err(Halted) => state.incomplete = true,
        }
        let is_cut = state.best.score > state.pivot;
        if is_cut || state.incomplete {
            state.untried.clear();
            self.set_offered(task.split, false);
        }
        if is_cut && split.running.load(Relaxed) > 1 && !split.is_cut.swap(true, Relaxed) {
            self.cancellations.fetch_add(1, Release);
        }
        split.running.fetch_sub(1, Release);
    }
}

impl<K: OthelloKernel> EndgameThread<'_, K> {
    /// Fails if another thread has found a cutoff above this node.
    #[inline(always)]
    pub(super) fn check_aborted(&mut self) -> Result<(), Halted> {
        let Some(handle) = &mut self.handle else { return Ok(()) };
        let pool = handle.pool;
        let cancellations = handle.pool.cancellations.load(Acquire);
        if cancellations != handle.checked_at {
            let is_cut = |split: usize| pool.splits[split].is_cut.load(Relaxed);
            if pool.stopped.load(Relaxed) || pool.ancestors(handle.split).any(is_cut) {
                return Err(Halted);
            }
            handle.checked_at = cancellations;
        }
        Ok(())
    }

    /// Searches the remaining moves of a node with whatever help comes.
    pub(super) fn split(
        &mut self,
        untried: &Children,
        empties: u32,
        pivot: i32,
        best: BestMove,
    ) -> Result<BestMove, Halted> {
        let &PoolHandle { pool, thread, split: parent, .. } = self.handle.as_ref().ok_or(Halted)?;
        let id = thread * SPLITS_PER_THREAD + empties as usize;
        let split = &pool.splits[id];
        split.parent.store(parent, Relaxed);
        split.is_cut.store(false, Relaxed);
        let untried = untried.clone();
        let selectivity = self.selectivity;
        *split.lock() = SplitState { untried, pivot, selectivity, best, incomplete: false };
        pool.set_offered(id, true);

        while let Some(task) = pool.take(id, NO_SPLIT) {
            self.run_task(&task);
        }
        // Helping only below this split means that the thread is free as soon as it is done.
        while split.running.load(Acquire) > 0 {
            if pool.stopped.load(Relaxed) {
                return Err(Halted);
            }
            self.help_once(pool, id);
        }
        let state = split.lock();
        if state.incomplete && state.best.score < pivot { Err(Halted) } else { Ok(state.best) }
    }

    /// A helper thread's whole life.
    pub(super) fn help(&mut self, pool: &SplitPool) {
        while !pool.stopped.load(Relaxed) {
            self.help_once(pool, NO_SPLIT);
        }
    }

    fn help_once(&mut self, pool: &SplitPool, within: usize) {
        match pool.find_task(within) {
            Some(task) => self.run_task(&task),
            None => std::thread::yield_now(),
        }
    }

    fn run_task(&mut self, task: &SplitTask) {
        let Some(handle) = &mut self.handle else { return };
        let outer_split = handle.split;
        let outer_checked_at = handle.checked_at;
        handle.split = task.split;
        handle.checked_at = 0;
        self.selectivity = task.selectivity;
        let result = self.try_child(&task.child, task.pivot);
        let Some(handle) = &mut self.handle else { return };
        handle.split = outer_split;
        handle.checked_at = outer_checked_at;
        handle.pool.report(task, result);
    }
}

#[cfg(test)]
mod tests {
    use std::panic::{AssertUnwindSafe, catch_unwind};

    use tetrarch_core::{Choice, Limit, Request, Resources, Seed, Side, Solvable, StopSignal};

    use crate::kernel::reference;
    use crate::{Othello, OthelloMove, OthelloPosition};

    #[test]
    fn a_panic_ends_every_thread_and_spoils_no_later_solve() {
        let solver = |threads| {
            let resources = Resources { threads, hash_megabytes: 1, ..Resources::default() };
            Othello::solver(&"best".parse().unwrap(), &resources).unwrap()
        };
        let mut pool = solver(3);
        let stop = StopSignal::default();
        let board = reference::any_board(20, &mut Seed(1).random());
        let position = OthelloPosition { board, mover: Side::First };
        let plain = Request::new(Limit::None, &stop);

        // Only the parallel solver searches to the end.
        let listener =
            |choice: &Choice<OthelloMove>| assert!(choice.depth < 20, "a bug in a listener");
        let mut faulty = Request::new(Limit::None, &stop);
        faulty.on_progress = Some(&listener);
        assert!(catch_unwind(AssertUnwindSafe(|| pool.solve(&position, &faulty))).is_err());
        assert_eq!(pool.solve(&position, &plain).score, solver(1).solve(&position, &plain).score);
    }
}

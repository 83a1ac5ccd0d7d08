//! Sharing a solve between threads, by Young Brothers Wait.
//!
//! Once the first move of a node has failed, the others will probably all be needed, so the node
//! is offered as a split. An idle thread takes a move from the split with the most empties.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tetrarch_search::Halted;

use super::bounds::Confidence;
use super::ordering::{Child, Children, take_cheapest};
use super::{NO_SCORE, Worker};
use crate::kernel::Kernel;
use crate::square::Square;

/// Empties fall strictly down a thread's stack, so a thread needs one split for each count.
const SPLITS_PER_THREAD: usize = 64;
/// The parent of a split that lies below no other.
const TOP: usize = usize::MAX;

pub(super) struct Team {
    splits: Vec<Split>,
    /// For each thread, a bit for each of its splits that has moves to give.
    offers: Vec<AtomicU64>,
    /// Grows with each cut-off that makes running work useless, so that checking is one load.
    cancellations: AtomicU64,
    dismissed: AtomicBool,
}

#[repr(align(128))]
struct Split {
    work: Mutex<Work>,
    parent: AtomicUsize,
    is_cut: AtomicBool,
    /// Moves taken whose results are not in yet.
    running: AtomicUsize,
}

struct Work {
    untried: Children,
    pivot: i32,
    confidence: Confidence,
    best: (i32, Square),
    /// Some move was abandoned, so failing low proves nothing.
    incomplete: bool,
}

impl Split {
    fn lock(&self) -> MutexGuard<'_, Work> {
        self.work.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// One move of a split, taken by one thread.
struct Task {
    split: usize,
    child: Child,
    pivot: i32,
    confidence: Confidence,
}

/// A worker's place in the team.
pub(super) struct Seat<'a> {
    team: &'a Team,
    thread: usize,
    /// The innermost split that this thread is working for.
    split: usize,
    /// The count of cancellations when that work was last found to be wanted.
    checked_at: u64,
}

/// A thread that panics would leave the others waiting for it for ever.
impl Drop for Seat<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.team.dismiss();
        }
    }
}

impl Team {
    pub fn new(threads: usize) -> Self {
        let split = |_| Split {
            work: Mutex::new(Work {
                untried: Children::new(),
                pivot: 0,
                confidence: Confidence::EXACT,
                best: (NO_SCORE, Square::new(0)),
                incomplete: false,
            }),
            parent: AtomicUsize::new(TOP),
            is_cut: AtomicBool::new(false),
            running: AtomicUsize::new(0),
        };
        Self {
            splits: (0..threads * SPLITS_PER_THREAD).map(split).collect(),
            offers: (0..threads).map(|_| AtomicU64::new(0)).collect(),
            cancellations: AtomicU64::new(0),
            dismissed: AtomicBool::new(false),
        }
    }

    pub fn seat(&self, thread: usize) -> Seat<'_> {
        Seat { team: self, thread, split: TOP, checked_at: 0 }
    }

    /// Ends the helpers, and any work that is still running.
    pub fn dismiss(&self) {
        self.dismissed.store(true, Relaxed);
        self.cancellations.fetch_add(1, Release);
    }

    /// A split and those above it. They stay in place while any of its moves is untried or running.
    fn lineage(&self, split: usize) -> impl Iterator<Item = usize> {
        let real = |split: usize| (split != TOP).then_some(split);
        std::iter::successors(real(split), move |&split| {
            real(self.splits[split].parent.load(Relaxed))
        })
    }

    fn set_offered(&self, split: usize, offered: bool) {
        let (offers, bit) =
            (&self.offers[split / SPLITS_PER_THREAD], 1 << (split % SPLITS_PER_THREAD));
        if offered {
            offers.fetch_or(bit, Relaxed)
        } else {
            offers.fetch_and(!bit, Relaxed)
        };
    }

    /// The next move of a split, provided that the split lies at or below `within`.
    fn take(&self, split: usize, within: usize) -> Option<Task> {
        let mut work = self.splits[split].lock();
        if work.untried.is_empty() || within != TOP && !self.lineage(split).any(|at| at == within) {
            return None;
        }
        let child = take_cheapest(&mut work.untried)?;
        if work.untried.is_empty() {
            self.set_offered(split, false);
        }
        self.splits[split].running.fetch_add(1, Relaxed);
        Some(Task { split, child, pivot: work.pivot, confidence: work.confidence })
    }

    /// A move from the largest split on offer below `within`.
    fn find_task(&self, within: usize) -> Option<Task> {
        let below = if within == TOP { u64::MAX } else { (1 << (within % SPLITS_PER_THREAD)) - 1 };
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

    fn report(&self, task: &Task, result: Result<i32, Halted>) {
        let split = &self.splits[task.split];
        let mut work = split.lock();
        match result {
            Ok(score) if score > work.best.0 => work.best = (score, task.child.square),
            Ok(_) => {}
            Err(Halted) => work.incomplete = true,
        }
        let is_cut = work.best.0 > work.pivot;
        if is_cut || work.incomplete {
            work.untried.clear();
            self.set_offered(task.split, false);
        }
        if is_cut && split.running.load(Relaxed) > 1 && !split.is_cut.swap(true, Relaxed) {
            self.cancellations.fetch_add(1, Release);
        }
        split.running.fetch_sub(1, Release);
    }
}

impl<K: Kernel> Worker<'_, K> {
    /// Fails if another thread has found a cut-off above this node.
    #[inline(always)]
    pub(super) fn check_still_wanted(&mut self) -> Result<(), Halted> {
        let Some(seat) = &mut self.seat else { return Ok(()) };
        let (team, cancellations) = (seat.team, seat.team.cancellations.load(Acquire));
        if cancellations != seat.checked_at {
            let is_cut = |split: usize| team.splits[split].is_cut.load(Relaxed);
            if team.dismissed.load(Relaxed) || team.lineage(seat.split).any(is_cut) {
                return Err(Halted);
            }
            seat.checked_at = cancellations;
        }
        Ok(())
    }

    /// Searches the remaining moves of a node with whatever help comes.
    pub(super) fn split(
        &mut self,
        untried: &Children,
        empties: u32,
        pivot: i32,
        best: (i32, Square),
    ) -> Result<(i32, Square), Halted> {
        let &Seat { team, thread, split: parent, .. } = self.seat.as_ref().ok_or(Halted)?;
        let id = thread * SPLITS_PER_THREAD + empties as usize;
        let split = &team.splits[id];
        split.parent.store(parent, Relaxed);
        split.is_cut.store(false, Relaxed);
        let (untried, confidence) = (untried.clone(), self.confidence);
        *split.lock() = Work { untried, pivot, confidence, best, incomplete: false };
        team.set_offered(id, true);

        while let Some(task) = team.take(id, TOP) {
            self.perform(&task);
        }
        // Helping only below this split means that the thread is free as soon as it is done.
        while split.running.load(Acquire) > 0 {
            if team.dismissed.load(Relaxed) {
                return Err(Halted);
            }
            self.help_once(team, id);
        }
        let work = split.lock();
        if work.incomplete && work.best.0 < pivot { Err(Halted) } else { Ok(work.best) }
    }

    /// A helper thread's whole life.
    pub(super) fn help(&mut self, team: &Team) {
        while !team.dismissed.load(Relaxed) {
            self.help_once(team, TOP);
        }
    }

    fn help_once(&mut self, team: &Team, within: usize) {
        match team.find_task(within) {
            Some(task) => self.perform(&task),
            None => std::thread::yield_now(),
        }
    }

    fn perform(&mut self, task: &Task) {
        let Some(seat) = &mut self.seat else { return };
        let (outer_split, outer_checked_at) = (seat.split, seat.checked_at);
        (seat.split, seat.checked_at) = (task.split, 0);
        self.confidence = task.confidence;
        let result = self.try_child(&task.child, task.pivot);
        let Some(seat) = &mut self.seat else { return };
        (seat.split, seat.checked_at) = (outer_split, outer_checked_at);
        seat.team.report(task, result);
    }
}

#[cfg(test)]
mod tests {
    use std::panic::{AssertUnwindSafe, catch_unwind};

    use tetrarch_core::{Choice, Limit, Request, Resources, Seed, Side, Solvable, StopSignal};

    use crate::kernel::reference;
    use crate::{Move, Othello, Position};

    #[test]
    fn a_panic_ends_the_whole_team_and_spoils_no_later_solve() {
        let solver = |threads| {
            let resources = Resources { threads, hash_megabytes: 1, ..Resources::default() };
            Othello::solver(&"best".parse().unwrap(), &resources).unwrap()
        };
        let (mut team, stop) = (solver(3), StopSignal::default());
        let board = reference::any_board(20, &mut Seed(1).random());
        let position = Position { board, mover: Side::First };
        let plain = Request::new(Limit::None, &stop);

        // Only the team searches to the end.
        let listener = |choice: &Choice<Move>| assert!(choice.depth < 20, "a bug in a listener");
        let mut faulty = Request::new(Limit::None, &stop);
        faulty.on_progress = Some(&listener);
        assert!(catch_unwind(AssertUnwindSafe(|| team.solve(&position, &faulty))).is_err());
        assert_eq!(team.solve(&position, &plain).score, solver(1).solve(&position, &plain).score);
    }
}

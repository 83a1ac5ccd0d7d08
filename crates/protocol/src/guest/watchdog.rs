//! Holding a guest to its limits of memory, threads and CPU time, whoever is to move.

use std::process::ExitStatus;
use std::time::{Duration, Instant};

use tetrarch_core::{Forfeit, Reason, Resources};

use super::limiter::{CpuLimiter, CpuTime};
use super::system::{ProcessGroup, ProcessTree};
use crate::conditions::CoreShare;
use crate::timing::SchedulerTimes;

/// The most that a guest's processes may have together.
#[derive(Clone, Copy)]
pub(super) struct ProcessLimits {
    pub megabytes: u64,
    pub threads: u64,
    /// `None` if no other game needs the machine.
    pub share: Option<CoreShare>,
    /// Whether it is stopped between its turns even if it is idle then.
    pub always_suspends: bool,
}

pub(super) struct Watchdog {
    process_group: ProcessGroup,
    tree: ProcessTree,
    limits: ProcessLimits,
    limiter: Option<CpuLimiter>,
    is_on_turn: bool,
    is_suspended: bool,
    /// The most CPU time that a survey has found.
    cpu: Option<Duration>,
    /// How much of that was used by threads that no survey saw.
    unseen_cpu: Duration,
    /// Why it was killed, if it passed a limit.
    breach: Option<Forfeit>,
}

impl Watchdog {
    pub fn new(process_group: ProcessGroup, limits: ProcessLimits) -> Self {
        // A guest must not forfeit for evading a restraint that the system does not have.
        let cores = |share: CoreShare| {
            if ProcessTree::CAN_CONFINE { share.cores } else { Resources::MAX_THREADS }
        };
        let mut watchdog = Self {
            tree: ProcessTree::new(&process_group),
            process_group,
            limits,
            limiter: limits.share.map(|share| CpuLimiter::new(cores(share), Instant::now())),
            is_on_turn: true,
            is_suspended: false,
            cpu: None,
            unseen_cpu: Duration::ZERO,
            breach: None,
        };
        watchdog.tree.survey();
        watchdog
    }

    pub fn exit_status(&mut self) -> Option<ExitStatus> {
        self.process_group.exit_status()
    }

    pub fn breach(&self) -> Option<&Forfeit> {
        self.breach.as_ref()
    }

    pub fn cpu(&self) -> Option<Duration> {
        self.cpu
    }

    pub fn is_runnable(&self) -> bool {
        self.tree.is_runnable()
    }

    /// Kills all its processes.
    pub fn end(&mut self) {
        self.process_group.end();
    }

    /// Reads the counters of the threads that are known, which is quick.
    pub fn times(&mut self) -> SchedulerTimes {
        let times = self.tree.times();
        if let Some(limiter) = &mut self.limiter {
            let cpu = CpuTime { seen: times.running, total: times.running + self.unseen_cpu };
            limiter.observe(Instant::now(), cpu, self.is_on_turn);
        }
        times
    }

    /// Looks at all its processes, and enforces the limits. Returns whether that is still possible.
    pub fn inspect(&mut self) -> bool {
        if self.exit_status().is_some() {
            return false;
        }
        let Some(usage) = self.tree.survey() else { return false };
        self.cpu = self.cpu.max(Some(usage.cpu));
        self.unseen_cpu = self.unseen_cpu.max(usage.cpu.saturating_sub(self.times().running));

        let ProcessLimits { megabytes, threads, .. } = self.limits;
        let held = usage.resident_bytes >> 20;
        self.breach = if held > megabytes {
            let detail = format!("held {held} MB of memory, and --memory allows {megabytes}");
            Some(Reason::Memory.because(detail))
        } else if usage.threads > threads {
            Some(Reason::Memory.because("ran more processes and threads than the sandbox allows"))
        } else if self.limiter.as_ref().is_some_and(CpuLimiter::is_evaded) {
            Some(Reason::Time.because("kept taking CPU time from other players, though restrained"))
        } else {
            None
        };
        if self.breach.is_some() {
            self.end();
            return false;
        }
        self.restrain();
        true
    }

    fn must_suspend(&self) -> bool {
        let is_greedy = self.limiter.as_ref().is_some_and(CpuLimiter::suspends);
        !self.is_on_turn && (self.limits.always_suspends || is_greedy)
    }

    /// Done at every inspection, since a guest can undo it.
    fn restrain(&mut self) {
        if let Some(share) = self.limits.share
            && self.limiter.as_ref().is_some_and(CpuLimiter::confines)
        {
            self.tree.confine(share);
        }
        if self.must_suspend() {
            self.set_suspended(true);
        }
    }

    fn set_suspended(&mut self, is_suspended: bool) {
        self.is_suspended = is_suspended;
        self.process_group.set_suspended(is_suspended);
        self.tree.set_suspended(is_suspended);
    }

    /// Returns its counters as the turn begins.
    pub fn begin_turn(&mut self) -> SchedulerTimes {
        let times = self.times();
        self.is_on_turn = true;
        if self.is_suspended && self.exit_status().is_none() {
            self.set_suspended(false);
        }
        times
    }

    /// Returns its counters as the turn ends.
    pub fn end_turn(&mut self) -> SchedulerTimes {
        let times = self.times();
        self.is_on_turn = false;
        if self.must_suspend() {
            self.tree.survey();
            self.set_suspended(true);
        }
        times
    }
}

//! A guest's processes on macOS: its process group, and the descendants that have left that.

use std::collections::HashMap;
use std::sync::LazyLock;
use std::time::Duration;

use libproc::pid_rusage::{RUsageInfoV2, pidrusage};
use libproc::processes::{ProcFilter, pids_by_type};
use mach2::mach_time::{mach_timebase_info, mach_timebase_info_data_t};
use rustix::process::{Pid, Signal, kill_process};

use super::{ProcessGroup, Usage};
use crate::conditions::CoreShare;
use crate::timing::SchedulerTimes;

/// CPU time is counted in ticks, which are nanoseconds only on Intel's processors.
fn duration(ticks: u64) -> Duration {
    static NANOSECONDS: LazyLock<f64> = LazyLock::new(|| {
        let mut timebase = mach_timebase_info_data_t { numer: 1, denom: 1 };
        #[allow(unsafe_code)]
        // SAFETY: it only fills the two numbers.
        unsafe {
            mach_timebase_info(&raw mut timebase);
        }
        f64::from(timebase.numer) / f64::from(timebase.denom)
    });
    Duration::from_nanos((ticks as f64 * *NANOSECONDS) as u64)
}

fn usage_of(id: u32) -> Option<RUsageInfoV2> {
    pidrusage(id.cast_signed()).ok()
}

#[derive(Clone, Copy)]
struct Member {
    /// Ids are used again.
    started: u64,
    ticks: u64,
}

pub(in crate::guest) struct ProcessTree {
    leader: u32,
    members: HashMap<u32, Member>,
    /// Of all members so far, those that have ended included.
    ticks: u64,
}

impl ProcessTree {
    pub const CAN_CONFINE: bool = false;

    pub fn new(process_group: &ProcessGroup) -> Self {
        Self { leader: process_group.id(), members: HashMap::new(), ticks: 0 }
    }

    /// The members that are still there.
    fn present(&self) -> Vec<(u32, RUsageInfoV2)> {
        let present = |(&id, member): (&u32, &Member)| {
            usage_of(id).filter(|it| it.ri_proc_start_abstime == member.started).map(|it| (id, it))
        };
        self.members.iter().filter_map(present).collect()
    }

    pub fn survey(&mut self) -> Option<Usage> {
        let present: HashMap<_, _> = self.present().into_iter().collect();
        self.members.retain(|id, _| present.contains_key(id));
        let group = ProcFilter::ByProgramGroup { pgrpid: self.leader };
        let mut unvisited = pids_by_type(group).unwrap_or_default();
        unvisited.extend(present.keys());
        let mut resident = HashMap::new();
        while let Some(id) = unvisited.pop() {
            if id != 0
                && !resident.contains_key(&id)
                && let Some(usage) = usage_of(id)
            {
                resident.insert(id, usage.ri_resident_size);
                self.members
                    .entry(id)
                    .or_insert(Member { started: usage.ri_proc_start_abstime, ticks: 0 });
                unvisited.extend(
                    pids_by_type(ProcFilter::ByParentProcess { ppid: id }).unwrap_or_default(),
                );
            }
        }
        let (cpu, threads) = (self.times().running, resident.len() as u64);
        Some(Usage { cpu, resident_bytes: resident.values().sum(), threads })
    }

    /// Time in which it waited for a core is not told apart.
    pub fn times(&mut self) -> SchedulerTimes {
        for (id, usage) in self.present() {
            let ticks = usage.ri_user_time + usage.ri_system_time;
            let before =
                self.members.insert(id, Member { started: usage.ri_proc_start_abstime, ticks });
            self.ticks += ticks.saturating_sub(before.map_or(0, |member| member.ticks));
        }
        SchedulerTimes { running: duration(self.ticks), waiting: Duration::ZERO }
    }

    pub fn is_runnable(&self) -> bool {
        false
    }

    fn signal(&self, signal: Signal) {
        for process in self.present().iter().filter_map(|(id, _)| Pid::from_raw(id.cast_signed())) {
            kill_process(process, signal).ok();
        }
    }

    pub fn set_suspended(&mut self, is_suspended: bool) {
        self.signal(if is_suspended { Signal::STOP } else { Signal::CONT });
    }

    /// macOS keeps no thread on a core.
    pub fn confine(&self, _: CoreShare) {}
}

impl Drop for ProcessTree {
    /// Ends those that the end of the process group has missed.
    fn drop(&mut self) {
        self.signal(Signal::KILL);
    }
}

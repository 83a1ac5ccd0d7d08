//! A guest's processes and threads on Linux, wherever they have gone: measuring them, stopping them,
//! and keeping them on some cores.

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::time::Duration;

use procfs::process::Process;
use rustix::process::{Pid, Signal, getpid, kill_process};
use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};

use super::linux::EnvironmentTag;
use super::{ProcessGroup, Usage};
use crate::conditions::CoreShare;
use crate::timing::SchedulerTimes;

struct Thread {
    /// Its folder in `/proc`.
    folder: String,
    /// Opening it costs more than a quick move, but a guest's threads must not use up our files.
    schedstat: Option<File>,
    times: SchedulerTimes,
}

/// A guest with more threads than this has no counters kept open.
const MAX_OPEN_FILES: usize = 3;

pub(in crate::guest) struct ProcessTree {
    leader: i32,
    mark: EnvironmentTag,
    /// By id, each with the time of its start, since ids are used again.
    processes: HashMap<i32, u64>,
    /// Our own children that are not this guest's.
    strangers: HashSet<i32>,
    threads: HashMap<i32, Thread>,
    /// Of all threads so far, those that have ended included.
    times: SchedulerTimes,
}

impl ProcessTree {
    pub const CAN_CONFINE: bool = true;

    pub fn new(process_group: &ProcessGroup) -> Self {
        Self {
            leader: process_group.id().cast_signed(),
            mark: process_group.mark.clone(),
            processes: HashMap::new(),
            strangers: HashSet::new(),
            threads: HashMap::new(),
            times: SchedulerTimes::default(),
        }
    }

    /// Those that have lost their parent, and so have become children of our main thread.
    fn orphans(&mut self) -> Vec<i32> {
        let main_thread = Process::myself().and_then(|own| own.task_main_thread());
        let children = main_thread.and_then(|thread| thread.children()).unwrap_or_default();
        let (orphans, strangers): (Vec<_>, Vec<_>) =
            children.into_iter().map(u32::cast_signed).partition(|id| {
                !self.strangers.contains(id)
                    && !self.processes.contains_key(id)
                    && Process::new(*id).is_ok_and(|process| self.mark.is_on(&process))
            });
        self.strangers = strangers.into_iter().collect();
        orphans
    }

    /// Finds all processes and threads anew. Their use includes those that they have waited for.
    pub fn survey(&mut self) -> Option<Usage> {
        let mut unvisited = self.orphans();
        let known = std::mem::take(&mut self.processes);
        unvisited.extend(known.keys());
        unvisited.push(self.leader);
        let mut former_threads = std::mem::take(&mut self.threads);
        let mut ticks = 0;
        let mut pages = 0;
        while let Some(id) = unvisited.pop() {
            if self.processes.contains_key(&id) {
                continue;
            }
            let Ok(process) = Process::new(id) else { continue };
            let Ok(stat) = process.stat() else { continue };
            if known.get(&id).is_some_and(|&start| start != stat.starttime) {
                continue;
            }
            self.processes.insert(id, stat.starttime);
            ticks += stat.utime + stat.stime + (stat.cutime + stat.cstime).cast_unsigned();
            pages += stat.rss;
            for task in process.tasks().into_iter().flatten().flatten() {
                let thread = former_threads.remove(&task.tid).unwrap_or_else(|| Thread {
                    folder: format!("/proc/{id}/task/{}", task.tid),
                    schedstat: None,
                    times: SchedulerTimes::default(),
                });
                self.threads.insert(task.tid, thread);
                unvisited.extend(task.children().into_iter().flatten().map(u32::cast_signed));
            }
        }
        Some(Usage {
            cpu: Duration::from_secs(ticks) / procfs::ticks_per_second() as u32,
            resident_bytes: pages * procfs::page_size(),
            threads: self.threads.len() as u64,
        })
    }

    /// Reads the counters of the threads that the last survey found.
    pub fn times(&mut self) -> SchedulerTimes {
        let is_few = self.threads.len() <= MAX_OPEN_FILES;
        for thread in self.threads.values_mut() {
            let open = || File::open(format!("{}/schedstat", thread.folder)).ok();
            let file = thread.schedstat.take().or_else(open);
            let times = file.as_ref().and_then(SchedulerTimes::read);
            thread.schedstat = file.filter(|_| is_few && times.is_some());
            if let Some(times) = times {
                self.times = self.times + times.since(thread.times);
                thread.times = times;
            }
        }
        self.times
    }

    /// Whether one of those runs, or waits for a core.
    pub fn is_runnable(&self) -> bool {
        self.threads.values().any(|thread| {
            let stat =
                Process::new_with_root(thread.folder.clone().into()).and_then(|it| it.stat());
            stat.is_ok_and(|stat| stat.state == 'R')
        })
    }

    pub fn set_suspended(&mut self, is_suspended: bool) {
        let signal = if is_suspended { Signal::STOP } else { Signal::CONT };
        for process in self.processes.keys().filter_map(|&id| Pid::from_raw(id)) {
            kill_process(process, signal).ok();
        }
    }

    /// Keeps every thread on its job's cores. New threads inherit that.
    pub fn confine(&self, share: CoreShare) {
        let Ok(allowed) = sched_getaffinity(Some(getpid())) else { return };
        let all: Vec<_> = (0..CpuSet::MAX_CPU).filter(|&core| allowed.is_set(core)).collect();
        let mut cores = CpuSet::new();
        share.choose(&all).for_each(|core| cores.set(core));
        for thread in self.threads.keys().filter_map(|&id| Pid::from_raw(id)) {
            sched_setaffinity(Some(thread), &cores).ok();
        }
    }
}

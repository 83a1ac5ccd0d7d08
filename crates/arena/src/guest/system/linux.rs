//! What `/proc` tells about a guest's processes.

use std::ffi::OsStr;
use std::fmt;
use std::process::Command;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use procfs::process::{Process, all_processes};
use rustix::process::{
    Pid, Signal, WaitOptions, getpid, kill_process, set_child_subreaper, waitpid,
};

use super::Usage;

const MARK_VARIABLE: &str = "TETRARCH_GUEST";
/// A process may start another while it is being killed.
const MAX_SWEEPS: usize = 8;

/// The use of a process, of its descendants, and of those that they have waited for.
pub(in crate::guest) fn usage(process: u32) -> Option<Usage> {
    let (mut ticks, mut pages, mut thread_count) = (0, 0, 0);
    let mut unvisited = vec![Process::new(process.cast_signed()).ok()?];
    while let Some(process) = unvisited.pop() {
        let Ok(stat) = process.stat() else { continue };
        ticks += stat.utime + stat.stime + (stat.cutime + stat.cstime).cast_unsigned();
        pages += stat.rss;
        thread_count += stat.num_threads.cast_unsigned();
        let threads = process.tasks().into_iter().flatten().flatten();
        let children = threads.flat_map(|thread| thread.children().unwrap_or_default());
        unvisited.extend(children.filter_map(|child| Process::new(child.cast_signed()).ok()));
    }
    let cpu = Duration::from_secs(ticks) / procfs::ticks_per_second() as u32;
    Some(Usage { cpu, resident_bytes: pages * procfs::page_size(), threads: thread_count })
}

/// A value in the environment that one guest's descendants inherit and nobody else has. It finds
/// those that have left the guest's process group.
pub(super) struct Mark(String);

impl fmt::Display for Mark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{MARK_VARIABLE}={}", self.0)
    }
}

impl Mark {
    pub fn put_on(command: &mut Command) -> Self {
        static GUESTS: AtomicU64 = AtomicU64::new(0);
        // Orphans then become our children, so that we can wait until they are gone.
        set_child_subreaper(Some(getpid())).ok();
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_nanos();
        let mark =
            format!("{}-{}-{now}", std::process::id(), GUESTS.fetch_add(1, Ordering::Relaxed));
        command.env(MARK_VARIABLE, &mark);
        Self(mark)
    }

    pub fn end_bearers(&self) {
        let bears_it = |process: &Process| {
            let environment = process.environ().unwrap_or_default();
            environment.get(OsStr::new(MARK_VARIABLE)).is_some_and(|mark| *mark == *self.0)
        };
        for _ in 0..MAX_SWEEPS {
            let bearers = all_processes().into_iter().flatten().flatten().filter(bears_it);
            let bearers: Vec<_> =
                bearers.filter_map(|process| Pid::from_raw(process.pid)).collect();
            if bearers.is_empty() {
                return;
            }
            let killed = |&bearer: &Pid| kill_process(bearer, Signal::KILL).is_ok();
            for bearer in bearers.into_iter().filter(killed).collect::<Vec<_>>() {
                waitpid(Some(bearer), WaitOptions::empty()).ok();
            }
        }
    }
}

//! Finding the processes that have left a guest's process group.

use std::ffi::OsStr;
use std::fmt;
use std::process::Command;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{SystemTime, UNIX_EPOCH};

use procfs::process::{Process, all_processes};
use rustix::process::{
    Pid, Signal, WaitOptions, getpid, kill_process, set_child_subreaper, waitpid,
};

const MARK_VARIABLE: &str = "TETRARCH_GUEST";
/// A process may start another while it is being killed.
const MAX_SWEEPS: usize = 8;

/// A value in the environment that one guest's descendants inherit and nobody else has. It finds
/// those that have left the guest's process group.
#[derive(Clone)]
pub(super) struct EnvironmentTag(String);

impl fmt::Display for EnvironmentTag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{MARK_VARIABLE}={}", self.0)
    }
}

impl EnvironmentTag {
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

    pub fn is_on(&self, process: &Process) -> bool {
        let environment = process.environ().unwrap_or_default();
        environment.get(OsStr::new(MARK_VARIABLE)).is_some_and(|mark| *mark == *self.0)
    }

    pub fn kill_tagged(&self) {
        let is_tagged = |process: &Process| self.is_on(process);
        for _ in 0..MAX_SWEEPS {
            let tagged = all_processes().into_iter().flatten().flatten().filter(is_tagged);
            let tagged: Vec<_> = tagged.filter_map(|process| Pid::from_raw(process.pid)).collect();
            if tagged.is_empty() {
                return;
            }
            let killed = |&process_id: &Pid| kill_process(process_id, Signal::KILL).is_ok();
            for process_id in tagged.into_iter().filter(killed).collect::<Vec<_>>() {
                waitpid(Some(process_id), WaitOptions::empty()).ok();
            }
        }
    }
}

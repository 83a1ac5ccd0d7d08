//! What Linux's scheduler has counted for a thread. Other systems tell nothing.

use std::fs::File;
use std::io::{Read, Seek};
use std::ops::Add;
use std::time::Duration;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct SchedulerTimes {
    /// On a core.
    pub running: Duration,
    /// Ready to run, but with no core. A wait is counted only when it ends.
    pub waiting: Duration,
}

impl SchedulerTimes {
    /// Reads a `schedstat` file of `/proc`.
    pub fn read(mut file: &File) -> Option<Self> {
        let mut bytes = [0; 80];
        file.rewind().ok()?;
        let length = file.read(&mut bytes).ok()?;
        let mut fields = str::from_utf8(&bytes[..length]).ok()?.split(' ');
        let mut next = || fields.next()?.parse().ok().map(Duration::from_nanos);
        Some(Self { running: next()?, waiting: next()? })
    }

    /// How long the calling thread has waited for a core.
    pub fn own_waiting() -> Duration {
        thread_local! {
            static OWN: Option<File> = File::open("/proc/thread-self/schedstat").ok();
        }
        OWN.with(|file| Self::read(file.as_ref()?)).unwrap_or_default().waiting
    }

    pub fn since(self, earlier: Self) -> Self {
        Self {
            running: self.running.saturating_sub(earlier.running),
            waiting: self.waiting.saturating_sub(earlier.waiting),
        }
    }
}

impl Add for SchedulerTimes {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { running: self.running + other.running, waiting: self.waiting + other.waiting }
    }
}

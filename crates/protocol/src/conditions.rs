//! What players are allowed.

use std::time::Duration;

use tetrarch_core::{Limit, Resources};

/// The part of the machine that belongs to one of a run's jobs.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct CoreShare {
    /// The job's number, from 0.
    pub job: usize,
    /// How many it may keep busy.
    pub cores: usize,
}

impl CoreShare {
    /// The job's cores, out of `all` that we may use.
    #[cfg(any(target_os = "linux", windows))]
    pub(crate) fn choose(self, all: &[usize]) -> impl Iterator<Item = usize> {
        // Runs that share a machine should not all choose the same core.
        let first = std::process::id() as usize + self.job * self.cores;
        all.iter().copied().cycle().skip(first % all.len().max(1)).take(self.cores)
    }

    /// An equal share of this machine's cores, and at least one.
    pub fn of_job(job: usize, jobs: usize) -> Self {
        let all = std::thread::available_parallelism().map_or(1, usize::from);
        Self { job, cores: (all / jobs.max(1)).max(1) }
    }
}

/// The terms on which players take part.
#[derive(Debug, Clone, Copy)]
pub struct Conditions {
    /// For a player that is given no limit, and has no contest's clocks.
    pub default_limit: Limit,
    /// How far past its time a player may go.
    pub margin: Duration,
    /// How long a guest may take to start, and to get ready for each game.
    pub startup: Duration,
    /// How long a guest may take over a move whose limit is no time.
    pub timeout: Duration,
    /// The most memory that a guest's processes may hold, in MB.
    pub memory_megabytes: u64,
    /// Whether a guest is started afresh for each game.
    pub restart: bool,
    /// Whether a guest is suspended while it is not to move, even if it seems idle then.
    pub suspend: bool,
    /// Whether a guest has no clocks, its output is shown at once, and its debugger gets our input.
    pub is_debugged: bool,
    /// What a built-in player may use.
    pub resources: Resources,
    /// A guest's cores, where other players need the rest.
    pub share: Option<CoreShare>,
}

impl Default for Conditions {
    fn default() -> Self {
        Self {
            default_limit: Limit::Time(Duration::from_millis(100)),
            margin: Duration::from_millis(100),
            startup: Duration::from_secs(10),
            timeout: Duration::from_secs(20),
            memory_megabytes: 2048,
            restart: false,
            suspend: false,
            is_debugged: false,
            resources: Resources::default(),
            share: None,
        }
    }
}

//! How far a run has got, for those who watch its database. `progress.sql` describes the table.

use std::hash::{BuildHasher, RandomState};
use std::time::{Duration, Instant};

use rusqlite::{Connection, Row, params};
use serde::Serialize;
use tetrarch_core::Result;

use super::{Database, PATIENCE, transact};

/// Between two reports, while games are ending.
const INTERVAL: Duration = Duration::from_millis(500);
/// Between two reports that only show that the run is alive.
const HEARTBEAT: Duration = Duration::from_secs(5);
/// A run that has been silent for this many seconds was killed.
const MAX_SILENCE: i64 = 30;
/// How long the last report waits for readers. The others are skipped, since more will follow.
const LAST_PATIENCE: Duration = Duration::from_secs(2);

/// Whether a run is still going.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum RunState {
    /// It is playing.
    Running,
    /// It was interrupted, or it failed.
    Stopped,
    /// It has played all that it needed.
    Finished,
}

impl RunState {
    const fn name(self) -> &'static str {
        match self {
            Self::Running => "running",
            Self::Stopped => "stopped",
            Self::Finished => "finished",
        }
    }
}

/// How far a match or a tournament has got.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[non_exhaustive]
pub struct Progress {
    /// Its games that have results.
    pub done: i64,
    /// All its games, unless there is no limit.
    pub planned: Option<i64>,
    /// Whether a test or a time limit may end it sooner.
    pub is_at_most: bool,
    /// Whether it is still going.
    pub state: RunState,
}

impl Progress {
    /// That of two runs at once.
    fn plus(self, other: Self) -> Self {
        Self {
            done: self.done.saturating_add(other.done),
            planned: self.planned.zip(other.planned).and_then(|(one, more)| one.checked_add(more)),
            is_at_most: self.is_at_most || other.is_at_most,
            state: self.state,
        }
    }
}

/// Writes one run's progress. A report that fails is left out, since no game depends on it.
#[derive(Debug)]
pub struct ProgressWriter {
    run: i64,
    progress: Progress,
    started: Instant,
    last_report: Option<Instant>,
}

impl ProgressWriter {
    /// For a run of `planned` games, or of at most so many.
    pub fn new(planned: u64, is_at_most: bool) -> Self {
        let planned = planned.try_into().ok();
        Self {
            run: RandomState::new().hash_one(std::process::id()).cast_signed(),
            progress: Progress { done: 0, planned, is_at_most, state: RunState::Running },
            started: Instant::now(),
            last_report: None,
        }
    }

    /// Reports that `done` games have results, if a report is due.
    pub fn update(&mut self, database: &Database, done: u64) {
        let done = done.cast_signed();
        let interval = if done == self.progress.done { HEARTBEAT } else { INTERVAL };
        // A database that is about to be refused as damaged must be left as it is.
        let has_begun = done > 0 || self.started.elapsed() >= HEARTBEAT;
        if has_begun && self.last_report.is_none_or(|last| last.elapsed() >= interval) {
            let progress = Progress { done, ..self.progress };
            if self.write(&database.connection, progress, Duration::ZERO).is_ok() {
                self.progress = progress;
                self.last_report = Some(Instant::now());
            }
        }
    }

    /// Reports the end of the run.
    pub fn finish(&self, database: &Database, done: u64, is_finished: bool) {
        if self.last_report.is_none() && done == 0 {
            return;
        }
        let state = if is_finished { RunState::Finished } else { RunState::Stopped };
        let progress = Progress { done: done.cast_signed(), state, ..self.progress };
        self.write(&database.connection, progress, LAST_PATIENCE).ok();
    }

    fn write(
        &self,
        connection: &Connection,
        Progress { done, planned, is_at_most, state }: Progress,
        patience: Duration,
    ) -> rusqlite::Result<()> {
        connection.busy_timeout(patience)?;
        let written = transact(connection, |change| {
            change.execute_batch(include_str!("progress.sql"))?;
            let forget =
                "DELETE FROM progress WHERE state != 'running' OR updated < unixepoch() - ?";
            change.execute(forget, [MAX_SILENCE])?;
            let insert = "INSERT OR REPLACE INTO progress (run, done, planned, is_at_most, state)
                VALUES (?, ?, ?, ?, ?)";
            change.execute(insert, params![self.run, done, planned, is_at_most, state.name()])
        });
        connection.busy_timeout(PATIENCE)?;
        written.map(drop)
    }
}

fn progress_in(row: &Row) -> rusqlite::Result<Progress> {
    let name = row.get_ref("state")?.as_str()?;
    let state = if name == RunState::Finished.name() {
        RunState::Finished
    } else if name == RunState::Running.name() && row.get("is_recent")? {
        RunState::Running
    } else {
        RunState::Stopped
    };
    Ok(Progress {
        done: row.get("done")?,
        planned: row.get("planned")?,
        is_at_most: row.get("is_at_most")?,
        state,
    })
}

impl Database {
    /// That of all the runs that are writing it, or else of the last, if it has left any.
    pub fn progress(&self) -> Result<Option<Progress>> {
        self.attempt(|connection| {
            if !connection.table_exists(None, "progress")? {
                return Ok(None);
            }
            let mut select = connection.prepare(
                "SELECT *, updated >= unixepoch() - ? AS is_recent FROM progress ORDER BY rowid",
            )?;
            let runs: Vec<_> =
                select.query_map([MAX_SILENCE], progress_in)?.collect::<Result<_, _>>()?;
            let running = runs.iter().copied().filter(|run| run.state == RunState::Running);
            Ok(running.reduce(Progress::plus).or(runs.last().copied()))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn runs_at_once_add_up_and_a_silent_one_has_stopped() {
        let folder = tempfile::tempdir().unwrap();
        let database = Database::open_or_create(&folder.path().join("a.db"), "othello").unwrap();
        let shown = || database.progress().unwrap().map(|it| (it.done, it.planned, it.state));
        assert_eq!(shown(), None);

        let mut short = ProgressWriter::new(10, false);
        let mut long = ProgressWriter::new(200, false);
        short.update(&database, 4);
        long.update(&database, 30);
        assert_eq!(shown(), Some((34, Some(210), RunState::Running)));
        short.finish(&database, 10, true);
        assert_eq!(shown(), Some((30, Some(200), RunState::Running)));

        let mut endless = ProgressWriter::new(u64::MAX, true);
        long.finish(&database, 31, false);
        assert_eq!(shown(), Some((31, Some(200), RunState::Stopped)));
        endless.update(&database, 2);
        database.connection.execute("UPDATE progress SET updated = updated - 3600", []).unwrap();
        assert_eq!(shown(), Some((2, None, RunState::Stopped)));
    }
}

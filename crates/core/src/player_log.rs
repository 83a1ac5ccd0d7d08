//! What a player in another process leaves from a game: what it printed, and how long it took.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::{Notes, Seat};

/// How near a guest has come to its limits, in one game or at worst in several.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Timings {
    /// From the start of its process until it was ready.
    pub startup: Duration,
    /// Its longest briefing, in a game that has those.
    pub setup: Duration,
    /// The most that a move was charged.
    pub slowest_move: Duration,
    /// The slow moves that its contest's clocks have counted against it.
    pub warnings: u64,
}

impl Timings {
    /// Counts another game too.
    pub fn include(&mut self, other: Self) {
        self.startup = self.startup.max(other.startup);
        self.setup = self.setup.max(other.setup);
        self.slowest_move = self.slowest_move.max(other.slowest_move);
        self.warnings += other.warnings;
    }
}

/// Where a piece of a log ends. It begins at the mark before.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct LogMark {
    /// The move on which it was printed, from 0, or `None` before the first. An agent counts its
    /// own actions, and a record all the game's moves.
    pub on_move: Option<usize>,
    /// In bytes of the stray output, and of the standard error.
    pub ends: [usize; 2],
}

/// The turn on which a player forfeited. It would have been the move after the record's last.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct FailedMove {
    /// Who was to act.
    pub seat: Seat,
    /// What it had noted or drawn by then.
    pub notes: Option<Notes>,
}

/// What a player in another process leaves from a game.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct PlayerLog {
    /// The CPU time of its processes, where the system tells.
    pub cpu: Option<Duration>,
    /// Its standard error. Where that was cut, it says so.
    pub errors: String,
    /// What else it printed that was no part of its protocol.
    pub stdout: String,
    /// Which move each piece of those belongs to. What follows the last came after the game.
    pub marks: Vec<LogMark>,
    /// How long it took.
    pub timings: Option<Timings>,
    /// If it forfeited on its turn.
    pub failed_move: Option<FailedMove>,
    /// Whether its process was ended by a signal that may have come from outside.
    pub was_killed: bool,
    /// Whether an alarm interrupted it before it had had its time, because the machine was busy.
    pub was_hurried: bool,
}

impl PlayerLog {
    /// What it printed on that move, or with `None` before its first, if anything.
    pub fn printed_on(&self, on_move: Option<usize>) -> Option<String> {
        let place = self.marks.binary_search_by_key(&on_move, |mark| mark.on_move).ok()?;
        let starts = place.checked_sub(1).map_or([0; 2], |before| self.marks[before].ends);
        let ends = self.marks[place].ends;
        Some([self.stdout.get(starts[0]..ends[0])?, self.errors.get(starts[1]..ends[1])?].concat())
    }

    /// The stray output and the standard error that belong to no move.
    pub fn after_last_move(&self) -> (&str, &str) {
        let [stdout, errors] = self.marks.last().map_or([0; 2], |mark| mark.ends);
        (
            self.stdout.get(stdout..).unwrap_or_default(),
            self.errors.get(errors..).unwrap_or_default(),
        )
    }

    /// As much of the end of its standard error as a fault keeps.
    pub fn last_errors(&self) -> &str {
        const KEPT_CHARS: usize = 16 << 10;
        let start = self.errors.char_indices().rev().take(KEPT_CHARS).last();
        &self.errors[start.map_or(0, |(at, _)| at)..]
    }
}

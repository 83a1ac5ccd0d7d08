//! How a bot that was written for a game's own contest is run here, unmodified.

use std::path::PathBuf;
use std::time::Duration;

/// A program that runs a contest's bot, and speaks the JSON protocol for it.
#[derive(Debug, Clone, Default)]
pub struct Hosting {
    /// The program and its arguments.
    pub words: Vec<String>,
    /// The folder to run it in.
    pub folder: Option<PathBuf>,
    /// Variables to set for it.
    pub environment: Vec<(&'static str, &'static str)>,
    /// A line that it reads before the protocol begins.
    pub preamble: String,
    /// Its scripts, and the folders in which it can find further files.
    pub sources: Vec<PathBuf>,
    /// `None` if the user has switched them off.
    pub clocks: Option<ContestClocks>,
    /// The games that it plays with each side before any game counts.
    pub training_games: u64,
}

/// A contest's limits on wall time, for each seat.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ContestClocks {
    /// For a briefing.
    pub briefing: Duration,
    /// A move that takes longer earns a warning.
    pub each_move: Duration,
    /// The warning with this number forfeits.
    pub warnings: u8,
    /// The host interrupts a move after this long, or after as many times a longer move's time.
    pub alarm: Duration,
    /// For a whole game.
    pub total: Duration,
}

/// How the bots of a game's contest are recognised. The default is for a game with none.
#[derive(Debug, Clone, Copy, Default)]
pub struct ContestBots {
    /// The names that the contest gives a bot's file, the usual one first.
    pub files: &'static [&'static str],
    /// The functions of which such a file defines one.
    pub hooks: &'static [&'static str],
    /// The extension of scripts that the host loads with all the others in their folder.
    pub shared_scope: Option<&'static str>,
    /// The file that lists those scripts, if a folder has it.
    pub index: Option<&'static str>,
}

//! What is known of a game without playing it.

use std::time::Duration;

use tetrarch_core::{BySide, ContestTemplate, MapCommand, Seat};
use tetrarch_records::Format;

/// A game's names, options and players, as plain data.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct GameProfile {
    /// Its name on the command line.
    pub name: &'static str,
    /// Its name in prose.
    pub title: &'static str,
    /// What each side is called.
    pub sides: BySide<&'static str>,
    /// The letter for each side's pieces.
    pub letters: BySide<char>,
    /// Its rules, in a few sentences.
    pub guide: &'static [&'static str],
    /// The names of its sets of rules, the default first.
    pub rules: &'static [&'static str],
    /// The names of its variants, if it has any.
    pub variants: Vec<&'static str>,
    /// The moves after which a game ends by default, if users can choose that.
    pub move_limit: Option<u32>,
    /// The built-in players that a person can meet.
    pub players: Vec<&'static str>,
    /// The one that a person meets by default.
    pub opponent: &'static str,
    /// The highest `level` of `best`, or 0 if it has no levels.
    pub levels: u8,
    /// A team sees only part of the game, and a person steers only one of its seats.
    pub has_teams: bool,
    /// Whether the text of a position is the whole game, so that play can start from it.
    pub has_positions: bool,
    /// Whether a result has a margin, and not only a winner.
    pub has_margins: bool,
    /// Whether it has a benchmark.
    pub has_benchmark: bool,
    /// The time for which a replay shows each turn.
    pub pace: Duration,
    /// The formats of its records. With none, its games are kept as traces.
    pub formats: &'static [Format],
    /// Its maps, if it is played on any.
    pub maps: Option<MapProfile>,
    /// What `new-bot` writes for its contest, if it has one.
    pub contest: Option<ContestTemplate>,
}

/// The maps of a game, and how they are shown.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct MapProfile {
    /// The built-in ones.
    pub names: &'static [&'static str],
    /// What names a map, as words for help.
    pub help: &'static str,
    /// How their files end, if they have an extension of their own.
    pub extension: Option<&'static str>,
    /// The options that may follow the name of the rules, as words for help.
    pub rule_options: Option<&'static str>,
    /// The command that draws them, if there is one.
    pub command: Option<MapCommand>,
    /// The actions for the keys up, down, right, left and space, and then any others.
    pub steering: &'static [&'static str],
    /// How to read a picture.
    pub legend: &'static str,
}

impl GameProfile {
    /// What messages call a seat.
    pub fn seat_name(&self, seat: Seat) -> String {
        if self.has_teams { format!("agent {}", seat.0) } else { self.sides[seat.side()].into() }
    }

    /// Whether its games are kept as traces, which are JSON Lines.
    pub fn has_traces(&self) -> bool {
        self.formats.is_empty()
    }
}

//! The choices in which referees and courses differ, and their name, such as `berkeley,sight=3`.

use std::fmt;

use tetrarch_core::{Error, Options, Result, Side, quoted};

use crate::maze::{CellId, Maze};

pub(crate) const RULE_OPTIONS: &str = "sight=N, sight=full, kill=N, drop=off and scared=N";
pub(crate) const STANDARD_SIGHT: u16 = 5;
pub(crate) const STANDARD_SCARED_MOVES: u8 = 40;
const FULL_SIGHT: u16 = u16::MAX;
const MAX_SIGHT: u16 = 1000;
const MAX_SCARED_MOVES: u8 = 250;
const MAX_KILL_POINTS: u8 = 100;
/// The dots that a winning team may leave.
const SPARED_DOTS: u16 = 2;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct CaptureRules {
    /// Whether it has the three quirks of the original referee.
    pub is_berkeley: bool,
    /// The Manhattan distance within which an opponent is seen.
    pub sight: u16,
    /// What a team is given for eating an opponent.
    pub kill_points: u8,
    /// Without this, a Pac-Man that is eaten takes its load back to its start.
    pub drops_dots: bool,
    /// The moves of each opponent that a capsule covers.
    pub scared_moves: u8,
}

impl Default for CaptureRules {
    fn default() -> Self {
        Self::MAINTAINED
    }
}

impl CaptureRules {
    pub const MAINTAINED: Self = Self {
        is_berkeley: false,
        sight: STANDARD_SIGHT,
        kill_points: 0,
        drops_dots: true,
        scared_moves: STANDARD_SCARED_MOVES,
    };
    pub const BERKELEY: Self = Self { is_berkeley: true, ..Self::MAINTAINED };

    /// Reads a referee's name, options, or both.
    pub fn named(name: &str) -> Result<Self> {
        let (referee, options) = match name.split_once([',', ':']).unwrap_or((name, "")) {
            (first, _) if first.contains('=') => ("maintained", name),
            both => both,
        };
        let usual = match referee.trim().to_lowercase().as_str() {
            "maintained" => Self::MAINTAINED,
            "berkeley" => Self::BERKELEY,
            _ => {
                return Err(Error::input(format!(
                    "unknown rules {}; use maintained or berkeley, and any of {RULE_OPTIONS}",
                    quoted(name)
                )));
            }
        };
        let mut options: Options = options.parse()?;
        let rules = Self {
            sight: options.parsed("sight", parse_sight)?.unwrap_or(usual.sight),
            kill_points: options.number("kill", 0..=MAX_KILL_POINTS)?.unwrap_or(usual.kill_points),
            drops_dots: options.switch("drop")?.unwrap_or(usual.drops_dots),
            scared_moves: options
                .number("scared", 0..=MAX_SCARED_MOVES)?
                .unwrap_or(usual.scared_moves),
            ..usual
        };
        options.finish().map(|_| rules)
    }

    /// The dots that a team must return to end the game.
    #[inline(always)]
    pub fn threshold(self, maze: &Maze) -> u16 {
        ((maze.dot_count + u16::from(!self.is_berkeley)) / 2).saturating_sub(SPARED_DOTS)
    }

    /// The side that defends a capsule on that cell.
    #[inline(always)]
    pub fn capsule_owner(self, maze: &Maze, cell: CellId) -> Side {
        let is_disputed = self.is_berkeley && usize::from(maze.place(cell)[0]) == maze.width / 2;
        if is_disputed { Side::First } else { maze.owner(cell) }
    }
}

fn parse_sight(text: &str) -> Result<u16> {
    if text.eq_ignore_ascii_case("full") {
        return Ok(FULL_SIGHT);
    }
    text.parse().ok().filter(|&sight| sight <= MAX_SIGHT).ok_or_else(|| {
        Error::input(format!("expected full, or 0 to {MAX_SIGHT} cells, not {}", quoted(text)))
    })
}

/// One name for each set of rules, since stored games are found by it.
impl fmt::Display for CaptureRules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.is_berkeley { "berkeley" } else { "maintained" })?;
        match self.sight {
            STANDARD_SIGHT => {}
            FULL_SIGHT => f.write_str(",sight=full")?,
            sight => write!(f, ",sight={sight}")?,
        }
        if self.kill_points > 0 {
            write!(f, ",kill={}", self.kill_points)?;
        }
        if !self.drops_dots {
            f.write_str(",drop=off")?;
        }
        if self.scared_moves != STANDARD_SCARED_MOVES {
            write!(f, ",scared={}", self.scared_moves)?;
        }
        Ok(())
    }
}

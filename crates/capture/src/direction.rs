//! The five actions.

use std::fmt;
use std::str::FromStr;

use tetrarch_core::{Error, Result, quoted};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Direction {
    North,
    South,
    East,
    West,
    Stop,
}

impl Direction {
    /// In the order in which the contest lists legal actions.
    pub const ALL: [Self; 5] = [Self::North, Self::South, Self::East, Self::West, Self::Stop];

    pub const fn name(self) -> &'static str {
        match self {
            Self::North => "North",
            Self::South => "South",
            Self::East => "East",
            Self::West => "West",
            Self::Stop => "Stop",
        }
    }
}

impl fmt::Display for Direction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Direction {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let is_named = |direction: &Self| direction.name().eq_ignore_ascii_case(text.trim());
        Self::ALL.into_iter().find(is_named).ok_or_else(|| {
            Error::input(format!("{} is not North, South, East, West or Stop", quoted(text)))
        })
    }
}

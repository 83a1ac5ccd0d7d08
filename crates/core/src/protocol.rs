//! The languages in which programs play.

use std::fmt;
use std::str::FromStr;

use crate::{Error, Result, quoted};

/// A line protocol on standard input and output.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Protocol {
    /// The Universal Game Interface, for any game with alternating turns.
    Ugi,
    /// NBoard's, version 2, for Othello.
    NBoard,
    /// The Go Text Protocol, version 2, as Othello programs speak it.
    Gtp,
    /// Our own, for every game.
    Json,
}

impl Protocol {
    /// Every protocol.
    pub const ALL: &[Self] = &[Self::Ugi, Self::NBoard, Self::Gtp, Self::Json];

    /// Fails unless this is one of the protocols that `game` has.
    pub fn check(self, game: &str, offered: &[Self]) -> Result<()> {
        if offered.contains(&self) {
            return Ok(());
        }
        Err(Error::input(format!("{self} cannot express {game}; use {}", names(offered))))
    }
}

fn names(protocols: &[Protocol]) -> String {
    protocols.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ")
}

impl fmt::Display for Protocol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Ugi => "ugi",
            Self::NBoard => "nboard",
            Self::Gtp => "gtp",
            Self::Json => "json",
        })
    }
}

impl FromStr for Protocol {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let is_named = |protocol: &Self| protocol.to_string().eq_ignore_ascii_case(text.trim());
        Self::ALL.iter().copied().find(is_named).ok_or_else(|| {
            Error::input(format!("unknown protocol {}; use {}", quoted(text), names(Self::ALL)))
        })
    }
}

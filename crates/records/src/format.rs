//! The formats, and their names.

use std::fmt;

use tetrarch_core::{Error, Result, quoted};

use crate::Recorded;

/// A way to write games down.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// A line of moves for each game, after its position if that is not the usual start.
    Moves,
    /// An Othello position on each line.
    Obf,
    /// A position on each line, in the manner of chess.
    Fen,
    /// Tags, and numbered moves.
    Pgn,
    /// The Smart Game Format, as its standard spells the game.
    Sgf,
    /// The same with the ordinary names of squares, where the standard has letter pairs.
    SgfSquares,
    /// The Generic Game Format of the GGS server.
    Ggf,
    /// The binary base of the French Othello federation.
    Wthor,
}

impl Format {
    /// Its name, and then its extensions and other names.
    fn names(self) -> &'static [&'static str] {
        match self {
            Self::Moves => &["moves", "txt", "transcript"],
            Self::Obf => &["obf"],
            Self::Fen => &["fen"],
            Self::Pgn => &["pgn"],
            Self::Sgf => &["sgf"],
            Self::SgfSquares => &["sgf-squares"],
            Self::Ggf => &["ggf"],
            Self::Wthor => &["wthor", "wtb"],
        }
    }

    /// Its name.
    pub fn name(self) -> &'static str {
        self.names()[0]
    }

    /// The usual ending of its files' names.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Moves => "txt",
            Self::SgfSquares => "sgf",
            Self::Wthor => "wtb",
            _ => self.names()[0],
        }
    }

    /// The format of a game that has this name or extension.
    pub fn named<G: Recorded>(text: &str) -> Result<Self> {
        let is_named =
            |format: &Self| format.names().iter().any(|it| it.eq_ignore_ascii_case(text));
        G::FORMATS.iter().copied().find(is_named).ok_or_else(|| {
            let names: Vec<_> = G::FORMATS.iter().map(ToString::to_string).collect();
            let text = quoted(text);
            let names = names.join(", ");
            Error::input(format!("unknown format {text}; {} has {names}", G::TITLE))
        })
    }

    /// Whether the tags of the format of that name are its own.
    pub(crate) fn shares_tags_with(self, name: &str) -> bool {
        match self {
            Self::Sgf | Self::SgfSquares => {
                name == Self::Sgf.name() || name == Self::SgfSquares.name()
            }
            _ => name == self.name(),
        }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.names()[0])
    }
}

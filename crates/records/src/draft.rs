//! A game as its file has it, before the rules have seen it.

use std::borrow::Cow;

use tetrarch_core::{Details, Error, Side};

use crate::{FileResult, Format, Recorded, date};

/// A part of a game's moves. What is said of a move follows it.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Token {
    /// With who is said to have played it.
    Move(Cow<'static, str>, Option<Side>),
    Comment(String),
    /// A numeric annotation glyph.
    Mark(u8),
    /// The move's value for its player.
    Score(f64),
    /// Its value for the first side.
    Lead(f64),
    Seconds(f64),
    Property(Box<(String, String)>),
    /// Begins a line in place of the last move.
    Variation,
    /// Begins a line that goes on from the end of the game.
    Continuation,
    /// Ends either.
    End,
}

/// Nearly all moves are one of these, and so need no copy.
const SQUARES: &str = "a1b1c1d1e1f1g1h1a2b2c2d2e2f2g2h2a3b3c3d3e3f3g3h3a4b4c4d4e4f4g4h4\
    a5b5c5d5e5f5g5h5a6b6c6d6e6f6g6h6a7b7c7d7e7f7g7h7a8b8c8d8e8f8g8h8";

impl Token {
    #[inline]
    pub fn new_move(text: &str, side: Option<Side>) -> Self {
        match *text.as_bytes() {
            [file @ (b'a'..=b'h' | b'A'..=b'H'), row @ b'1'..=b'8'] => {
                let at = 2 * usize::from(8 * (row - b'1') + (file.to_ascii_lowercase() - b'a'));
                Self::Move(SQUARES[at..at + 2].into(), side)
            }
            _ => Self::Move(text.trim().to_owned().into(), side),
        }
    }
}

#[derive(Default)]
pub(crate) struct Draft {
    pub details: Details,
    /// The position before the moves, if the file gives one.
    pub start: Option<String>,
    pub rules: Option<String>,
    pub tokens: Vec<Token>,
    pub stated: Option<FileResult>,
    /// The two counts of the stated result, which may be only those of the last position.
    pub counts: Option<[u32; 2]>,
    /// Whether the side to move resigns after the last move.
    pub resigns: bool,
    /// Whether only a finished game shows that the file did not break off.
    pub must_be_finished: bool,
}

/// Why a game was not read.
pub(crate) enum ReadError {
    Damaged(Error),
    Unsupported(Error),
}

impl ReadError {
    pub fn variant(name: &str) -> Self {
        Self::Unsupported(Error::input(format!(
            "unsupported variant {}",
            tetrarch_core::quoted(name)
        )))
    }
}

impl From<Error> for ReadError {
    fn from(error: Error) -> Self {
        Self::Damaged(error)
    }
}

pub(crate) fn append(comment: &mut String, more: &str) {
    if !comment.is_empty() && !more.is_empty() {
        comment.push(' ');
    }
    comment.push_str(more);
}

/// A name on one line, or nothing for the marks that stand for an unknown one.
pub(crate) fn known(text: &str) -> String {
    let is_unknown = text.trim() == "-" || text.trim().chars().all(|mark| mark == '?');
    if is_unknown { String::new() } else { text.trim().replace(char::is_control, " ") }
}

/// The first value counts: Edax repeats the date as nonsense.
pub(crate) fn fill(field: &mut String, text: &str) {
    if field.is_empty() {
        *field = known(text);
    }
}

impl Draft {
    pub fn new(format: Format) -> Self {
        Self::of_format(format.name())
    }

    /// One of a format that is only read.
    pub fn of_format(name: &'static str) -> Self {
        Self { details: Details { format: Some(name), ..Details::default() }, ..Self::default() }
    }

    pub fn set_date(&mut self, key: &str, text: &str) {
        if self.details.date.is_empty() && date::has_time(text) {
            self.keep(key, text);
        }
        fill(&mut self.details.date, &date::standard(text));
    }

    /// Keeps a tag that only its own format knows.
    pub fn keep(&mut self, key: &str, value: &str) {
        if !known(value).is_empty() {
            self.details.tags.push((key.to_owned(), value.trim().to_owned()));
        }
    }

    pub fn leave_unread(&mut self, what: &'static str) {
        if !self.details.unread.contains(&what) {
            self.details.unread.push(what);
        }
    }

    /// Takes a result as PGN writes it.
    pub fn set_result<G: Recorded>(&mut self, text: &str) {
        self.stated = crate::results::read::<G>(text);
        self.counts = crate::results::counts(text);
    }

    /// Sets a rating, which is a tag of its format too.
    pub fn set_rating(&mut self, side: Side, key: &str, value: &str) {
        fill(&mut self.details.ratings[side], value);
        self.keep(key, value);
    }
}

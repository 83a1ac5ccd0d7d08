//! A game as its file has it, before the rules have seen it.

use tetrarch_core::{Details, Error, Side};

use crate::{FileResult, Format, date};

pub(crate) struct Written {
    pub text: String,
    /// Who is said to have played it.
    pub side: Option<Side>,
    pub comment: String,
    pub score: Option<f64>,
    pub seconds: Option<f64>,
}

impl Written {
    pub fn new(text: &str, side: Option<Side>) -> Self {
        Self {
            text: text.trim().to_owned(),
            side,
            comment: String::new(),
            score: None,
            seconds: None,
        }
    }
}

#[derive(Default)]
pub(crate) struct Draft {
    pub details: Details,
    /// The position before the moves, if the file gives one.
    pub start: Option<String>,
    pub rules: Option<String>,
    pub preamble: String,
    pub moves: Vec<Written>,
    pub stated: Option<FileResult>,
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
        Self {
            details: Details { format: Some(format.name()), ..Details::default() },
            ..Self::default()
        }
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

    /// Adds to what is said of the last move so far.
    pub fn add_comment(&mut self, text: &str) {
        append(
            self.moves.last_mut().map_or(&mut self.preamble, |step| &mut step.comment),
            text.trim(),
        );
    }
}

//! The one error type: a line for a person, and whose fault it is.

use std::fmt::Display;

/// What went wrong, in one line.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The user's arguments or files are at fault.
    #[error("{0}")]
    Input(String),
    /// Anything else, such as a full disk.
    #[error("{0}")]
    Failure(String),
}

/// A result with our [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// An error in the user's arguments or files.
    pub fn input(cause: impl Display) -> Self {
        Self::Input(cause.to_string())
    }

    /// Puts the place (a file, a line, an option) in front of the cause.
    #[must_use]
    pub fn at(self, place: impl Display) -> Self {
        match self {
            Self::Input(cause) => Self::Input(format!("{place}: {cause}")),
            Self::Failure(cause) => Self::Failure(format!("{place}: {cause}")),
        }
    }
}

/// A user's text made fit for a one-line message: quoted, escaped and cut short.
pub fn quoted(text: &str) -> String {
    const SHOWN: usize = 40;
    let shown: String = text.chars().take(SHOWN).collect();
    let ellipsis = if shown.len() < text.len() { "..." } else { "" };
    format!("'{}{ellipsis}'", shown.escape_debug())
}

/// The question `did you mean NAME?`, if one of the names is much like `text`.
pub fn suggestion(text: &str, names: &[impl AsRef<str>]) -> Option<String> {
    const LEAST_LIKENESS: f64 = 0.72;
    let text: String = text.to_lowercase().chars().take(100).collect();
    let likeness = |name: &str| strsim::jaro_winkler(&text, &name.to_lowercase());
    let scored = names.iter().map(|name| (likeness(name.as_ref()), name.as_ref()));
    let (likeness, name) = scored.rev().max_by(|left, right| left.0.total_cmp(&right.0))?;
    (likeness >= LEAST_LIKENESS).then(|| format!("did you mean {name}?"))
}

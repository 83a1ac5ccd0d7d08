//! Portable Game Notation.

mod reading;
mod writing;

pub(crate) use reading::read;
pub(crate) use writing::write;

use crate::EndReason;

/// A word by which each is known, and the whole value.
const TERMINATIONS: [(EndReason, &str, &str); 3] = [
    (EndReason::Resigned, "resign", "resignation"),
    (EndReason::Time, "time", "time forfeit"),
    (EndReason::Forfeit, "infraction", "rules infraction"),
];

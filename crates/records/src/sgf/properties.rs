//! The properties that reading and writing share.

use tetrarch_core::Side;

use crate::EndReason;

pub(super) const COLOURS: [&str; 2] = ["B", "W"];
pub(super) const REASONS: [(EndReason, &str); 3] =
    [(EndReason::Resigned, "Resign"), (EndReason::Time, "Time"), (EndReason::Forfeit, "Forfeit")];

pub(super) fn side_of(colour: &str) -> Option<Side> {
    Side::BOTH.into_iter().find(|side| COLOURS[side.index()].eq_ignore_ascii_case(colour.trim()))
}

/// A move's marks, in the order of their numeric annotation glyphs.
pub(super) const MARKS: [(&str, &str); 6] =
    [("TE", "1"), ("BM", "1"), ("TE", "2"), ("BM", "2"), ("IT", ""), ("DO", "")];
/// Our own property for any other glyph.
pub(super) const GLYPH: &str = "NAG";
/// Our own property for the seconds that a move took.
pub(super) const SECONDS: &str = "EMT";
/// Our own property for another format's tag, as `name:value`.
pub(super) const TAG: &str = "TAG";
/// In PGN, this goes before the name of a property.
pub(crate) const TAG_PREFIX: &str = "SGF_";

/// Whether a tag's name can be that of a property.
pub(crate) fn is_property(key: &str) -> bool {
    (1..=2).contains(&key.len())
        && key.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit())
        && key.as_bytes()[0].is_ascii_uppercase()
}

//! Parts that several JSON outputs share.

use serde::{Serialize, Serializer};
use tetrarch_core::{BySide, Certainty, Side};

/// A JSON object whose keys are data, in the order given.
#[derive(Debug, Clone, PartialEq)]
pub struct OrderedMap<T>(Vec<(String, T)>);

impl<T> OrderedMap<T> {
    /// A value under the name of each side, in lower case.
    pub fn by_side(sides: BySide<&str>, mut value: impl FnMut(Side) -> T) -> Self {
        Side::BOTH.into_iter().map(|side| (sides[side].to_lowercase(), value(side))).collect()
    }
}

impl<K: Into<String>, T> FromIterator<(K, T)> for OrderedMap<T> {
    fn from_iter<I: IntoIterator<Item = (K, T)>>(pairs: I) -> Self {
        Self(pairs.into_iter().map(|(key, value)| (key.into(), value)).collect())
    }
}

impl<T: Serialize> Serialize for OrderedMap<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(key, value)| (key, value)))
    }
}

/// The fields that say how sure a score is.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct CertaintyJson {
    /// Whether it is the result of perfect play.
    pub exact: bool,
    certainty: Option<&'static str>,
    confidence: Option<u8>,
}

impl From<Option<Certainty>> for CertaintyJson {
    /// With no score there is no certainty.
    fn from(certainty: Option<Certainty>) -> Self {
        Self {
            exact: certainty.is_some_and(Certainty::is_exact),
            certainty: certainty.map(Certainty::name),
            confidence: certainty.and_then(Certainty::confidence),
        }
    }
}

//! How far a score can be trusted.

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Notes, Score};

/// What stands behind a score, from the weakest ground to the strongest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Certainty {
    /// An evaluation's estimate, with or without a search.
    Heuristic,
    /// A search to the end of the game, which skipped the lines that seemed not to matter.
    Selective {
        /// The confidence level of each such cut (ProbCut), in percent.
        confidence: u8,
    },
    /// The winner is proved, but might win sooner or by more than the score says.
    Proved,
    /// The result of perfect play.
    Exact,
}

impl Certainty {
    /// The word in output.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Heuristic => "heuristic",
            Self::Selective { .. } => "selective",
            Self::Proved => "proved",
            Self::Exact => "exact",
        }
    }

    /// The confidence level of a selective search, in percent.
    pub const fn confidence(self) -> Option<u8> {
        match self {
            Self::Selective { confidence } => Some(confidence),
            _ => None,
        }
    }

    /// Whether the score is that of perfect play.
    pub fn is_exact(self) -> bool {
        self == Self::Exact
    }

    /// Whether the score's sign tells the result of perfect play.
    pub fn settles_outcome(self) -> bool {
        self >= Self::Proved
    }

    /// The certainty of a position's score, from that of its `best` move and those of the `others`.
    pub fn of_best(best: (Score, Self), others: impl IntoIterator<Item = (Score, Self)>) -> Self {
        let (score, certainty) = best;
        // A move that is proved to lose can only be worse than it seems.
        let rivals = others.into_iter().filter(|&(other_score, other)| {
            !(other.settles_outcome() && other_score < Score::ZERO)
        });
        let weakest = rivals.map(|(_, other)| other).fold(certainty, Self::min);
        if certainty.settles_outcome() && score > Score::ZERO {
            weakest.max(Self::Proved)
        } else {
            weakest
        }
    }

    /// The fields that go with a `score` in a player's notes.
    pub fn notes(self) -> Notes {
        let mut notes = Notes::new();
        notes.insert("exact".into(), self.is_exact().into());
        notes.insert("certainty".into(), self.name().into());
        if let Some(confidence) = self.confidence() {
            notes.insert("confidence".into(), confidence.into());
        }
        notes
    }

    /// What a player's notes claim for their `score`, if they have one. A score for which nothing
    /// is claimed is heuristic.
    pub fn from_notes(notes: &Notes) -> Option<Self> {
        notes.get("score").filter(|score| !score.is_null())?;
        let confidence = notes.get("confidence").and_then(Value::as_u64);
        Some(match (notes.get("certainty").and_then(Value::as_str), confidence) {
            (Some("exact"), _) => Self::Exact,
            (Some("proved"), _) => Self::Proved,
            (Some("selective"), Some(percent @ 0..=100)) => {
                Self::Selective { confidence: percent as u8 }
            }
            (None, _) if notes.get("exact") == Some(&Value::Bool(true)) => Self::Exact,
            _ => Self::Heuristic,
        })
    }
}

impl fmt::Display for Certainty {
    /// Such as `exact` or `selective 73%`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.confidence() {
            Some(confidence) => f.pad(&format!("{} {confidence}%", self.name())),
            None => f.pad(self.name()),
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::Certainty::{Exact, Heuristic, Proved, Selective};
    use super::*;

    const SELECTIVE: Certainty = Selective { confidence: 73 };

    #[test]
    fn notes_give_back_what_they_claim_and_no_more() {
        for certainty in [Heuristic, SELECTIVE, Proved, Exact] {
            let mut notes = certainty.notes();
            assert_eq!(Certainty::from_notes(&notes), None);
            notes.insert("score".into(), 2.into());
            assert_eq!(Certainty::from_notes(&notes), Some(certainty));
        }
        for (notes, certainty) in [
            (json!({ "score": 2 }), Heuristic),
            (json!({ "score": 2, "exact": true }), Exact),
            (json!({ "score": 2, "certainty": "selective", "confidence": 300 }), Heuristic),
        ] {
            assert_eq!(Certainty::from_notes(notes.as_object().unwrap()), Some(certainty));
        }
    }

    #[test]
    fn a_position_is_no_surer_than_the_moves_that_could_change_its_score() {
        for ((best, certainty), (other, others_certainty), expected) in [
            ((4, Exact), (2, Exact), Exact),
            ((4, Exact), (2, SELECTIVE), Proved),
            ((0, Exact), (-2, SELECTIVE), SELECTIVE),
            ((0, Exact), (-2, Proved), Exact),
            ((-2, Exact), (-9, Heuristic), Heuristic),
            ((6, Heuristic), (4, Exact), Heuristic),
        ] {
            let others = [(Score::from_units(other), others_certainty)];
            assert_eq!(Certainty::of_best((Score::from_units(best), certainty), others), expected);
        }
    }
}

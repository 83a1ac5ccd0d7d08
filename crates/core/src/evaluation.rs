//! A position's value without search, term by term.

/// One term of an [`Evaluation`].
#[derive(Debug, Clone, PartialEq)]
pub struct Feature {
    /// The name in output.
    pub name: &'static str,
    /// The raw value for the side to move.
    pub mover: f64,
    /// The raw value for the other side.
    pub opponent: f64,
    /// How much it counts. Zero for a value shown as information.
    pub weight: f64,
    /// What it adds to the score.
    pub share: f64,
}

impl Feature {
    /// A term that adds its weight for each unit by which the mover's value is the greater.
    pub fn new(name: &'static str, mover: f64, opponent: f64, weight: f64) -> Self {
        // Adding zero turns a negative zero into a plain one.
        Self { name, mover, opponent, weight, share: weight * (mover - opponent) + 0.0 }
    }
}

/// A position's value without any search.
#[derive(Debug, Clone, PartialEq)]
pub struct Evaluation {
    /// The terms behind it.
    pub features: Vec<Feature>,
}

impl Evaluation {
    /// The value for the side to move, in the player's own units.
    pub fn score(&self) -> f64 {
        self.features.iter().fold(0.0, |sum, feature| sum + feature.share)
    }
}

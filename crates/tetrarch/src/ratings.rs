//! The scales of `rate`, as `benchmarks/levels.py` measures them. Level 1 is 1000 by definition.

use tetrarch_cli::{Anchor, RatingScale};

const fn anchor(player: &'static str, rating: f64) -> Anchor {
    Anchor { player, rating }
}

pub(crate) const OTHELLO: RatingScale = RatingScale {
    levels: &[1000.0, 1250.0, 1500.0, 1750.0, 2000.0, 2250.0, 2500.0, 2750.0, 3000.0, 3250.0],
    others: &[anchor("random", 700.0)],
    nodes: 500_000,
};

pub(crate) const LINES_OF_ACTION: RatingScale = RatingScale {
    levels: &[1000.0, 1250.0, 1500.0, 1750.0, 2000.0, 2250.0, 2500.0, 2750.0, 3000.0, 3250.0],
    others: &[anchor("random", 100.0)],
    nodes: 200_000,
};

pub(crate) const CAPTURE: RatingScale = RatingScale {
    levels: &[1000.0, 1250.0, 1500.0, 1750.0, 2000.0, 2250.0, 2500.0, 2750.0, 3000.0, 3250.0],
    others: &[anchor("random", 700.0)],
    nodes: 30_000,
};

pub(crate) const FRUITBOTS: RatingScale = RatingScale {
    levels: &[1000.0, 1250.0, 1500.0, 1750.0, 2000.0, 2250.0, 2500.0, 2750.0, 3000.0, 3250.0],
    others: &[anchor("random", 100.0)],
    nodes: 30_000,
};

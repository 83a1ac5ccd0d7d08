//! The scales of `rate`, as `benchmarks/levels.py` measures them. Level 1 is 1000 by definition.

use tetrarch_cli::{Anchor, RatingScale};

const fn anchor(player: &'static str, rating: f64) -> Anchor {
    Anchor { player, rating }
}

pub(crate) const OTHELLO: RatingScale = RatingScale {
    levels: &[1000.0, 1336.0, 1730.0, 2144.0, 2453.0, 2769.0, 3036.0, 3259.0, 3598.0, 3933.0],
    others: &[
        anchor("random", 706.0),
        anchor("greedy", 776.0),
        anchor("net-flips", 838.0),
        anchor("mcts:nodes=1000", 1430.0),
        anchor("classic:depth=4", 2109.0),
    ],
    nodes: 200_000,
};

pub(crate) const LINES_OF_ACTION: RatingScale = RatingScale {
    levels: &[1000.0, 1378.0, 1679.0, 1975.0, 2347.0, 2782.0, 3187.0, 3526.0, 3915.0, 4298.0],
    others: &[
        anchor("random", -40.0),
        anchor("mcts:nodes=200", 509.0),
        anchor("classic:depth=4", 2081.0),
    ],
    nodes: 50_000,
};

pub(crate) const CAPTURE: RatingScale = RatingScale {
    levels: &[1000.0, 1264.0, 1511.0, 1792.0, 2059.0, 2295.0, 2561.0, 2824.0, 2995.0, 3239.0],
    others: &[anchor("random", 936.0), anchor("baseline", 1164.0), anchor("attacker", 2044.0)],
    nodes: 10_000,
};

pub(crate) const FRUITBOTS: RatingScale = RatingScale {
    levels: &[1000.0, 1211.0, 1382.0, 1531.0, 1771.0, 1944.0, 2000.0, 2044.0, 2078.0, 2113.0],
    others: &[
        anchor("mcts:nodes=1000", 1009.0),
        anchor("nearest", 1378.0),
        anchor("paranoid:depth=4", 1521.0),
    ],
    nodes: 10_000,
};

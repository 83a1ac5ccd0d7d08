//! Written by `examples/fit_probcut.rs`, from 200 games.

use super::{EndgameError, MidgameError};

/// Each row is for the count of empties beside it.
pub(super) const MIDGAME: &[(f32, MidgameError)] = &[
    (5.5, MidgameError { scale: 8.89, base: 8.0, slope: 0.1, odd: 0.83, even: -0.34 }),
    (9.5, MidgameError { scale: 7.79, base: 5.4, slope: 1.9, odd: 0.73, even: -0.07 }),
    (13.5, MidgameError { scale: 5.61, base: 1.8, slope: 1.6, odd: 0.45, even: -0.41 }),
    (17.5, MidgameError { scale: 4.62, base: 1.4, slope: 1.7, odd: 0.54, even: -0.29 }),
    (21.5, MidgameError { scale: 4.19, base: 1.5, slope: 2.4, odd: 0.45, even: -0.52 }),
    (25.5, MidgameError { scale: 3.75, base: 1.0, slope: 2.6, odd: 0.63, even: -0.37 }),
    (29.5, MidgameError { scale: 3.11, base: 1.1, slope: 1.9, odd: 0.44, even: -0.42 }),
    (33.5, MidgameError { scale: 2.78, base: 1.0, slope: 1.8, odd: 0.35, even: -0.40 }),
    (37.5, MidgameError { scale: 2.55, base: 1.0, slope: 1.5, odd: 0.32, even: -0.40 }),
    (41.5, MidgameError { scale: 2.43, base: 1.0, slope: 2.2, odd: 0.31, even: -0.32 }),
    (45.5, MidgameError { scale: 1.99, base: 0.7, slope: 1.5, odd: 0.25, even: -0.32 }),
    (49.5, MidgameError { scale: 1.84, base: 0.4, slope: 1.6, odd: 0.24, even: -0.34 }),
    (53.5, MidgameError { scale: 1.62, base: 0.3, slope: 1.1, odd: 0.20, even: -0.34 }),
];

/// Each row is for the count of empties beside it.
pub(super) const ENDGAME: &[(f32, EndgameError)] = &[
    (9.5, EndgameError { scale: 6.17, decay: 0.169, bias: 0.09 }),
    (13.5, EndgameError { scale: 5.60, decay: 0.081, bias: -0.25 }),
    (17.5, EndgameError { scale: 5.22, decay: 0.050, bias: -0.20 }),
    (21.5, EndgameError { scale: 4.87, decay: 0.048, bias: -0.29 }),
    (25.5, EndgameError { scale: 5.21, decay: 0.044, bias: -0.01 }),
    (29.5, EndgameError { scale: 5.22, decay: 0.028, bias: -0.19 }),
    (33.5, EndgameError { scale: 5.34, decay: 0.020, bias: 0.01 }),
];

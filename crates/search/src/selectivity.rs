//! What a [`Reducing`](crate::Style::Reducing) search leaves out.

use tetrarch_core::Score;

const DEPTHS: usize = 32;
const RANKS: usize = 32;
/// Reductions are summed in this many parts of a ply.
const PLY: i32 = 1024;

tetrarch_core::parameters! {
    /// How boldly to prune. Margins are in the evaluation's units, and a *gap* is how far a move's
    /// rating lies below the best one's. A technique's first number switches it off at 0.
    pub struct SelectivityParameters {
        /// Up to this depth, a static value far enough above beta ends the search of a node.
        static_depth = 8.0, 0.0..=31.0, whole(), off(0.0);
        /// The margin for that, one ply from the leaves.
        static_margin = 0.2, 0.0..=10.0;
        /// What each further ply adds to it.
        static_slope = 0.3, 0.0..=10.0;
        /// Up to this depth, a static value far enough below alpha does so too.
        razor_depth = 3.0, 0.0..=31.0, whole(), off(0.0);
        /// The margin for that, for each ply.
        razor_margin = 1.5, 0.0..=20.0;
        /// The moves that a node off the expected line tries, one ply from the leaves.
        late_moves = 4.2, 0.0..=128.0, off(0.0);
        /// How that grows with the square of the depth.
        late_slope = 0.25, 0.0..=10.0;
        /// Such a node also stops at a move with this gap, for each ply of depth.
        late_gap = 2.0, 0.0..=20.0, off(0.0);
        /// The reduction of a late move, times the logarithms of the depth and of its rank.
        reduction = 0.6, 0.0..=3.0, off(0.0);
        /// What every move after the first loses besides.
        reduction_base = -0.35, -2.0..=3.0, step(0.25);
        /// What each unit of gap adds.
        reduction_gap = 0.3, 0.0..=3.0, off(0.0);
        /// What is given back on the expected line.
        reduction_relief = 0.6, 0.0..=5.0, step(0.3), off(0.0);
        /// A position under a threat to win is searched at least this deep.
        threat_depth = 1.0, 0.0..=4.0, whole(), off(0.0);
        /// How much a perfect record of refutations adds to a move's rating.
        history_weight = 2.2, 0.0..=20.0, off(0.0);
    }
}

/// The parameters, worked out for every depth and rank.
#[derive(Debug, Clone)]
pub struct Selectivity {
    by_depth: [AtDepth; DEPTHS],
    gap: i32,
    relief: i32,
    pub(crate) threat_depth: u8,
    /// In hundredths of a rating.
    pub(crate) history_weight: i32,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct AtDepth {
    pub static_margin: Score,
    pub razor_margin: Score,
    max_moves: usize,
    /// In hundredths.
    max_gap: i32,
    reductions: [i16; RANKS],
}

impl Selectivity {
    /// Works them out.
    pub fn new(given: &SelectivityParameters) -> Self {
        let parts =
            |plies: f32| if given.reduction > 0.0 { (plies * PLY as f32) as i32 } else { 0 };
        let at_depth = |depth: usize| {
            let depth = depth.max(1) as f32;
            let margin = |deepest: f32, margin| {
                if depth <= deepest { Score::from_fraction(margin) } else { Score::INFINITY }
            };
            let unless_off = |switch: f32, value: f32, off| if switch > 0.0 { value } else { off };
            let max_moves = given.late_moves + given.late_slope * (depth * depth - 1.0);
            let growth = given.reduction * libm::logf(depth);
            AtDepth {
                static_margin: margin(
                    given.static_depth,
                    given.static_margin + given.static_slope * (depth - 1.0),
                ),
                razor_margin: margin(given.razor_depth, given.razor_margin * depth),
                max_moves: unless_off(given.late_moves, max_moves, f32::MAX) as usize,
                max_gap: unless_off(given.late_gap, 100.0 * given.late_gap * depth, f32::MAX)
                    as i32,
                reductions: std::array::from_fn(|rank| {
                    let plies = given.reduction_base + growth * libm::logf(rank as f32 + 1.0);
                    parts(plies.min(30.0)) as i16
                }),
            }
        };
        Self {
            by_depth: std::array::from_fn(at_depth),
            gap: parts(given.reduction_gap),
            relief: parts(given.reduction_relief),
            threat_depth: given.threat_depth as u8,
            history_weight: (given.history_weight * 100.0) as i32,
        }
    }

    #[inline(always)]
    pub(crate) fn at(&self, depth: u8) -> &AtDepth {
        &self.by_depth[usize::from(depth).min(DEPTHS - 1)]
    }

    /// Whether a move off the expected line is left out.
    #[inline(always)]
    pub(crate) fn skips(&self, depth: u8, rank: usize, gap: i32) -> bool {
        rank > 0 && (rank >= self.at(depth).max_moves || gap > self.at(depth).max_gap)
    }

    /// The plies that a move loses. `gap` is in hundredths.
    #[inline(always)]
    pub(crate) fn reduction<const PV: bool>(&self, depth: u8, rank: usize, gap: i32) -> u8 {
        let parts = i32::from(self.at(depth).reductions[rank.min(RANKS - 1)])
            + self.gap * gap / 100
            - if PV { self.relief } else { 0 };
        if rank == 0 { 0 } else { (parts / PLY).clamp(0, i32::from(depth) - 1) as u8 }
    }
}

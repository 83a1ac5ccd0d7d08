//! The pruning and reductions of an [`LmrTree`](crate::LmrTree), and their parameters.

use tetrarch_core::Score;

const DEPTHS: usize = 32;
const MOVE_COUNTS: usize = 32;
/// Reductions are summed in this many parts of a ply.
const PLY: i32 = 1024;

/// Margins are scaled in this many parts.
const WHOLE_MARGIN: i32 = 256;
const MAX_MARGIN_SCALE: f32 = 8.0;
/// In hundredths.
const MAX_DEFICIT: i32 = 200;

/// A static evaluation, and how far it can be trusted.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Estimate {
    /// For the side to move.
    pub score: Score,
    /// The logarithm of its expected error over the usual one, in [`STEPS`](Self::STEPS).
    pub uncertainty: i8,
}

impl Estimate {
    /// So much more uncertainty makes the expected error *e* times as large.
    pub const STEPS: i32 = 32;
}

tetrarch_core::parameters! {
    /// Margins are in the evaluation's units. A move's *gap* is how far its priority (policy logit
    /// and history score) lies below the best one's. A technique's first number switches it off at
    /// 0.
    pub struct SelectivityParameters {
        /// Reverse futility pruning: the greatest depth at which it applies.
        static_depth = 10.0, 0.0..=31.0, whole(), off(0.0);
        /// Reverse futility pruning: the margin at depth 1.
        static_margin = 0.18, 0.0..=10.0;
        /// Reverse futility pruning: what each further ply adds to the margin.
        static_slope = 0.16, 0.0..=10.0;
        /// Razoring: the greatest depth at which it applies.
        razor_depth = 8.0, 0.0..=31.0, whole(), off(0.0);
        /// Razoring: the margin for each ply of depth.
        razor_margin = 0.6, 0.0..=20.0;
        /// Scaled margins: the power of the evaluation's expected error that multiplies both.
        uncertainty = 0.7, 0.0..=2.0, off(0.0);
        /// Late move pruning: the moves that a non-PV node tries at depth 1.
        late_moves = 5.0, 0.0..=128.0, off(0.0);
        /// Late move pruning: how that count grows with the square of the depth.
        late_slope = 0.24, 0.0..=10.0;
        /// Policy pruning: the gap at which a non-PV node stops, for each ply of depth.
        late_gap = 2.0, 0.0..=20.0, off(0.0);
        /// Late move reductions: the factor of ln(depth) times ln(move number).
        reduction = 0.74, 0.0..=3.0, off(0.0);
        /// Late move reductions: the constant term.
        reduction_base = -0.35, -2.0..=3.0, step(0.25);
        /// Late move reductions: what each unit of gap adds.
        reduction_gap = 0.36, 0.0..=3.0, off(0.0);
        /// Late move reductions: how much less a PV node reduces.
        reduction_relief = 0.9, 0.0..=5.0, step(0.3), off(0.0);
        /// Late move reductions: what each unit adds by which the static evaluation is below beta.
        reduction_deficit = 0.7, 0.0..=3.0, off(0.0);
        /// Internal iterative reductions: the least depth at which a node that is not in the TT loses a ply.
        iir_depth = 4.0, 0.0..=31.0, whole(), off(0.0);
        /// Threat extension: the least depth of a node whose opponent threatens to win at once.
        threat_depth = 1.0, 0.0..=4.0, whole(), off(0.0);
        /// Forced-move extension: the most defences against such a threat that cost no depth.
        forced_moves = 2.0, 0.0..=8.0, whole(), off(0.0);
        /// History heuristic: what the greatest history score adds to a move's policy logit.
        history_weight = 2.0, 0.0..=20.0, off(0.0);
    }
}

/// The parameters, worked out for every depth and move count.
#[derive(Debug, Clone)]
pub struct Selectivity {
    by_depth: [DepthSelectivity; DEPTHS],
    /// By the bits of an [`Estimate::uncertainty`].
    margin_scales: [i32; 256],
    reduction_per_gap: i32,
    reduction_per_deficit: i32,
    pv_relief: i32,
    iir_depth: u8,
    pub(crate) threat_depth: u8,
    pub(crate) forced_moves: usize,
    /// In hundredths of a logit.
    pub(crate) history_weight: i32,
}

#[derive(Debug, Clone, Copy)]
struct DepthSelectivity {
    rfp_margin: Option<Score>,
    razor_margin: Option<Score>,
    max_moves: usize,
    /// In hundredths.
    max_gap: i32,
    reductions: [i16; MOVE_COUNTS],
}

impl Selectivity {
    /// Works them out.
    pub fn new(parameters: &SelectivityParameters) -> Self {
        let parts =
            |plies: f32| if parameters.reduction > 0.0 { (plies * PLY as f32) as i32 } else { 0 };
        let at_depth = |depth: usize| {
            let depth = depth.max(1) as f32;
            let margin =
                |deepest: f32, margin| (depth <= deepest).then(|| Score::from_fraction(margin));
            let unless_off = |switch: f32, value: f32, off| if switch > 0.0 { value } else { off };
            let max_moves = parameters.late_moves + parameters.late_slope * (depth * depth - 1.0);
            let growth = parameters.reduction * libm::logf(depth);
            DepthSelectivity {
                rfp_margin: margin(
                    parameters.static_depth,
                    parameters.static_margin + parameters.static_slope * (depth - 1.0),
                ),
                razor_margin: margin(parameters.razor_depth, parameters.razor_margin * depth),
                max_moves: unless_off(parameters.late_moves, max_moves, f32::MAX) as usize,
                max_gap: unless_off(
                    parameters.late_gap,
                    100.0 * parameters.late_gap * depth,
                    f32::MAX,
                ) as i32,
                reductions: std::array::from_fn(|move_count| {
                    let plies =
                        parameters.reduction_base + growth * libm::logf(move_count as f32 + 1.0);
                    parts(plies.min(30.0)) as i16
                }),
            }
        };
        Self {
            by_depth: std::array::from_fn(at_depth),
            margin_scales: std::array::from_fn(|bits| {
                let log_error = f32::from(bits as i8) / Estimate::STEPS as f32;
                let scale = libm::expf(parameters.uncertainty * log_error).min(MAX_MARGIN_SCALE);
                (scale * WHOLE_MARGIN as f32) as i32
            }),
            reduction_per_gap: parts(parameters.reduction_gap),
            reduction_per_deficit: parts(parameters.reduction_deficit),
            pv_relief: parts(parameters.reduction_relief),
            iir_depth: parameters.iir_depth as u8,
            forced_moves: parameters.forced_moves as usize,
            threat_depth: parameters.threat_depth as u8,
            history_weight: (parameters.history_weight * 100.0) as i32,
        }
    }

    #[inline(always)]
    fn at(&self, depth: u8) -> &DepthSelectivity {
        &self.by_depth[usize::from(depth).min(DEPTHS - 1)]
    }

    #[inline(always)]
    fn scaled(&self, margin: Score, estimate: Estimate) -> Score {
        let scale = self.margin_scales[usize::from(estimate.uncertainty as u8)];
        Score::from_hundredths(margin.hundredths() * scale / WHOLE_MARGIN)
    }

    /// Reverse futility pruning: a lower bound, if the static evaluation is far above beta.
    #[inline(always)]
    pub(crate) fn reverse_futility_pruning(
        &self,
        estimate: Estimate,
        depth: u8,
        beta: Score,
    ) -> Option<Score> {
        let bound = estimate.score - self.scaled(self.at(depth).rfp_margin?, estimate);
        if bound >= beta { Some(bound) } else { None }
    }

    /// Razoring: an upper bound, if the static evaluation is far below alpha.
    #[inline(always)]
    pub(crate) fn razoring(&self, estimate: Estimate, depth: u8, alpha: Score) -> Option<Score> {
        let bound = estimate.score + self.scaled(self.at(depth).razor_margin?, estimate);
        if bound <= alpha { Some(bound) } else { None }
    }

    /// How far the static evaluation lies below beta, in hundredths of a margin of one unit.
    #[inline(always)]
    pub(crate) fn deficit(&self, estimate: Estimate, beta: Score) -> i32 {
        let scale = self.margin_scales[usize::from(estimate.uncertainty as u8)].max(1);
        ((beta - estimate.score).hundredths() * WHOLE_MARGIN / scale).clamp(0, MAX_DEFICIT)
    }

    /// Internal iterative reductions: the plies that a node loses if the TT does not know it.
    #[inline(always)]
    pub(crate) fn internal_iterative_reduction(&self, depth: u8) -> u8 {
        u8::from(self.iir_depth > 0 && depth >= self.iir_depth.max(2))
    }

    /// Late move pruning: whether a non-PV node stops here, by its move count or the policy's gap.
    #[inline(always)]
    pub(crate) fn late_move_pruning(&self, depth: u8, move_count: usize, gap: i32) -> bool {
        move_count > 0 && (move_count >= self.at(depth).max_moves || gap > self.at(depth).max_gap)
    }

    /// Late move reductions: the plies that a move loses. `gap` and the node's
    /// [`deficit`](Self::deficit) are in hundredths.
    #[inline(always)]
    pub(crate) fn late_move_reduction<const PV: bool>(
        &self,
        depth: u8,
        move_count: usize,
        gap: i32,
        deficit: i32,
    ) -> u8 {
        let parts = i32::from(self.at(depth).reductions[move_count.min(MOVE_COUNTS - 1)])
            + (self.reduction_per_gap * gap + self.reduction_per_deficit * deficit) / 100
            - if PV { self.pv_relief } else { 0 };
        if move_count == 0 { 0 } else { (parts / PLY).clamp(0, i32::from(depth) - 1) as u8 }
    }
}

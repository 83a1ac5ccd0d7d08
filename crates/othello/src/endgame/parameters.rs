//! The solver's tuned numbers. They change its speed, never its exact answers.
//!
//! Most are fixed, since they trade nodes against time, which a match under a node limit cannot
//! see.

use tetrarch_search::SearchBudget;

use super::selectivity::SelectivityLevel;
use crate::kernel::OrderingWeights;
use crate::probcut::{PredictionError, endgame_error};
use crate::square::{C_SQUARES, CORNERS, X_SQUARES};

tetrarch_core::parameters! {
    /// Counts of empties, and costs that decide which move is tried first.
    pub(crate) struct EndgameParameters {
        /// From this many empties, results go in the shared TT, and the network orders moves.
        deep_empties = 11.0, 8.0..=16.0, whole(), fixed();
        /// The network orders no moves where the mover seems to lose by more than this many discs.
        hopeless_margin = 3.0, 0.0..=128.0, whole(), fixed();
        /// A move is evaluated if it would go first by seeming this much better than its position.
        hoped_gain = 4.0, -16.0..=128.0, whole(), fixed();
        /// From this many, enhanced transposition cutoffs are tried.
        lookahead_empties = 12.0, 8.0..=64.0, whole(), fixed();
        /// From this many, moves are ordered by shallow searches.
        search_empties = 18.0, 12.0..=64.0, whole(), fixed();
        /// The plies that those searches gain with each further empty square.
        search_slope = 0.4, 0.0..=1.0, fixed();
        /// From this many, selective passes use ProbCut.
        probcut_empties = 11.0, 8.0..=64.0, whole(), fixed();
        /// The plies that ProbCut's searches gain with each further empty square.
        probcut_slope = 0.5, 0.0..=1.0, fixed();
        /// From this many, a solve begins with the boldest selective pass.
        pass_empties = 19.0, 8.0..=64.0, whole();
        /// Each surer pass needs this many more.
        pass_spacing = 1.0, 0.0..=16.0, fixed();
        /// The midgame search hands over this far from the end.
        handover_empties = 12.0, 0.0..=30.0, whole();
        /// The same when the limit may not last for the exact pass.
        hurried_handover_empties = 2.0, 0.0..=30.0, whole();
        /// From this many, a node can become a split point.
        split_empties = 15.0, 10.0..=64.0, whole(), fixed();
        /// A stability cutoff is tried when the pivot exceeds twice the empties plus this.
        stability_offset = 6.0, -64.0..=64.0, whole(), fixed();
        /// The cost of each reply that a move allows.
        reply_cost = 32.0, 0.0..=60.0, whole(), fixed();
        /// The further cost of a reply in a corner.
        corner_reply_cost = 32.0, 0.0..=100.0, whole(), fixed();
        /// The cost of each empty square beside the mover's discs.
        frontier_cost = 4.0, 0.0..=20.0, whole(), fixed();
        /// The cost of playing beside another empty square.
        region_cost = 10.0, 0.0..=70.0, whole(), fixed();
        /// The cost of each reply where the network helps to order moves.
        deep_reply_cost = 32.0, 0.0..=60.0, whole(), fixed();
        /// The further cost there of a reply in a corner.
        deep_corner_cost = 8.0, 0.0..=60.0, whole(), fixed();
        /// The cost there of each empty square beside the mover's discs.
        deep_frontier_cost = 6.0, 0.0..=20.0, whole(), fixed();
        /// The cost of playing in a quadrant with an even number of empties.
        parity_cost = 12.0, 0.0..=80.0, whole(), fixed();
        /// The cost of playing on a C-square.
        c_square_cost = 16.0, 0.0..=100.0, whole(), fixed();
        /// The cost of playing on an X-square.
        x_square_cost = 20.0, 0.0..=100.0, whole(), fixed();
        /// The cost of playing on any other square but a corner.
        plain_square_cost = 16.0, 0.0..=100.0, whole(), fixed();
        /// Where the network orders moves, the cost of each disc that it thinks a move loses.
        disc_cost = 15.0, 0.0..=100.0, whole(), fixed();
    }
}

/// A search that predicts the final score.
#[derive(Clone, Copy)]
pub(super) struct ProbCutModel {
    pub depth: u8,
    pub error: PredictionError,
}

/// The parameters in the form that the solver reads at every node.
pub(crate) struct EndgameConfig {
    pub deep_empties: u32,
    pub hopeless_margin: i32,
    pub hoped_gain: i32,
    pub lookahead_empties: u32,
    pub probcut_empties: u32,
    pub split_empties: u32,
    pub stability_offset: i32,
    pub ordering: OrderingWeights,
    pub deep_ordering: OrderingWeights,
    /// By empties: the depth of the search that orders moves.
    pub ordering_depths: [u8; 65],
    pub disc_cost: i32,
    /// By empties.
    pub(super) probcuts: [ProbCutModel; 65],
    parameters: EndgameParameters,
}

/// Whether the budget may well be too small for an exact solve.
fn is_hurried(empties: u32, budget: &SearchBudget) -> bool {
    budget.capacity() < 2u64.saturating_pow(empties + 3)
}

impl EndgameConfig {
    /// The depth of the midgame search that gives the solver its first guess, and the player a
    /// move to fall back on.
    pub fn handover_depth(&self, empties: u32, budget: &SearchBudget) -> u8 {
        let EndgameParameters { handover_empties, hurried_handover_empties, .. } = self.parameters;
        let left =
            if is_hurried(empties, budget) { hurried_handover_empties } else { handover_empties };
        empties.saturating_sub(left as u32) as u8
    }

    /// Whether a pass saves the later ones more than it costs, or may be the last to finish.
    pub(super) fn runs_pass(
        &self,
        pass: SelectivityLevel,
        empties: u32,
        budget: &SearchBudget,
    ) -> bool {
        let least = self.parameters.pass_empties + self.parameters.pass_spacing * f32::from(pass.0);
        pass == SelectivityLevel::EXACT || empties as f32 >= least || is_hurried(empties, budget)
    }

    pub fn new(parameters: &EndgameParameters) -> Self {
        let square_cost = |square: usize| {
            if CORNERS.contains(square) {
                0.0
            } else if C_SQUARES.contains(square) {
                parameters.c_square_cost
            } else if X_SQUARES.contains(square) {
                parameters.x_square_cost
            } else {
                parameters.plain_square_cost
            }
        };
        let ordering_depth = |empties: usize| match empties as f32 - parameters.search_empties {
            beyond if beyond < 0.0 => 0,
            beyond => 1 + (beyond * parameters.search_slope) as u8,
        };
        let probcut = |empties: usize| {
            let depth =
                ((empties as f32 - parameters.probcut_empties) * parameters.probcut_slope) as u8;
            ProbCutModel { depth, error: endgame_error(empties as u32, depth) }
        };
        Self {
            probcuts: std::array::from_fn(probcut),
            parameters: *parameters,
            deep_empties: parameters.deep_empties as u32,
            hopeless_margin: parameters.hopeless_margin as i32,
            hoped_gain: parameters.hoped_gain as i32,
            lookahead_empties: parameters.lookahead_empties as u32,
            probcut_empties: parameters.probcut_empties as u32,
            split_empties: parameters.split_empties as u32,
            stability_offset: parameters.stability_offset as i32,
            ordering: OrderingWeights {
                squares: std::array::from_fn(|square| square_cost(square) as u8),
                even_quadrant: parameters.parity_cost as u8,
                open_region: parameters.region_cost as u8,
                mobility: [
                    parameters.reply_cost,
                    parameters.corner_reply_cost,
                    parameters.frontier_cost,
                ]
                .map(|cost| cost as u16),
            },
            deep_ordering: OrderingWeights {
                mobility: [
                    parameters.deep_reply_cost,
                    parameters.deep_corner_cost,
                    parameters.deep_frontier_cost,
                ]
                .map(|cost| cost as u16),
                ..OrderingWeights::NONE
            },
            ordering_depths: std::array::from_fn(ordering_depth),
            disc_cost: parameters.disc_cost as i32,
        }
    }
}

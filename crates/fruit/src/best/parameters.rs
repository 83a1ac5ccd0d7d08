//! The tuned numbers of `best`'s search. `option` gives the name that users type. Values run from
//! -1 for a loss to 1 for a win.

use tetrarch_core::Parameter;

tetrarch_core::parameters! {
    pub(crate) struct RaceParameters {
        /// The turns for which a player walks on towards a fruit that the other will reach first.
        reaction_lag = 1.0, 0.0..=30.0, option("blindness"), whole(), off(0.0);
        /// Late move pruning: the targets that are tried at depth 1.
        lmp_base = 3.0, 1.0..=64.0, option("breadth");
        /// Late move pruning: how many more are tried for each further ply.
        lmp_per_depth = 2.0, 0.0..=64.0, option("widening");
        /// The targets that are searched before late move reductions (LMR) begin.
        lmr_full_depth_moves = 1.0, 1.0..=64.0, option("unreduced"), whole();
        /// The factor of the logarithms of the depth and of the target's number, in a reduction.
        lmr_factor = 0.5, 0.0..=2.0, option("reduction"), off(0.0);
        /// The margin of reverse futility pruning, for each ply of depth.
        reverse_futility_margin = 0.2, 0.0..=2.0, option("futility");
        /// The turns after the first that may be solved as matrix games.
        matrix_turns = 1.0, 0.0..=4.0, option("turns"), whole(), off(0.0);
        /// How far apart a position's serialised bounds must be for that.
        min_bound_gap = 0.3, 0.0..=2.0, option("gap");
        /// The weight of the lower serialised bound, where the two stand in for a position's value.
        lower_bound_weight = 0.6, 0.0..=1.0, option("caution");
        /// The weight of a step's payoff against a uniform reply, by which it profits from mistakes.
        uniform_reply_weight = 0.3, 0.0..=10.0, option("optimism"), off(0.0);
        /// The weight of a step's payoff against the replies that shallower searches favour.
        likely_reply_weight = 0.8, 0.0..=10.0, option("anticipation"), off(0.0);
        /// The penalty on a pass, whose gain is mostly the evaluation's noise.
        pass_penalty = 0.1, 0.0..=3.0, option("reluctance"), off(0.0);
        /// The share of the budget that the exact solver may be expected to need. At 0 it is off.
        solver_share = 1.0, 0.0..=100.0, option("solving"), fixed(), off(0.0);
    }
}

/// Gives a parameter an option name that differs from its field's.
trait RaceOptionName {
    fn option(self, name: &str) -> Self;
}

impl RaceOptionName for Parameter {
    fn option(mut self, name: &str) -> Self {
        self.name = name.to_owned();
        self
    }
}

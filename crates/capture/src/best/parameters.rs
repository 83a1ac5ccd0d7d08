//! The tuned numbers of `best`'s search. `option` gives the name that users type.

use tetrarch_core::Parameter;

tetrarch_core::parameters! {
    pub(crate) struct PuctParameters {
        /// The number of determinisations: placements of the hidden opponents that are searched.
        determinisations = 3.0, 1.0..=32.0, option("guesses"), whole();
        /// How far the opponents are taken for a simple scripted team, and not for equals.
        contempt = 0.015, 0.0..=1.0, step(0.15);
        /// What a move's logit loses for each recent visit to its cell, unless the team is ahead.
        revisit_penalty = 0.83, 0.0..=10.0, option("restlessness"), off(0.0);
        /// The scale of the Gumbel noise on the root's logits. At 1, the policy is sampled.
        gumbel_scale = 0.01, 0.0..=10.0, option("noise"), off(0.0);
        /// The weight of a root action's logit, which is added to its mean value. It fades with more simulations.
        logit_weight = 0.00718, 0.0001..=1.0, option("trust"), step(0.003);
        /// How far a root action may trail after the first round before it is eliminated.
        elimination_margin = 0.18, 0.0..=4.0, option("window");
        /// The plies that each simulation expands before its rollout.
        expansion_plies = 5.0, 1.0..=64.0, option("stride"), whole();
        /// The plies of the rollout from each leaf. At 0, the value network scores the leaf alone.
        rollout_plies = 64.0, 0.0..=400.0, option("rollout"), whole(), off(0.0);
        /// The steps for which an agent keeps on its way after a root action that the policy dislikes.
        commitment_steps = 10.0, 0.0..=50.0, option("commitment"), whole(), off(0.0);
        /// The distance beyond which an agent's cell counts only roughly in the cache of priors.
        cache_radius = 14.0, 0.0..=120.0, whole();
        /// The inverse temperature of the policy's softmax. Below 1, the priors are flatter.
        inverse_temperature = 1.0, 0.05..=4.0, option("focus");
        /// PUCT's exploration constant for the team's own moves.
        c_puct = 0.351, 0.0..=10.0, option("daring");
        /// PUCT's exploration constant for the opponents' moves.
        opponent_c_puct = 0.374, 0.0..=10.0, option("their_daring");
        /// The first-play urgency (FPU) reduction: how far below its parent an unvisited move is valued.
        fpu_reduction = 0.0087, 0.0..=1.0, option("caution"), step(0.03);
    }
}

/// Gives a parameter an option name that differs from its field's.
trait PuctOptionName {
    fn option(self, name: &str) -> Self;
}

impl PuctOptionName for Parameter {
    fn option(mut self, name: &str) -> Self {
        self.name = name.to_owned();
        self
    }
}

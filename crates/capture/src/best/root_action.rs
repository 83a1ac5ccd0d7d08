//! The team's legal actions, and how the search chooses among them.

use super::parameters::PuctParameters;
use super::puct::PuctRoot;
use crate::direction::Direction;

/// A logit counts in full at about ten simulations of an action, and fades to this share.
const LASTING_LOGIT_SHARE: f32 = 0.2;
const FADING_LOGIT_SHARE: f32 = 2.4;
/// The simulations that halve the part that fades.
const FADING_SIMULATIONS: f32 = 5.0;

/// One of the team's legal actions, and what the search has made of it.
pub(super) struct RootAction {
    pub action: Direction,
    pub logit: f32,
    /// In logits too, but it does not fade.
    pub noise: f32,
    /// The weighted mean over the determinisations.
    pub value: f32,
    /// One for each determinisation.
    pub roots: Vec<PuctRoot>,
}

impl RootAction {
    /// A mean of few rollouts is noisy, so the policy counts for more at first.
    #[inline(always)]
    pub fn score(&self, rounds: u32, parameters: &PuctParameters) -> f32 {
        let simulations = rounds as f32 * self.roots.len() as f32;
        let fading = FADING_LOGIT_SHARE / (1.0 + simulations / FADING_SIMULATIONS);
        let share = if rounds == 0 { 1.0 } else { LASTING_LOGIT_SHARE + fading };
        self.value + (self.logit * share + self.noise) * parameters.logit_weight
    }
}

/// Successive elimination: drops the actions that trail by more than a margin, which shrinks as
/// the rounds go by.
#[inline(always)]
pub(super) fn successive_elimination(
    actions: &mut Vec<RootAction>,
    rounds: u32,
    parameters: &PuctParameters,
) {
    let scores = actions.iter().map(|action| action.score(rounds, parameters));
    let highest = scores.fold(f32::NEG_INFINITY, f32::max);
    let margin = parameters.elimination_margin / (rounds as f32).sqrt().sqrt();
    actions.retain(|action| action.score(rounds, parameters) >= highest - margin);
}

//! Fitting the judgement to what states led to, and the instinct to how moves turned out.

use arrayvec::ArrayVec;
use rand::seq::SliceRandom;
use tetrarch_core::Seed;

use super::model::{Descent, Model};
use super::selfplay::{Decision, Sample};
use crate::best::evaluator::chances;
use crate::best::network::SHARPNESS;
use crate::kernel::Kernel;

const JUDGEMENT_BATCH: usize = 256;
const JUDGEMENT_RATE: f32 = 5e-4;
const JUDGEMENT_DECAY: f32 = 0.01;
const INSTINCT_BATCH: usize = 1024;
const INSTINCT_RATE: f32 = 3e-4;
/// The reward for entropy. With much more, the teams learn to beat only careless play.
const CURIOSITY: f32 = 0.0008;

fn shuffled<T>(mut items: Vec<T>, seed: Seed) -> Vec<T> {
    items.shuffle(&mut seed.random());
    items
}

/// Shows each sample once, and returns the sum of their squared errors before they were shown.
pub(super) fn judgement(
    kernel: impl Kernel,
    model: &mut Model,
    samples: Vec<&Sample>,
    pace: f32,
    seed: Seed,
) -> f64 {
    let (mut descent, mut squares) = (bytemuck::zeroed_box::<Descent>(), 0.0);
    for batch in shuffled(samples, seed).chunks(JUDGEMENT_BATCH) {
        kernel.run(
            #[inline(always)]
            || {
                model.begin(&mut descent);
                for Sample { inputs, gain } in batch {
                    let activity = model.forward(kernel, inputs);
                    squares += f64::from(activity.output - gain).powi(2);
                    model.backward(kernel, inputs, &activity, activity.output - gain, &mut descent);
                }
                model.step(&mut descent, JUDGEMENT_RATE * pace, JUDGEMENT_DECAY);
            },
        );
    }
    squares
}

/// Proximal policy optimisation, with each decision shown once.
pub(super) fn instinct(
    kernel: impl Kernel,
    model: &mut Model,
    decisions: Vec<&Decision>,
    pace: f32,
    seed: Seed,
) {
    let mut descent = bytemuck::zeroed_box::<Descent>();
    for batch in shuffled(decisions, seed).chunks(INSTINCT_BATCH) {
        kernel.run(
            #[inline(always)]
            || {
                model.begin(&mut descent);
                for decision in batch {
                    reinforce(kernel, model, decision, &mut descent);
                }
                model.step(&mut descent, INSTINCT_RATE * pace, 0.0);
            },
        );
    }
}

#[inline(always)]
fn reinforce(kernel: impl Kernel, model: &Model, decision: &Decision, descent: &mut Descent) {
    const CLIP: f32 = 0.2;
    let (mut activities, mut appeals) = (ArrayVec::<_, 5>::new(), ArrayVec::<_, 5>::new());
    for (inputs, fixed) in &decision.options {
        let activity = model.forward(kernel, inputs);
        appeals.push(fixed - SHARPNESS * activity.output);
        activities.push(activity);
    }
    let chances = chances(&appeals);
    let ratio = chances[decision.chosen] / decision.chance;
    let has_moved_enough =
        if decision.advantage > 0.0 { ratio > 1.0 + CLIP } else { ratio < 1.0 - CLIP };
    let advantage = if has_moved_enough { 0.0 } else { decision.advantage * ratio.min(2.0) };
    let mean_appeal: f32 =
        chances.iter().zip(&appeals).map(|(chance, appeal)| chance * appeal).sum();
    for (at, (inputs, _)) in decision.options.iter().enumerate() {
        // By the appeal: of the advantage, and of the entropy. Appeal falls as the output rises.
        let reward = advantage * (f32::from(at == decision.chosen) - chances[at]);
        let variety = chances[at] * (mean_appeal - appeals[at]);
        model.backward(kernel, inputs, &activities[at], reward + CURIOSITY * variety, descent);
    }
}

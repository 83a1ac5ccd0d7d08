//! The policy as the search uses it: cached priors, and rollouts that sample from them.

use arrayvec::ArrayVec;
use tetrarch_nn::simd::ByteKernel;

use super::commitment::Commitment;
use super::evaluator::{PolicyValueEvaluator, softmax};
use super::item_index::SearchWorld;
use super::parameters::PuctParameters;
use super::prior_cache::{PriorCache, Priors, abstract_key, mix};

/// So many answers from the cache take about as long as one from a network.
const HITS_PER_NODE: u64 = 4;
/// The values along a rollout that are averaged, besides that of its start.
const ROLLOUT_STAGES: u32 = 4;

/// The policy's probability for each legal move.
pub(super) fn move_probabilities(
    kernel: impl ByteKernel,
    evaluator: &mut PolicyValueEvaluator,
    world: &SearchWorld,
    inverse_temperature: f32,
) -> ArrayVec<f32, 5> {
    let cell = world.state.agents[world.state.mover()].cell;
    let legal: ArrayVec<_, 5> =
        evaluator.item_index.tables.maze.legal(cell).iter().copied().collect();
    let logit = |&action| {
        let after = evaluator.item_index.after(world, action);
        inverse_temperature * evaluator.logit(kernel, &after)
    };
    softmax(&legal.iter().map(logit).collect::<ArrayVec<_, 5>>())
}

#[derive(Default)]
pub(super) struct RolloutPolicy {
    cache: PriorCache,
    evaluations: u64,
    hits: u64,
}

impl RolloutPolicy {
    /// The work since [`Self::restart_count`].
    pub fn nodes(&self) -> u64 {
        self.evaluations + self.hits / HITS_PER_NODE
    }

    pub fn restart_count(&mut self, evaluations: u64) {
        self.evaluations = evaluations;
        self.hits = 0;
    }

    #[inline(always)]
    pub fn priors(
        &mut self,
        kernel: impl ByteKernel,
        evaluator: &mut PolicyValueEvaluator,
        parameters: &PuctParameters,
        world: &SearchWorld,
        commitment: Option<&Commitment>,
    ) -> Priors {
        let key = abstract_key(&evaluator.item_index, world, parameters.cache_radius as u8);
        let mut priors = [0.0; 5];
        if let Some(known) = self.cache.get(key) {
            self.hits += 1;
            priors = known;
        } else {
            let fresh =
                move_probabilities(kernel, evaluator, world, parameters.inverse_temperature);
            self.evaluations += fresh.len() as u64;
            priors[..fresh.len()].copy_from_slice(&fresh);
            self.cache.insert(key, priors);
        }
        if let Some(commitment) = commitment {
            commitment.bias(&evaluator.item_index.tables, &world.state, &mut priors);
        }
        priors
    }

    /// The mean of the values along a truncated rollout, for the team to move at its start.
    ///
    /// Rollouts with the same `seed` use common random numbers, so that their difference comes
    /// from the root actions and not from chance.
    pub fn rollout(
        &mut self,
        kernel: impl ByteKernel,
        evaluator: &mut PolicyValueEvaluator,
        parameters: &PuctParameters,
        mut world: SearchWorld,
        commitment: Option<&Commitment>,
        seed: u64,
    ) -> f32 {
        let stage_plies = (parameters.rollout_plies as u32).div_ceil(ROLLOUT_STAGES);
        let stages = if stage_plies == 0 { 0 } else { ROLLOUT_STAGES };
        let seed = mix(0, seed);
        let mut sum = evaluator.value(kernel, &world);
        let mut sign = 1.0;
        for _ in 0..stages {
            for _ in 0..stage_plies {
                if world.state.is_over {
                    break;
                }
                let priors = self.priors(kernel, evaluator, parameters, &world, commitment);
                let chosen = sample(&priors, mix(seed, world.state.moves_left.into()));
                let cell = world.state.agents[world.state.mover()].cell;
                let action = evaluator.item_index.tables.maze.legal(cell)[chosen];
                evaluator.item_index.play(&mut world, action);
                sign = -sign;
            }
            sum += sign * evaluator.value(kernel, &world);
        }
        self.evaluations += u64::from(stages + 1);
        sum / (stages + 1) as f32
    }
}

#[inline(always)]
fn sample(priors: &Priors, random_bits: u64) -> usize {
    let mut rest = (random_bits >> 40) as f32 / (1 << 24) as f32;
    let passes_zero = |prior: &f32| {
        rest -= prior;
        rest < 0.0
    };
    priors.iter().position(passes_zero).unwrap_or(0)
}

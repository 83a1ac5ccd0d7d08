//! Actor-critic training by PPO, in self-play and against scripted teams.

mod fit;
mod mazes;
mod model;
mod openings;
mod rollout;

use std::sync::Arc;

use bytemuck::{bytes_of, bytes_of_mut};
use model::TrainableMlp;
use rollout::{RolloutActors, RolloutBuffer};
use tetrarch_core::cpu::InstructionSet;
use tetrarch_core::{Error, Result, Seed, with_cpu};
use tetrarch_nn::{Learner, RoundReport, SelfPlay, TrainingPlan};

use crate::best::network::{self, PolicyValueNetworks};
use crate::best::tables::MazeTables;
use crate::kernel::ByteKernel;

/// A maze's tables cost about as much as a game.
const GAMES_PER_MAZE: u32 = 6;
/// The games in one rollout buffer. After each, the teams take up the new weights.
const GAMES_PER_ITERATION: u32 = 16 * GAMES_PER_MAZE;
/// The probability that a team is a scripted one.
const SCRIPTED_SHARE: f64 = 0.15;
/// Random networks never leave their start. So over this many games the share of scripted teams
/// falls from 1, and the policy network is only a copy of the value network.
const WARM_UP_GAMES: u64 = 8000;

/// The value network's error on the samples, before it was fitted to them.
#[derive(Default)]
struct ValueLoss {
    samples: u64,
    squared_error: f64,
}

pub(crate) struct PpoTrainer {
    plan: TrainingPlan,
    /// The value network, and the policy network.
    models: Box<[TrainableMlp; 2]>,
    is_from_scratch: bool,
    kernel: InstructionSet,
}

impl PpoTrainer {
    pub fn new(plan: TrainingPlan, weights: Option<&[u8]>, kernel: InstructionSet) -> Result<Self> {
        if plan.depth != 1 {
            return Err(Error::input("--depth: the teams that train do not search"));
        }
        let mut models = bytemuck::zeroed_box::<[TrainableMlp; 2]>();
        let weights = weights.map(network::from_bytes).transpose()?;
        for (role, model) in models.iter_mut().enumerate() {
            match &weights {
                Some(weights) => model.start_from(&weights[role]),
                None => model.randomise(&mut plan.seed.random()),
            }
        }
        Ok(Self { plan, models, is_from_scratch: weights.is_none(), kernel })
    }
}

fn collect_rollouts(
    kernel: impl ByteKernel,
    actors: &RolloutActors,
    games: u32,
    seed: Seed,
    play: SelfPlay,
) -> Option<Vec<RolloutBuffer>> {
    let draw_maze = |maze: u32| {
        let mut random = seed.child(maze.into()).random();
        (Arc::new(MazeTables::new(Arc::new(mazes::draw(&mut random)))), random)
    };
    play.games(games, GAMES_PER_MAZE, draw_maze, |(tables, random), _| {
        let mut buffer = RolloutBuffer::default();
        actors.play(kernel, tables, random, &mut buffer);
        buffer
    })
}

impl PpoTrainer {
    /// One iteration of PPO: fills a rollout buffer with the games from number `played` on, and
    /// fits both networks to it.
    fn iterate(
        &self,
        kernel: impl ByteKernel,
        models: &mut [TrainableMlp; 2],
        played: u64,
        games: u32,
        play: SelfPlay,
    ) -> Option<ValueLoss> {
        let plan = &self.plan;
        let [value, policy] = models;
        let warm_up_left =
            if self.is_from_scratch { 1.0 - played as f64 / WARM_UP_GAMES as f64 } else { 0.0 };
        let is_warming_up = warm_up_left > 0.0;
        let networks = &Arc::new(PolicyValueNetworks::new([&value.ema, &policy.weights]));
        let actors = RolloutActors { networks, scripted_share: warm_up_left.max(SCRIPTED_SHARE) };
        let seed = plan.seed.child(played);
        let buffers = collect_rollouts(kernel, &actors, games, seed, play)?;

        let value_samples: Vec<_> =
            buffers.iter().flat_map(|buffer| &buffer.value_samples).collect();
        let policy_samples = if is_warming_up {
            Vec::new()
        } else {
            buffers.iter().flat_map(|buffer| &buffer.policy_samples).collect()
        };
        // The learning rates decay linearly to zero.
        let progress = played as f32 / (plan.rounds as f32 * plan.games as f32);
        let learning_rate_scale = plan.rate * (1.0 - progress);
        let samples = value_samples.len() as u64;
        let (squared_error, ()) = rayon::join(
            || fit::value_epoch(kernel, value, value_samples, learning_rate_scale, seed),
            || fit::ppo_epoch(kernel, policy, policy_samples, learning_rate_scale, seed),
        );
        if is_warming_up {
            policy.start_from(&value.ema);
        }
        Some(ValueLoss { samples, squared_error })
    }
}

impl Learner for PpoTrainer {
    fn round(&mut self, round: u32, play: SelfPlay) -> Option<RoundReport> {
        // A round that is interrupted must leave the models as they were.
        let mut models = bytemuck::zeroed_box::<[TrainableMlp; 2]>();
        bytes_of_mut(&mut *models).copy_from_slice(bytes_of(&*self.models));
        let mut total = ValueLoss::default();
        for first in (0..self.plan.games).step_by(GAMES_PER_ITERATION as usize) {
            let played = u64::from(round) * u64::from(self.plan.games) + u64::from(first);
            let games = (self.plan.games - first).min(GAMES_PER_ITERATION);
            let loss = with_cpu!(self.kernel, kernel => {
                self.iterate(kernel, &mut models, played, games, play)
            })?;
            total.samples += loss.samples;
            total.squared_error += loss.squared_error;
        }
        self.models = models;
        let error = 100.0 * (total.squared_error / total.samples.max(1) as f64).sqrt();
        Some(RoundReport { positions: total.samples, held_out_errors: vec![("gain", error)] })
    }

    fn state(&mut self) -> &mut [u8] {
        bytes_of_mut(&mut *self.models)
    }

    fn weights(&self) -> Vec<u8> {
        network::to_bytes(self.models.each_ref().map(|model| &model.ema))
    }
}

//! Training the value network by self-play, on TD(λ) labels from its own searches.

mod boards;
mod model;
mod selfplay;

use bytemuck::bytes_of_mut;
use model::{RaceGradients, RaceModel};
use rand::seq::SliceRandom;
use selfplay::{Episode, RaceSample};
use tetrarch_core::cpu::InstructionSet;
use tetrarch_core::{Result, Seed, with_cpu};
use tetrarch_nn::floats::FloatKernel;
use tetrarch_nn::{Learner, RoundReport, SelfPlay, TrainingPlan};
use tetrarch_search::TranspositionTable;

use crate::best::network::RaceNetwork;

/// The players take up the new weights after this many games.
const GAMES_PER_FIT: u32 = 2500;
const GAMES_PER_JOB: u32 = 50;
const EPOCHS: usize = 2;
const BATCH_SIZE: usize = 512;
const LEARNING_RATE: f32 = 1.5e-3;
/// The live fruit up to which a position counts as an endgame, and as a middle game.
const PHASES: [(&str, u32); 3] = [("opening", u32::MAX), ("middle", 14), ("end", 7)];

pub(crate) struct RaceTrainer {
    plan: TrainingPlan,
    model: Box<RaceModel>,
    kernel: InstructionSet,
}

#[derive(Clone, Copy, Default)]
struct SquaredErrors {
    sum: f64,
    count: u64,
}

/// By phase of the game.
type HeldOutErrors = [SquaredErrors; PHASES.len()];

impl RaceTrainer {
    pub fn new(plan: TrainingPlan, weights: Option<&[u8]>, kernel: InstructionSet) -> Result<Self> {
        let mut model = bytemuck::zeroed_box::<RaceModel>();
        match weights {
            Some(bytes) => model.network = *RaceNetwork::read(bytes)?,
            None => model.randomise(&mut plan.seed.random()),
        }
        model.warm_up_second_moment();
        Ok(Self { plan, model, kernel })
    }

    fn play_games(
        &self,
        network: &RaceNetwork,
        games: u32,
        seed: Seed,
        play: SelfPlay,
    ) -> Option<Vec<Episode>> {
        let new_job = |job: u32| (TranspositionTable::small(), seed.child(job.into()).random());
        play.games(games, GAMES_PER_JOB, new_job, |(table, random), _| {
            with_cpu!(self.kernel, cpu => selfplay::play(cpu, network, table, self.plan.depth, random))
        })
    }
}

/// Minibatch Adam on the squared error. Returns how many positions it fitted to.
fn fit(
    kernel: impl FloatKernel,
    model: &mut RaceModel,
    games: &[Episode],
    learning_rate: f32,
    seed: Seed,
    errors: &mut HeldOutErrors,
) -> u64 {
    let [mut training_set, held_out] = SelfPlay::hold_out(games).map(|games| {
        let samples = games
            .into_iter()
            .flat_map(|game| game.samples.iter().map(|sample| (&game.extractor, sample)));
        samples.collect::<Vec<_>>()
    });
    let mut random = seed.random();
    let mut gradients = bytemuck::zeroed_box::<RaceGradients>();
    for _ in 0..EPOCHS {
        training_set.shuffle(&mut random);
        for batch in training_set.chunks(BATCH_SIZE) {
            kernel.run(
                #[inline(always)]
                || {
                    model.begin_batch(&mut gradients);
                    for (extractor, RaceSample { race, label }) in batch {
                        model.backpropagate(kernel, extractor, race, *label, &mut gradients);
                    }
                    model.adam_step(&mut gradients, learning_rate);
                },
            );
        }
    }
    for (extractor, RaceSample { race, label }) in held_out {
        let live_fruit = race.material.live.count_ones();
        let phase = PHASES.iter().rposition(|&(_, most)| live_fruit <= most).unwrap_or_default();
        let error = model.network.value(kernel, extractor, race) - label;
        errors[phase].sum += f64::from(error).powi(2);
        errors[phase].count += 1;
    }
    training_set.len() as u64
}

impl Learner for RaceTrainer {
    fn round(&mut self, round: u32, play: SelfPlay) -> Option<RoundReport> {
        let plan = self.plan;
        // A round that is interrupted must leave the model as it was.
        let mut model = self.model.clone();
        let mut positions = 0;
        let mut errors = HeldOutErrors::default();
        for first in (0..plan.games).step_by(GAMES_PER_FIT as usize) {
            let played = u64::from(round) * u64::from(plan.games) + u64::from(first);
            let seed = plan.seed.child(played);
            let count = (plan.games - first).min(GAMES_PER_FIT);
            let games = self.play_games(&model.network, count, seed, play)?;
            // The learning rate decays linearly to zero.
            let progress = played as f32 / (plan.rounds as f32 * plan.games as f32);
            let learning_rate = LEARNING_RATE * plan.rate * (1.0 - progress);
            positions += with_cpu!(self.kernel, cpu => {
                fit(cpu, &mut model, &games, learning_rate, seed, &mut errors)
            });
        }
        self.model = model;
        let mut held_out_errors = Vec::new();
        for ((phase, _), SquaredErrors { sum, count }) in PHASES.into_iter().zip(errors) {
            // In percentage points of a game, which is two units of value.
            held_out_errors.push((phase, 50.0 * (sum / count.max(1) as f64).sqrt()));
        }
        Some(RoundReport { positions, held_out_errors })
    }

    fn state(&mut self) -> &mut [u8] {
        bytes_of_mut(&mut *self.model)
    }

    fn weights(&self) -> Vec<u8> {
        self.model.network.file()
    }
}

//! Training: each round plays self-play games with the present networks, then fits them to those.

mod fit;
mod model;
mod selfplay;

use bytemuck::bytes_of_mut;
use fit::{BATCH_SIZE, BatchGradients};
use model::NnueModel;
use rand::RngExt;
use rand::seq::SliceRandom;
use selfplay::{LoaSample, SelfPlayer, sigmoid};
use tetrarch_core::cpu::InstructionSet;
use tetrarch_core::{Limit, Result, Seed, with_cpu};
use tetrarch_nn::{Learner, RoundReport, SelfPlay, TrainingPlan};
use tetrarch_search::{SearchBudget, Selectivity, SelectivityParameters, TranspositionTable};

use crate::kernel::LoaKernel;
use crate::nnue::{NnueAccumulator, NnueSet};
use crate::square::BoardSize;

/// Playing a position costs more than fitting to it, so each is shown in every symmetry.
const EPOCHS: u8 = 8;
/// Games that a thread plays with one allocation of the TT.
const GAMES_PER_JOB: u32 = 64;

pub(crate) struct LoaTrainer {
    plan: TrainingPlan,
    /// One for each size of board.
    models: Box<[NnueModel; 2]>,
    /// The models, quantised.
    networks: NnueSet,
    kernel: InstructionSet,
}

impl LoaTrainer {
    pub fn new(plan: TrainingPlan, weights: Option<&[u8]>, kernel: InstructionSet) -> Result<Self> {
        let mut models: Box<[NnueModel; 2]> = bytemuck::zeroed_box();
        let mut networks =
            weights.map_or(Ok(NnueSet(bytemuck::zeroed_box())), NnueSet::from_bytes)?;
        for (model, network) in models.iter_mut().zip(&mut *networks.0) {
            match weights {
                Some(_) => model.weights.dequantise(network),
                None => model.weights.randomise(&mut plan.seed.random()),
            }
        }
        Ok(Self { plan, models, networks, kernel })
    }

    fn quantise_models(&mut self) {
        for (model, network) in self.models.iter_mut().zip(&mut *self.networks.0) {
            model.weights.quantise_into(network);
        }
    }

    fn play_games(
        &self,
        kernel: impl LoaKernel,
        seed: Seed,
        play: SelfPlay,
    ) -> Option<Vec<Vec<LoaSample>>> {
        let selectivity = &Selectivity::new(&SelectivityParameters::default());
        let TrainingPlan { games, depth, .. } = self.plan;
        play.games(
            games,
            GAMES_PER_JOB,
            |_| TranspositionTable::small(),
            |tt, game| {
                let budget = &SearchBudget::new(Limit::None, 0, play.stop);
                let player =
                    SelfPlayer { kernel, networks: &self.networks, selectivity, budget, depth };
                player.play(tt, &mut seed.child(game.into()).random())
            },
        )
    }

    fn fit_to(
        &mut self,
        kernel: impl LoaKernel,
        size: BoardSize,
        samples: &mut [LoaSample],
        round: u32,
        seed: Seed,
    ) {
        let mut random = seed.random();
        let TrainingPlan { rounds, rate, .. } = self.plan;
        let model = &mut self.models[size as usize];
        let mut gradients = BatchGradients::new();
        let steps = usize::from(EPOCHS) * samples.len().div_ceil(BATCH_SIZE);
        let mut steps_done = (0..steps).map(|step| step as f32 / steps as f32);
        for sample in samples.iter_mut() {
            *sample = sample.transformed(random.random());
        }
        for epoch in 0..EPOCHS {
            samples.shuffle(&mut random);
            for (batch, done) in samples.chunks(BATCH_SIZE).zip(&mut steps_done) {
                let batch: Vec<_> = batch.iter().map(|sample| sample.transformed(epoch)).collect();
                let rounds_done = round as f32 + done;
                // Without bias correction, Adam's first steps are wild.
                let warmup = (rounds_done * 20.0).min(1.0);
                let linear_decay = 1.0 - rounds_done / rounds as f32;
                let rate_scale = rate * warmup * linear_decay;
                gradients.train_batch(kernel, model, &batch, rate_scale);
            }
        }
    }

    /// The root-mean-square error of the expected score, in percentage points.
    fn error(&self, kernel: impl LoaKernel, size: BoardSize, samples: &[LoaSample]) -> f64 {
        let network = self.networks.for_size(size);
        let mut last = NnueAccumulator::default();
        let mut sum = 0.0;
        kernel.run(
            #[inline(always)]
            || {
                for sample in samples {
                    let score =
                        network.evaluate(kernel, &mut last, &sample.side_features(kernel).1);
                    sum += f64::from(sigmoid(score.units() as f32) - sample.label).powi(2);
                }
            },
        );
        100.0 * (sum / samples.len().max(1) as f64).sqrt()
    }
}

impl Learner for LoaTrainer {
    fn round(&mut self, round: u32, play: SelfPlay) -> Option<RoundReport> {
        // The models may have been restored.
        self.quantise_models();
        let seed = self.plan.seed.child(round.into());
        let games = with_cpu!(self.kernel, kernel => self.play_games(kernel, seed, play))?;
        let mut report = RoundReport { positions: 0, held_out_errors: Vec::new() };
        for (size, name) in BoardSize::BOTH.into_iter().zip(["8x8", "6x6"]) {
            let is_of_size =
                |game: &&Vec<LoaSample>| game.first().is_some_and(|it| it.size == size);
            let of_size = games.iter().filter(is_of_size).map(Vec::as_slice);
            let [mut fitted, held_out] = SelfPlay::hold_out(of_size).map(|games| games.concat());
            with_cpu!(self.kernel, kernel => {
                self.fit_to(kernel, size, &mut fitted, round, seed);
                self.quantise_models();
                report.held_out_errors.push((name, self.error(kernel, size, &held_out)));
            });
            report.positions += fitted.len() as u64;
        }
        Some(report)
    }

    fn state(&mut self) -> &mut [u8] {
        bytes_of_mut(&mut *self.models)
    }

    fn weights(&self) -> Vec<u8> {
        // The models may have been restored since the networks were quantised from them.
        let mut models: Box<[NnueModel; 2]> = bytemuck::zeroed_box();
        models.copy_from_slice(&*self.models);
        let mut networks = NnueSet(bytemuck::zeroed_box());
        for (model, network) in models.iter_mut().zip(&mut *networks.0) {
            model.weights.quantise_into(network);
        }
        networks.file_contents()
    }
}

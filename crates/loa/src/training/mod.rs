//! Learning the networks: each round plays games with the present ones, then fits to them.

mod fit;
mod model;
mod selfplay;

use bytemuck::bytes_of_mut;
use fit::{BATCH, Gradients};
use model::Model;
use rand::RngExt;
use rand::seq::SliceRandom;
use selfplay::{Players, Sample, chance};
use tetrarch_core::cpu::InstructionSet;
use tetrarch_core::{Learner, Limit, Result, RoundReport, Seed, SelfPlay, TrainingPlan, with_cpu};
use tetrarch_search::{Budget, Selectivity, SelectivityParameters, Table};

use crate::kernel::Kernel;
use crate::network::{Accumulator, Networks};
use crate::square::Size;

/// Playing a position costs more than fitting to it, so each is shown in every orientation.
const PASSES: u8 = 8;
/// Games that a thread plays with one allocation of the table.
const GAMES_PER_JOB: u32 = 64;

pub(crate) struct Trainer {
    plan: TrainingPlan,
    /// One for each size of board.
    models: Box<[Model; 2]>,
    /// The models, rounded.
    networks: Networks,
    kernel: InstructionSet,
}

impl Trainer {
    pub fn new(plan: TrainingPlan, weights: Option<&[u8]>, kernel: InstructionSet) -> Result<Self> {
        let mut models: Box<[Model; 2]> = bytemuck::zeroed_box();
        let mut networks =
            weights.map_or(Ok(Networks(bytemuck::zeroed_box())), Networks::from_bytes)?;
        for (model, network) in models.iter_mut().zip(&mut *networks.0) {
            match weights {
                Some(_) => model.weights.read(network),
                None => model.weights.randomise(&mut plan.seed.random()),
            }
        }
        Ok(Self { plan, models, networks, kernel })
    }

    fn round_models(&mut self) {
        for (model, network) in self.models.iter_mut().zip(&mut *self.networks.0) {
            model.weights.round_into(network);
        }
    }

    fn play_games(
        &self,
        kernel: impl Kernel,
        seed: Seed,
        play: SelfPlay,
    ) -> Option<Vec<Vec<Sample>>> {
        let selectivity = &Selectivity::new(&SelectivityParameters::default());
        let TrainingPlan { games, depth, .. } = self.plan;
        play.games(
            games,
            GAMES_PER_JOB,
            |_| Table::small(),
            |table, game| {
                let budget = &Budget::new(Limit::None, 0, play.stop);
                let players =
                    Players { kernel, networks: &self.networks, selectivity, budget, depth };
                players.play(table, &mut seed.child(game.into()).random())
            },
        )
    }

    fn fit_to(
        &mut self,
        kernel: impl Kernel,
        size: Size,
        samples: &mut [Sample],
        round: u32,
        seed: Seed,
    ) {
        let (mut random, TrainingPlan { rounds, rate, .. }) = (seed.random(), self.plan);
        let (model, mut gradients) = (&mut self.models[size as usize], Gradients::new());
        let steps = usize::from(PASSES) * samples.len().div_ceil(BATCH);
        let mut steps_done = (0..steps).map(|step| step as f32 / steps as f32);
        samples.iter_mut().for_each(|sample| *sample = sample.turned(random.random()));
        for pass in 0..PASSES {
            samples.shuffle(&mut random);
            for (batch, done) in samples.chunks(BATCH).zip(&mut steps_done) {
                let batch: Vec<_> = batch.iter().map(|sample| sample.turned(pass)).collect();
                // Adam's first steps are wild, and the last must be small for weights to settle.
                let so_far = round as f32 + done;
                let pace = rate * (so_far * 20.0).min(1.0) * (1.0 - so_far / rounds as f32);
                gradients.descend(kernel, model, &batch, pace);
            }
        }
    }

    /// The root-mean-square error of the expected score, in percentage points.
    fn error(&self, kernel: impl Kernel, size: Size, samples: &[Sample]) -> f64 {
        let (network, mut last) = (self.networks.for_size(size), Accumulator::default());
        let mut sum = 0.0;
        kernel.run(
            #[inline(always)]
            || {
                for sample in samples {
                    let score = network.evaluate(kernel, &mut last, &sample.survey(kernel).1);
                    sum += f64::from(chance(score.units() as f32) - sample.label).powi(2);
                }
            },
        );
        100.0 * (sum / samples.len().max(1) as f64).sqrt()
    }
}

impl Learner for Trainer {
    fn round(&mut self, round: u32, play: SelfPlay) -> Option<RoundReport> {
        // The models may have been restored.
        self.round_models();
        let seed = self.plan.seed.child(round.into());
        let games = with_cpu!(self.kernel, kernel => self.play_games(kernel, seed, play))?;
        let mut report = RoundReport { positions: 0, held_out_errors: Vec::new() };
        for (size, name) in Size::BOTH.into_iter().zip(["8x8", "6x6"]) {
            let is_of_size = |game: &&Vec<Sample>| game.first().is_some_and(|it| it.size == size);
            let of_size = games.iter().filter(is_of_size).map(Vec::as_slice);
            let [mut fitted, held_out] = SelfPlay::hold_out(of_size).map(|games| games.concat());
            with_cpu!(self.kernel, kernel => {
                self.fit_to(kernel, size, &mut fitted, round, seed);
                self.round_models();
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
        // The models may have been restored since the networks were rounded from them.
        let mut models: Box<[Model; 2]> = bytemuck::zeroed_box();
        models.copy_from_slice(&*self.models);
        let mut networks = Networks(bytemuck::zeroed_box());
        for (model, network) in models.iter_mut().zip(&mut *networks.0) {
            model.weights.round_into(network);
        }
        networks.file_contents()
    }
}

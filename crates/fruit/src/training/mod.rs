//! Learning the evaluation from races of the network against itself.

mod boards;
mod model;
mod selfplay;

use bytemuck::{bytes_of, bytes_of_mut};
use model::{Descent, Model};
use rand::seq::SliceRandom;
use rayon::prelude::*;
use selfplay::Game;
use tetrarch_core::cpu::InstructionSet;
use tetrarch_core::floats::FloatKernel;
use tetrarch_core::{
    Error, Learner, Result, RoundReport, Seed, StopSignal, TrainingPlan, with_cpu,
};
use tetrarch_search::Table;

use crate::best::network::Network;

/// The players take up the new weights after this many games.
const GAMES_PER_FIT: u32 = 2500;
const GAMES_PER_JOB: u32 = 50;
const HELD_OUT_EVERY: usize = 32;
const PASSES: usize = 2;
const BATCH: usize = 512;
const RATE: f32 = 1.5e-3;
/// The live fruit up to which a position counts as an endgame, and as a middle game.
const PARTS: [(&str, u32); 3] = [("opening", u32::MAX), ("middle", 14), ("end", 7)];

pub(crate) struct Trainer {
    plan: TrainingPlan,
    model: Box<Model>,
    threads: rayon::ThreadPool,
    kernel: InstructionSet,
}

/// For each part of the game, the sum of the squared errors and their count.
type Errors = [(f64, u64); PARTS.len()];

impl Trainer {
    pub fn new(
        plan: TrainingPlan,
        weights: Option<&[u8]>,
        threads: usize,
        kernel: InstructionSet,
    ) -> Result<Self> {
        let mut model = bytemuck::zeroed_box::<Model>();
        match weights {
            Some(bytes) => model.network = *Network::read(bytes)?,
            None => model.randomise(&mut plan.seed.random()),
        }
        model.steady();
        let threads = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        let threads = threads.map_err(|error| Error::Failure(error.to_string()))?;
        Ok(Self { plan, model, threads, kernel })
    }

    fn play(
        &self,
        network: &Network,
        games: u32,
        seed: Seed,
        stop: &StopSignal,
        on_game: &(dyn Fn() + Sync),
    ) -> Vec<Game> {
        let job = |job: u32| {
            let mut table = Table::new(1).expect("there is room for a megabyte");
            let (mut random, depth) = (seed.child(job.into()).random(), self.plan.depth);
            let count = (games - job * GAMES_PER_JOB).min(GAMES_PER_JOB);
            let game = |_| with_cpu!(self.kernel, cpu => selfplay::play(cpu, network, &mut table, depth, &mut random));
            (0..count)
                .take_while(|_| !stop.is_raised())
                .map(game)
                .inspect(|_| on_game())
                .collect::<Vec<_>>()
        };
        let jobs = (0..games.div_ceil(GAMES_PER_JOB)).into_par_iter();
        self.threads.install(|| jobs.flat_map_iter(job).collect())
    }
}

/// Returns how many positions it fitted to.
fn fit(
    kernel: impl FloatKernel,
    model: &mut Model,
    games: &[Game],
    rate: f32,
    seed: Seed,
    errors: &mut Errors,
) -> u64 {
    let samples = |is_held_out: bool| {
        let games = games
            .iter()
            .enumerate()
            .filter(move |(at, _)| (at % HELD_OUT_EVERY == 0) == is_held_out);
        games.flat_map(|(_, game)| game.samples.iter().map(|sample| (&game.terrain, sample)))
    };
    let (mut shown, mut random) = (samples(false).collect::<Vec<_>>(), seed.random());
    let mut descent = bytemuck::zeroed_box::<Descent>();
    for _ in 0..PASSES {
        shown.shuffle(&mut random);
        for batch in shown.chunks(BATCH) {
            kernel.run(
                #[inline(always)]
                || {
                    model.begin(&mut descent);
                    for (terrain, (race, label)) in batch {
                        model.learn(kernel, terrain, race, *label, &mut descent);
                    }
                    model.step(&mut descent, rate);
                },
            );
        }
    }
    for (terrain, (race, label)) in samples(true) {
        let part = PARTS.iter().rposition(|(_, most)| race.stakes.live.count_ones() <= *most);
        let (squares, count) = &mut errors[part.unwrap_or_default()];
        *squares += f64::from(model.network.value(kernel, terrain, race) - label).powi(2);
        *count += 1;
    }
    shown.len() as u64
}

impl Learner for Trainer {
    fn round(
        &mut self,
        round: u32,
        stop: &StopSignal,
        on_game: &(dyn Fn() + Sync),
    ) -> Option<RoundReport> {
        let (plan, mut model) = (self.plan, self.model.clone());
        let (mut positions, mut errors) = (0, Errors::default());
        for first in (0..plan.games).step_by(GAMES_PER_FIT as usize) {
            let played = u64::from(round) * u64::from(plan.games) + u64::from(first);
            let (seed, count) = (plan.seed.child(played), (plan.games - first).min(GAMES_PER_FIT));
            let games = self.play(&model.network, count, seed, stop, on_game);
            if stop.is_raised() {
                return None;
            }
            let rate =
                RATE * plan.rate * (1.0 - played as f32 / (plan.rounds as f32 * plan.games as f32));
            positions += with_cpu!(self.kernel, cpu => fit(cpu, &mut model, &games, rate, seed, &mut errors));
        }
        self.model = model;
        // In percentage points of a game, which is two units of value.
        let error = |((part, _), (squares, count)): ((_, u32), (f64, u64))| {
            (part, 50.0 * (squares / count.max(1) as f64).sqrt())
        };
        Some(RoundReport {
            positions,
            held_out_errors: PARTS.into_iter().zip(errors).map(error).collect(),
        })
    }

    fn state(&self) -> Vec<u8> {
        bytes_of(&*self.model).to_vec()
    }

    fn restore(&mut self, state: &[u8]) -> Result<()> {
        if state.len() != size_of::<Model>() {
            return Err(Error::input("the saved model has the wrong length"));
        }
        bytes_of_mut(&mut *self.model).copy_from_slice(state);
        Ok(())
    }

    fn weights(&self) -> Vec<u8> {
        self.model.network.file()
    }
}

//! Learning the evaluation from races of the network against itself.

mod boards;
mod model;
mod selfplay;

use bytemuck::bytes_of_mut;
use model::{Descent, Model};
use rand::seq::SliceRandom;
use selfplay::Game;
use tetrarch_core::cpu::InstructionSet;
use tetrarch_core::floats::FloatKernel;
use tetrarch_core::{Learner, Result, RoundReport, Seed, SelfPlay, TrainingPlan, with_cpu};
use tetrarch_search::Table;

use crate::best::network::Network;

/// The players take up the new weights after this many games.
const GAMES_PER_FIT: u32 = 2500;
const GAMES_PER_JOB: u32 = 50;
const PASSES: usize = 2;
const BATCH: usize = 512;
const RATE: f32 = 1.5e-3;
/// The live fruit up to which a position counts as an endgame, and as a middle game.
const PARTS: [(&str, u32); 3] = [("opening", u32::MAX), ("middle", 14), ("end", 7)];

pub(crate) struct Trainer {
    plan: TrainingPlan,
    model: Box<Model>,
    kernel: InstructionSet,
}

/// For each part of the game, the sum of the squared errors and their count.
type Errors = [(f64, u64); PARTS.len()];

impl Trainer {
    pub fn new(plan: TrainingPlan, weights: Option<&[u8]>, kernel: InstructionSet) -> Result<Self> {
        let mut model = bytemuck::zeroed_box::<Model>();
        match weights {
            Some(bytes) => model.network = *Network::read(bytes)?,
            None => model.randomise(&mut plan.seed.random()),
        }
        model.steady();
        Ok(Self { plan, model, kernel })
    }

    fn play_games(
        &self,
        network: &Network,
        games: u32,
        seed: Seed,
        play: SelfPlay,
    ) -> Option<Vec<Game>> {
        let prepare = |job: u32| (Table::small(), seed.child(job.into()).random());
        play.games(games, GAMES_PER_JOB, prepare, |(table, random), _| {
            with_cpu!(self.kernel, cpu => selfplay::play(cpu, network, table, self.plan.depth, random))
        })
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
    let [mut shown, held_out] = SelfPlay::hold_out(games).map(|games| {
        let samples =
            games.into_iter().flat_map(|game| game.samples.iter().map(|it| (&game.terrain, it)));
        samples.collect::<Vec<_>>()
    });
    let mut random = seed.random();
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
    for (terrain, (race, label)) in held_out {
        let part = PARTS.iter().rposition(|(_, most)| race.stakes.live.count_ones() <= *most);
        let (squares, count) = &mut errors[part.unwrap_or_default()];
        *squares += f64::from(model.network.value(kernel, terrain, race) - label).powi(2);
        *count += 1;
    }
    shown.len() as u64
}

impl Learner for Trainer {
    fn round(&mut self, round: u32, play: SelfPlay) -> Option<RoundReport> {
        let (plan, mut model) = (self.plan, self.model.clone());
        let (mut positions, mut errors) = (0, Errors::default());
        for first in (0..plan.games).step_by(GAMES_PER_FIT as usize) {
            let played = u64::from(round) * u64::from(plan.games) + u64::from(first);
            let (seed, count) = (plan.seed.child(played), (plan.games - first).min(GAMES_PER_FIT));
            let games = self.play_games(&model.network, count, seed, play)?;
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

    fn state(&mut self) -> &mut [u8] {
        bytes_of_mut(&mut *self.model)
    }

    fn weights(&self) -> Vec<u8> {
        self.model.network.file()
    }
}

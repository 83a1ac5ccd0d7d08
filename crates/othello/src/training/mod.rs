//! Training: each round plays self-play games with the present network, then fits it to them.

mod fit;
mod model;
mod selfplay;

use bytemuck::bytes_of_mut;
use model::PatternModel;
use rand::seq::SliceRandom;
use selfplay::{OthelloSample, SOLVED_EMPTIES};
use tetrarch_core::cpu::InstructionSet;
use tetrarch_core::{Limit, Result, Seed, with_cpu};
use tetrarch_nn::{Learner, RoundReport, SelfPlay, TrainingPlan};
use tetrarch_search::{HugeBox, IterativeDeepening, SearchBudget, TranspositionTable};

use crate::endgame::{EndgameConfig, EndgameParameters};
use crate::kernel::OthelloKernel;
use crate::midgame::{MidgameConfig, MidgameParameters, MidgameTree};
use crate::network::{EvalCache, PatternNetwork};

/// Playing a position costs some twenty times as much as fitting to it, so each is used again.
const EPOCHS: usize = 3;
/// The learning rate is lowered after this many.
const SAMPLES_PER_STEP: usize = 1 << 18;
/// Games that a thread plays with one allocation of the TT.
const GAMES_PER_JOB: u32 = 128;

pub(crate) struct OthelloTrainer {
    plan: TrainingPlan,
    model: HugeBox<PatternModel>,
    kernel: InstructionSet,
}

impl OthelloTrainer {
    pub fn new(plan: TrainingPlan, weights: Option<&[u8]>, kernel: InstructionSet) -> Result<Self> {
        let model = match weights {
            Some(bytes) => PatternModel::from_network(&*PatternNetwork::from_bytes(bytes)?),
            None => PatternModel::randomly_initialised(&mut plan.seed.random()),
        };
        Ok(Self { plan, model, kernel })
    }

    fn play_games(
        &self,
        kernel: impl OthelloKernel,
        seed: Seed,
        play: SelfPlay,
    ) -> Option<Vec<Vec<OthelloSample>>> {
        let network = &self.model.quantised();
        let midgame_config = &MidgameConfig::new(&MidgameParameters::default());
        let endgame_config = &EndgameConfig::new(&EndgameParameters::default());
        let TrainingPlan { games, depth, .. } = self.plan;
        let prepare = |_| (TranspositionTable::small(), EvalCache::new());
        play.games(games, GAMES_PER_JOB, prepare, |(tt, cache), game| {
            tt.clear();
            let tree = MidgameTree { kernel, network, cache, config: midgame_config };
            let budget = &SearchBudget::new(Limit::None, 0, play.stop);
            let search = IterativeDeepening { tree, tt, budget, threads: 1 };
            let samples = kernel.run(
                #[inline(always)]
                || {
                    selfplay::play(
                        search,
                        endgame_config,
                        depth,
                        &mut seed.child(game.into()).random(),
                    )
                },
            );
            samples.unwrap_or_default()
        })
    }

    fn fit_to(
        &mut self,
        kernel: impl OthelloKernel,
        samples: &mut [OthelloSample],
        round: u32,
        seed: Seed,
    ) {
        let mut random = seed.random();
        let TrainingPlan { rounds, rate, .. } = self.plan;
        let steps = EPOCHS * samples.len().div_ceil(SAMPLES_PER_STEP);
        let mut steps_done = (0..steps).map(|step| step as f32 / steps as f32);
        for _ in 0..EPOCHS {
            samples.shuffle(&mut random);
            for (samples, done) in samples.chunks(SAMPLES_PER_STEP).zip(&mut steps_done) {
                // The learning rate decays linearly to zero over the run.
                let rate_scale = rate * (1.0 - (round as f32 + done) / rounds as f32);
                kernel.run(
                    #[inline(always)]
                    || fit::train(&mut self.model, samples, rate_scale),
                );
            }
        }
    }

    /// The root-mean-square error of the quantised network in each part of the game.
    fn errors(&self, samples: &[OthelloSample]) -> Vec<(&'static str, f64)> {
        let network = self.model.quantised();
        let parts = [
            ("opening", 40..=60),
            ("middle", SOLVED_EMPTIES + 1..=39),
            ("solved", 0..=SOLVED_EMPTIES),
        ];
        let error = |(name, empties): (_, std::ops::RangeInclusive<u32>)| {
            let squares: Vec<_> = (samples.iter())
                .filter(|sample| empties.contains(&sample.inputs.board.empty_count()))
                .map(|sample| {
                    f64::from(network.forward(sample.inputs)) / 100.0 - f64::from(sample.label)
                })
                .map(|error| error * error)
                .collect();
            (name, (squares.iter().sum::<f64>() / squares.len().max(1) as f64).sqrt())
        };
        parts.into_iter().map(error).collect()
    }
}

impl Learner for OthelloTrainer {
    fn round(&mut self, round: u32, play: SelfPlay) -> Option<RoundReport> {
        let seed = self.plan.seed.child(round.into());
        let games = with_cpu!(self.kernel, kernel => self.play_games(kernel, seed, play))?;
        let [mut fitted, held_out] = SelfPlay::hold_out(games).map(|games| games.concat());
        with_cpu!(self.kernel, kernel => self.fit_to(kernel, &mut fitted, round, seed));
        Some(RoundReport {
            positions: fitted.len() as u64,
            held_out_errors: self.errors(&held_out),
        })
    }

    fn state(&mut self) -> &mut [u8] {
        bytes_of_mut(&mut *self.model)
    }

    fn weights(&self) -> Vec<u8> {
        self.model.quantised().file_contents()
    }
}

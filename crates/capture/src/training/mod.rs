//! Learning both networks together, in self-play and against scripted teams.

mod fit;
mod mazes;
mod model;
mod openings;
mod selfplay;

use std::sync::Arc;

use bytemuck::{bytes_of, bytes_of_mut};
use model::Model;
use rayon::prelude::*;
use selfplay::{Lessons, Players};
use tetrarch_core::cpu::InstructionSet;
use tetrarch_core::{
    Error, Learner, Result, RoundReport, Seed, StopSignal, TrainingPlan, with_cpu,
};

use crate::best::network::{self, Networks};
use crate::best::terrain::Terrain;
use crate::kernel::Kernel;

/// A maze's tables cost about as much as a game.
const GAMES_PER_MAZE: u32 = 6;
/// The teams take up the new weights after this many games.
const GAMES_PER_FIT: u32 = 16 * GAMES_PER_MAZE;
/// The chance that a team is a scripted one.
const SCRIPTED_SHARE: f64 = 0.15;
/// Networks that know nothing never leave their start. For this many games, scripted teams play
/// less and less often in their place, and the instinct is only a copy of the judgement.
const APPRENTICESHIP: u64 = 8000;

pub(crate) struct Trainer {
    plan: TrainingPlan,
    /// The judgement, and the instinct.
    models: Box<[Model; 2]>,
    is_novice: bool,
    threads: rayon::ThreadPool,
    kernel: InstructionSet,
}

impl Trainer {
    pub fn new(
        plan: TrainingPlan,
        weights: Option<&[u8]>,
        threads: usize,
        kernel: InstructionSet,
    ) -> Result<Self> {
        if plan.depth != 1 {
            return Err(Error::input("--depth: the teams that train do not search"));
        }
        let (mut models, weights) =
            (bytemuck::zeroed_box::<[Model; 2]>(), weights.map(network::from_bytes).transpose()?);
        for (head, model) in models.iter_mut().enumerate() {
            match &weights {
                Some(weights) => model.start_from(&weights[head]),
                None => model.randomise(&mut plan.seed.random()),
            }
        }
        let threads = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        let threads = threads.map_err(|error| Error::Failure(error.to_string()))?;
        Ok(Self { plan, models, is_novice: weights.is_none(), threads, kernel })
    }
}

fn play(
    kernel: impl Kernel,
    players: &Players,
    games: u32,
    seed: Seed,
    on_game: &(dyn Fn() + Sync),
) -> Vec<Lessons> {
    let on_one_maze = |maze: u32| {
        let (mut random, mut lessons) = (seed.child(maze.into()).random(), Lessons::default());
        let terrain = Arc::new(Terrain::new(Arc::new(mazes::draw(&mut random))));
        for _ in 0..(games - maze * GAMES_PER_MAZE).min(GAMES_PER_MAZE) {
            players.play(kernel, &terrain, &mut random, &mut lessons);
            on_game();
        }
        lessons
    };
    (0..games.div_ceil(GAMES_PER_MAZE)).into_par_iter().map(on_one_maze).collect()
}

impl Trainer {
    /// Plays and fits the games from number `played` on. Returns the samples' count and squared error.
    fn learn(
        &self,
        kernel: impl Kernel,
        models: &mut [Model; 2],
        played: u64,
        games: u32,
        on_game: &(dyn Fn() + Sync),
    ) -> (u64, f64) {
        let (plan, [judgement, instinct]) = (&self.plan, models);
        let watching =
            if self.is_novice { 1.0 - played as f64 / APPRENTICESHIP as f64 } else { 0.0 };
        let networks = &Arc::new(Networks::new([&judgement.mean, &instinct.weights]));
        let players = Players { networks, scripted_share: watching.max(SCRIPTED_SHARE) };
        let seed = plan.seed.child(played);
        let lessons = play(kernel, &players, games, seed, on_game);
        let samples: Vec<_> = lessons.iter().flat_map(|it| &it.samples).collect();
        let decisions =
            lessons.iter().flat_map(|it| &it.decisions).filter(|_| watching <= 0.0).collect();
        let pace = plan.rate * (1.0 - played as f32 / (plan.rounds as f32 * plan.games as f32));
        let count = samples.len() as u64;
        let (squares, ()) = rayon::join(
            || fit::judgement(kernel, judgement, samples, pace, seed),
            || fit::instinct(kernel, instinct, decisions, pace, seed),
        );
        if watching > 0.0 {
            instinct.start_from(&judgement.mean);
        }
        (count, squares)
    }
}

impl Learner for Trainer {
    fn round(
        &mut self,
        round: u32,
        stop: &StopSignal,
        on_game: &(dyn Fn() + Sync),
    ) -> Option<RoundReport> {
        let (games, mut models) = (self.plan.games, bytemuck::zeroed_box::<[Model; 2]>());
        bytes_of_mut(&mut *models).copy_from_slice(bytes_of(&*self.models));
        let (mut positions, mut squares) = (0, 0.0);
        for first in (0..games).step_by(GAMES_PER_FIT as usize) {
            let played = u64::from(round) * u64::from(games) + u64::from(first);
            let games = (games - first).min(GAMES_PER_FIT);
            let learnt = self.threads.install(|| with_cpu!(self.kernel, kernel => self.learn(kernel, &mut models, played, games, on_game)));
            if stop.is_raised() {
                return None;
            }
            (positions, squares) = (positions + learnt.0, squares + learnt.1);
        }
        self.models = models;
        let error = 100.0 * (squares / positions.max(1) as f64).sqrt();
        Some(RoundReport { positions, held_out_errors: vec![("gain", error)] })
    }

    fn state(&self) -> Vec<u8> {
        bytes_of(&*self.models).to_vec()
    }

    fn restore(&mut self, state: &[u8]) -> Result<()> {
        if state.len() != size_of_val(&*self.models) {
            return Err(Error::input("the saved model has the wrong length"));
        }
        bytes_of_mut(&mut *self.models).copy_from_slice(state);
        Ok(())
    }

    fn weights(&self) -> Vec<u8> {
        network::to_bytes(self.models.each_ref().map(|model| &model.mean))
    }
}

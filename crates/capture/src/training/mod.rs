//! Learning both networks together, in self-play and against scripted teams.

mod fit;
mod mazes;
mod model;
mod openings;
mod selfplay;

use std::sync::Arc;

use bytemuck::{bytes_of, bytes_of_mut};
use model::Model;
use selfplay::{Lessons, Players};
use tetrarch_core::cpu::InstructionSet;
use tetrarch_core::{Error, Learner, Result, RoundReport, Seed, SelfPlay, TrainingPlan, with_cpu};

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
    kernel: InstructionSet,
}

impl Trainer {
    pub fn new(plan: TrainingPlan, weights: Option<&[u8]>, kernel: InstructionSet) -> Result<Self> {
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
        Ok(Self { plan, models, is_novice: weights.is_none(), kernel })
    }
}

fn play_games(
    kernel: impl Kernel,
    players: &Players,
    games: u32,
    seed: Seed,
    play: SelfPlay,
) -> Option<Vec<Lessons>> {
    let draw_maze = |maze: u32| {
        let mut random = seed.child(maze.into()).random();
        (Arc::new(Terrain::new(Arc::new(mazes::draw(&mut random)))), random)
    };
    play.games(games, GAMES_PER_MAZE, draw_maze, |(terrain, random), _| {
        let mut lessons = Lessons::default();
        players.play(kernel, terrain, random, &mut lessons);
        lessons
    })
}

impl Trainer {
    /// Plays and fits the games from number `played` on. Returns the samples' count and squared error.
    fn learn(
        &self,
        kernel: impl Kernel,
        models: &mut [Model; 2],
        played: u64,
        games: u32,
        play: SelfPlay,
    ) -> Option<(u64, f64)> {
        let (plan, [judgement, instinct]) = (&self.plan, models);
        let watching =
            if self.is_novice { 1.0 - played as f64 / APPRENTICESHIP as f64 } else { 0.0 };
        let networks = &Arc::new(Networks::new([&judgement.mean, &instinct.weights]));
        let players = Players { networks, scripted_share: watching.max(SCRIPTED_SHARE) };
        let seed = plan.seed.child(played);
        let lessons = play_games(kernel, &players, games, seed, play)?;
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
        Some((count, squares))
    }
}

impl Learner for Trainer {
    fn round(&mut self, round: u32, play: SelfPlay) -> Option<RoundReport> {
        let (games, mut models) = (self.plan.games, bytemuck::zeroed_box::<[Model; 2]>());
        bytes_of_mut(&mut *models).copy_from_slice(bytes_of(&*self.models));
        let (mut positions, mut squares) = (0, 0.0);
        for first in (0..games).step_by(GAMES_PER_FIT as usize) {
            let played = u64::from(round) * u64::from(games) + u64::from(first);
            let games = (games - first).min(GAMES_PER_FIT);
            let learnt = with_cpu!(self.kernel, kernel => self.learn(kernel, &mut models, played, games, play))?;
            (positions, squares) = (positions + learnt.0, squares + learnt.1);
        }
        self.models = models;
        let error = 100.0 * (squares / positions.max(1) as f64).sqrt();
        Some(RoundReport { positions, held_out_errors: vec![("gain", error)] })
    }

    fn state(&mut self) -> &mut [u8] {
        bytes_of_mut(&mut *self.models)
    }

    fn weights(&self) -> Vec<u8> {
        network::to_bytes(self.models.each_ref().map(|model| &model.mean))
    }
}

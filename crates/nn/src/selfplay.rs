//! Sharing out the games of a shard, so that their results do not depend on threads.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use tetrarch_core::cpu::InstructionSet;
use tetrarch_core::{Seed, StopSignal};

/// With the teacher and its league, all that the samples of a shard depend on.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct ShardPlan {
    /// The origin of every random choice.
    pub seed: u64,
    /// How many games it has.
    pub games: u32,
    /// The depth of the searches that choose and score their moves.
    pub depth: u8,
    /// How much help the teacher needs, from 1 for random weights down to 0.
    pub warm_up: f64,
    /// The share of games in which one side is a member of the league.
    #[serde(default)]
    pub league_share: f64,
}

/// What a game needs in order to play a shard.
#[derive(Clone, Copy)]
pub struct SelfPlay<'a> {
    /// What to play.
    pub plan: ShardPlan,
    /// The weights files of other opponents, which do not learn.
    pub league: &'a [Vec<u8>],
    /// The instruction set, on which no result depends.
    pub kernel: InstructionSet,
    /// Ends the shard early.
    pub stop: &'a StopSignal,
    /// Is called after each game.
    pub on_game: &'a (dyn Fn() + Sync),
}

impl SelfPlay<'_> {
    /// Plays the shard by [`play_in_jobs`]. Each job and each game has a seed of its own.
    pub fn games<S, T: Send>(
        self,
        per_job: u32,
        prepare: impl Fn(Seed) -> S + Sync,
        play: impl Fn(&mut S, Seed) -> T + Sync,
    ) -> Option<Vec<T>> {
        let [of_jobs, of_games] = [0, 1].map(|part| Seed(self.plan.seed).child(part));
        let prepare = |job: u32| prepare(of_jobs.child(job.into()));
        play_in_jobs(self.plan.games, per_job, self.stop, prepare, |shared, game| {
            let played = play(shared, of_games.child(game.into()));
            (self.on_game)();
            played
        })
    }
}

/// Plays games numbered from 0 on rayon's threads, and returns them in order, or `None` if it was
/// stopped. Each job of `per_job` games shares what `prepare` makes of the job's number.
pub fn play_in_jobs<S, T: Send>(
    games: u32,
    per_job: u32,
    stop: &StopSignal,
    prepare: impl Fn(u32) -> S + Sync,
    play: impl Fn(&mut S, u32) -> T + Sync,
) -> Option<Vec<T>> {
    let job = |job: u32| {
        let mut shared = None;
        let numbers = job * per_job..games.min((job + 1) * per_job);
        let game = |game| play(shared.get_or_insert_with(|| prepare(job)), game);
        numbers.take_while(|_| !stop.is_raised()).map(game).collect::<Vec<_>>()
    };
    let played = (0..games.div_ceil(per_job)).into_par_iter().flat_map_iter(job).collect();
    (!stop.is_raised()).then_some(played)
}

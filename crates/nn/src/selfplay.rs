//! Sharing out the games of a round of training, so that their results do not depend on threads.

use rayon::prelude::*;
use tetrarch_core::StopSignal;

/// One game in this many is only measured against, never fitted to.
const HELD_OUT_EVERY: usize = 32;

/// What a [`Learner`](crate::Learner) needs in order to play a round.
#[derive(Clone, Copy)]
pub struct SelfPlay<'a> {
    /// Ends the round early.
    pub stop: &'a StopSignal,
    /// Is called after each game.
    pub on_game: &'a (dyn Fn() + Sync),
}

impl SelfPlay<'_> {
    /// Plays games numbered from 0 on rayon's threads, and returns them in order, or `None` if it was
    /// stopped. Each job of `per_job` games shares what `prepare` makes of the job's number.
    pub fn games<S, T: Send>(
        self,
        games: u32,
        per_job: u32,
        prepare: impl Fn(u32) -> S + Sync,
        play: impl Fn(&mut S, u32) -> T + Sync,
    ) -> Option<Vec<T>> {
        let job = |job: u32| {
            let mut shared = None;
            let numbers = job * per_job..games.min((job + 1) * per_job);
            let game = |game| play(shared.get_or_insert_with(|| prepare(job)), game);
            let numbers = numbers.take_while(|_| !self.stop.is_raised());
            numbers.map(game).inspect(|_| (self.on_game)()).collect::<Vec<_>>()
        };
        let played = (0..games.div_ceil(per_job)).into_par_iter().flat_map_iter(job).collect();
        (!self.stop.is_raised()).then_some(played)
    }

    /// Divides games into those to fit to, and a few to measure against.
    pub fn hold_out<T>(games: impl IntoIterator<Item = T>) -> [Vec<T>; 2] {
        let mut parts = [Vec::new(), Vec::new()];
        for (index, game) in games.into_iter().enumerate() {
            parts[usize::from(index % HELD_OUT_EVERY == 0)].push(game);
        }
        parts
    }
}

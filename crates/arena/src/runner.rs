//! Sharing the pairs of a match between threads.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc;

use tetrarch_core::{Error, Game, Limit, PlayerSpec, Resources, Result, Seed, Side, StopSignal};

use crate::referee::{Contestant, GameResult, play_game};
use crate::{Openings, Tally};

/// Games between A and B, in pairs that share an opening and swap sides.
pub struct Match<G: Game> {
    /// A, then B.
    pub players: [PlayerSpec; 2],
    /// If this is odd, the last game has no partner.
    pub games: u64,
    /// For each player that has no limit of its own.
    pub limit: Limit,
    /// Where the pairs start.
    pub openings: Openings<G>,
    /// The origin of the players' and the openings' random choices.
    pub seed: Seed,
    /// Games played at once.
    pub jobs: usize,
    /// What each player may use.
    pub resources: Resources,
}

impl<G: Game> Match<G> {
    fn contestants(&self) -> Result<[Contestant<G>; 2]> {
        let [a, b] = self.players.each_ref().map(|spec| {
            let player = G::player(spec, &self.resources)?;
            Ok(Contestant { player, limit: spec.limit().unwrap_or(self.limit) })
        });
        Ok([a?, b?])
    }

    fn play_pair(
        &self,
        contestants: &mut [Contestant<G>; 2],
        pair: u64,
        stop: &StopSignal,
    ) -> Option<Vec<GameResult>> {
        let seed = self.seed.child(pair);
        let opening = self.openings.for_pair(pair, seed);
        let sides = Side::BOTH.into_iter().take((self.games - 2 * pair).min(2) as usize);
        let game = |side_of_a: Side| {
            // Seeds go with the side, so that two equal players split every pair.
            for (contestant, side) in contestants.iter_mut().zip([side_of_a, side_of_a.other()]) {
                contestant.player.new_game(seed.child(side.index() as u64));
            }
            play_game(contestants, opening.clone(), side_of_a, stop)
        };
        sides.map(game).collect()
    }
}

/// Plays a match, or as many whole pairs as come before `stop`. `on_progress` hears the score
/// after each pair. Under a depth or node limit the result does not depend on the job count.
pub fn play_match<G: Game>(
    contest: &Match<G>,
    stop: &StopSignal,
    mut on_progress: impl FnMut(&Tally),
) -> Result<Tally> {
    let pairs = contest.games.div_ceil(2);
    let jobs = (contest.jobs as u64).min(pairs);
    let tables = (0..jobs).map(|_| contest.contestants()).collect::<Result<Vec<_>>>()?;
    let next_pair = &AtomicU64::new(0);
    let (sender, receiver) = mpsc::sync_channel(1024);
    std::thread::scope(|scope| {
        for mut contestants in tables {
            let sender = sender.clone();
            let job = move || {
                let claim =
                    || Some(next_pair.fetch_add(1, Ordering::Relaxed)).filter(|&pair| pair < pairs);
                while let Some(pair) = claim()
                    && let Some(results) = contest.play_pair(&mut contestants, pair, stop)
                    && sender.send(results).is_ok()
                {}
            };
            let started = std::thread::Builder::new().spawn_scoped(scope, job);
            started.map_err(|error| Error::Failure(format!("cannot start a job: {error}")))?;
        }
        drop(sender);
        let mut tally = Tally::default();
        for results in receiver {
            tally.add(&results);
            on_progress(&tally);
        }
        Ok(tally)
    })
}

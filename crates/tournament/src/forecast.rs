//! How many games a tournament has yet to play, and about how long they will take.

use std::collections::HashMap;
use std::time::Duration;

use tetrarch_arena::{Detail, GameRunner, Schedule, ScheduledGame, trial};
use tetrarch_core::{Limit, PlayedMove, Result, StopSignal};
use tetrarch_protocol::{Entry, PathResolver, ResolvedEntry};

use crate::Tournament;
use crate::participants::Participant;
use crate::rounds::Rounds;

/// For which one built-in player of each kind is watched.
const SAMPLE_TIME: Duration = Duration::from_millis(250);
/// The usual cost of starting a guest.
const START_SECONDS: f64 = 0.1;

/// What a run would do.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Forecast {
    /// The games that are not stored yet. In later rounds of a Swiss tournament, some may be.
    pub games: u64,
    /// The guests that are yet to be checked.
    pub checks: usize,
    /// The time for those games, one after another.
    pub time: Duration,
    /// The guests that have never played, and so are taken to use all the time that they have.
    pub unknown: usize,
}

fn mean_seconds<'a>(moves: impl Iterator<Item = &'a PlayedMove>) -> f64 {
    let (count, time) = moves.fold((0, Duration::ZERO), |(count, time), step| {
        (count + 1, time + step.time.unwrap_or_default())
    });
    time.as_secs_f64() / f64::from(count.max(1))
}

impl Tournament<'_> {
    /// Starts no guest, and changes no file.
    pub fn forecast(&self, stop: &StopSignal) -> Result<Forecast> {
        let mut rounds = Rounds::new(self, &self.participants);
        let mut forecast = Forecast::default();
        let mut games_of = vec![0; self.participants.len()];
        while rounds.rounds_left > 0 {
            let round =
                rounds.next_round(self.database.as_ref().filter(|_| forecast.games == 0))?;
            forecast.games += round.pending.len() as u64;
            let is_played = |pair: &[usize; 2]| {
                pair.iter().all(|&it| self.participants[it].entrant.fault.is_none())
            };
            round
                .pending
                .iter()
                .map(|paired_game| paired_game.pair)
                .filter(is_played)
                .flatten()
                .for_each(|it| games_of[it] += 1);
        }
        // Who meets whom in the knockout is not known before that.
        let knockout = if forecast.games > 0 { self.games() - self.league_games } else { 0 };
        let growth = 1.0 + knockout as f64 / forecast.games.max(1) as f64;
        forecast.games += knockout;
        forecast.checks = self.unchecked.len();
        if games_of.iter().all(|&games| games == 0) {
            return Ok(forecast);
        }
        let known = self.database.as_ref().map(|database| database.seconds_a_game()).transpose()?;
        let known = HashMap::<_, _>::from_iter(known.unwrap_or_default());
        let scheduled = Schedule::new(&self.setups, self.seed()).scheduled(0);
        let moves = self.moves_a_side(&scheduled, stop)?;
        let mut sampled = HashMap::new();
        for (participant, games) in
            self.participants.iter().zip(games_of).filter(|(_, games)| *games > 0)
        {
            let launch = &participant.launch;
            let mut seconds = known.get(&participant.identity).copied();
            if seconds.is_none() && !launch.is_guest {
                let kind = (launch.spec.split(':').next(), participant.limit.map(Limit::as_option));
                if !sampled.contains_key(&kind) {
                    sampled
                        .insert(kind.clone(), moves * self.sample(participant, &scheduled, stop)?);
                }
                seconds = Some(sampled[&kind]);
            }
            forecast.unknown += usize::from(seconds.is_none());
            let seconds = seconds.unwrap_or_else(|| self.allowance(participant.limit, moves));
            let start =
                if launch.is_guest && self.conditions.restart { START_SECONDS } else { 0.0 };
            forecast.time += Duration::from_secs_f64((seconds + start) * f64::from(games) * growth);
        }
        Ok(forecast)
    }

    /// The length of a game between two quick but sensible players, by half.
    fn moves_a_side(&self, scheduled: &ScheduledGame, stop: &StopSignal) -> Result<f64> {
        let limit = Some(Limit::Nodes(self.rulebook.few_nodes()));
        let start = || "best".parse::<Entry>()?.start(self.rulebook, limit, &self.conditions, stop);
        let played =
            GameRunner::new([start()?, start()?], self.conditions.margin, Detail::Moves, stop)
                .play(scheduled);
        Ok(played.map_or(0.0, |played| played.moves.len() as f64 / 2.0))
    }

    /// The seconds that a built-in player takes over a move.
    fn sample(
        &self,
        participant: &Participant,
        scheduled: &ScheduledGame,
        stop: &StopSignal,
    ) -> Result<f64> {
        let resolved = ResolvedEntry::new(
            &participant.launch.spec,
            PathResolver { home: self.config.home.clone(), copy: None },
        )?;
        let running =
            resolved.start(self.rulebook, participant.limit, &self.conditions, None, stop)?;
        let moves =
            trial(running, scheduled, self.conditions.margin, SAMPLE_TIME, stop).map(|it| it.moves);
        Ok(mean_seconds(
            moves.iter().flatten().filter(|step| step.seat.side() == scheduled.side_of_a),
        ))
    }

    /// The seconds that a guest has for a game, or with no limit in time, the usual ones.
    fn allowance(&self, limit: Option<Limit>, moves: f64) -> f64 {
        match limit {
            Some(Limit::Time(time)) => moves * time.as_secs_f64(),
            Some(Limit::Clock(clock)) => {
                clock.remaining.as_secs_f64() + moves * clock.increment.as_secs_f64()
            }
            _ => self.allowance(Some(self.conditions.default_limit), moves),
        }
    }
}

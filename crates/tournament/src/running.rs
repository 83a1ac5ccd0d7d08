//! A run of a tournament: the checks, and then the rounds.

use std::time::{Duration, Instant};

use tetrarch_arena::{Database, Fault, Played, Schedule, TICK, Unsaved, bounded, half_points};
use tetrarch_core::{Error, Reason, Result, Side, StopSignal};
use tetrarch_protocol::{FileHistory, FileWatch, Identity, Moment, is_timeout};

use crate::Tournament;
use crate::dispatch::Dispatch;
use crate::season::{Bout, Season};
use crate::task::{Bench, Start, Task, Terms};

/// How a run is going.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum News<'a> {
    /// So many checks are done, of so many.
    Checked(usize, usize),
    /// An entry of this name is broken, with this fault.
    Broken(&'a str, &'a str),
    /// So many games have results.
    Played(u64),
    /// Something else that the organiser should know.
    Notice(&'a str),
}

enum Errand {
    Check(Identity),
    Game(Bout),
}

struct Run<'a> {
    dispatch: Dispatch<Errand>,
    terms: Terms,
    watch: FileWatch,
    bench: &'a Bench<'a>,
    stop: &'a StopSignal,
    on_news: &'a mut dyn FnMut(News),
    unsaved: Vec<Unsaved>,
    last_save: Instant,
    stored: u64,
    played: u64,
}

impl Run<'_> {
    fn record(&mut self, tournament: &Tournament, season: &mut Season, bout: Bout, played: Played) {
        let (winner, is_forfeit) = (played.result.winner, played.result.forfeit.is_some());
        season.score(bout, Side::BOTH.map(|side| half_points(winner, is_forfeit, side) as u64));
        let (start, players) =
            (&season.starts[bout.start], season.sides(bout).map(|it| &season.players[it]));
        self.unsaved.push(Unsaved::new(
            tournament.rulebook,
            &start.setup,
            start.seed(),
            players,
            played,
        ));
    }

    /// Looks at the files of the guests that run where they lie. Fails if one has been changed.
    fn check_files(&mut self, tournament: &Tournament, moment: Moment) -> Result<()> {
        let trial = |bot: usize| {
            let players = vec![tournament.watched[bot].clone()];
            let task =
                Task { terms: self.terms.clone(), players, starts: tournament.trial_starts() };
            bounded(self.stop, |stop| _ = task.perform(&Bench { stop, ..*self.bench }, |_, _| {}));
        };
        if self.watch.check(moment, trial) || moment != Moment::Play {
            tournament.store().save_file_history(&self.watch.history(moment))?;
        }
        if self.stop.is_raised() { Ok(()) } else { self.watch.refuse_edits() }
    }

    /// Saves what has been recorded, if there is much or the last time was `interval` ago.
    fn save(&mut self, tournament: &Tournament, interval: Duration) -> Result<()> {
        if self.unsaved.len() >= Unsaved::BATCH || self.last_save.elapsed() >= interval {
            self.check_files(tournament, Moment::Play)?;
            let games = std::mem::take(&mut self.unsaved);
            if !games.is_empty() {
                tournament.store().save_counted(&games, &self.terms.rules, self.stop)?;
            }
            (self.played, self.last_save) = (self.played + games.len() as u64, Instant::now());
            (self.on_news)(News::Played(self.stored + self.played));
        }
        Ok(())
    }
}

impl Tournament<'_> {
    /// Checks new guests and plays the games that are not stored, until all are done or `stop` is
    /// raised. Returns how many it has added, unless it was stopped before the first round.
    pub fn play(
        &mut self,
        stop: &StopSignal,
        on_news: &mut dyn FnMut(News),
    ) -> Result<Option<u64>> {
        let workspace =
            self.workspace.as_ref().ok_or_else(|| Error::input("a dry run plays no game"))?;
        let (scratch, halt) = (workspace.folder.clone(), StopSignal::default());
        let bench = Bench {
            rulebook: self.rulebook,
            parcels: &[],
            scratch: &scratch,
            usual: self.conditions,
            stop: &halt,
        };
        let watch = self.watch.take().ok_or_else(|| Error::input("it has been played"))?;
        self.store().admit_tournaments(self.secret_seed)?;
        let versions = std::mem::take(&mut self.submitted);
        self.store().save_file_history(&FileHistory { versions, ..FileHistory::default() })?;
        self.store().save_file_history(&watch.history(Moment::Start))?;
        std::thread::scope(|scope| {
            let mut run = Run {
                dispatch: Dispatch::start(scope, self.runner, &bench)?,
                terms: Terms::new(self.plan, self.rulebook, &self.conditions),
                watch,
                bench: &bench,
                stop,
                on_news,
                unsaved: Vec::new(),
                last_save: Instant::now(),
                stored: 0,
                played: 0,
            };
            self.check(&mut run)?;
            let has_rounds = !stop.is_raised();
            if has_rounds {
                self.broken().for_each(|(name, fault)| (run.on_news)(News::Broken(name, fault)));
                let played = self.play_rounds(&mut run);
                played.and(run.save(self, Duration::ZERO))?;
            }
            run.dispatch.finish();
            run.check_files(self, Moment::End)?;
            for notice in run.watch.final_notices() {
                (run.on_news)(News::Notice(&notice));
            }
            Ok(has_rounds.then_some(run.played))
        })
    }

    fn store(&self) -> &Database {
        self.database.as_ref().expect("only a dry run has none")
    }

    /// One with each side.
    fn trial_starts(&self) -> Vec<Start> {
        let schedule = Schedule::new(&self.setups, self.seed());
        Vec::from([0, 1].map(|game| Start::of(&schedule.fixture(game))))
    }

    fn check(&mut self, run: &mut Run) -> Result<()> {
        let (starts, total) = (self.trial_starts(), self.unchecked.len());
        let mut waiting =
            Vec::from_iter(self.unchecked.iter().map(|(&check, twins)| (check, twins[0])));
        while !self.unchecked.is_empty() && !run.stop.is_raised() {
            (run.on_news)(News::Checked(total - self.unchecked.len(), total));
            while run.dispatch.has_room()
                && let Some((check, player)) = waiting.pop()
            {
                let players = vec![self.field[player].launch.clone()];
                let task = Task { terms: run.terms.clone(), players, starts: starts.clone() };
                run.dispatch.send(task, [Errand::Check(check)]);
            }
            let Some((Errand::Check(check), played)) = run.dispatch.receive()? else { continue };
            let fault = played.result.fault();
            let verdict =
                (fault.map(Fault::summary), fault.map(|it| it.errors.clone()).unwrap_or_default());
            // Slowness may be the machine's, in ways that we cannot measure.
            if !fault.is_some_and(|fault| is_timeout(&fault.forfeit)) {
                self.store().save_verdict(check, &verdict)?;
            }
            for player in self.unchecked.remove(&check).unwrap_or_default() {
                let entrant = &mut self.field[player].entrant;
                (entrant.fault, entrant.errors) = verdict.clone();
            }
        }
        Ok(())
    }

    fn play_rounds(&self, run: &mut Run) -> Result<()> {
        let (database, mut season) = (self.store(), Season::new(self, &self.field));
        let entries = season.players.iter().zip(&self.field);
        let rows = database.enter(
            &self.plan.title,
            entries.map(|(player, it)| (player.identity, &*it.name, &it.entrant)),
        )?;
        season.players.iter_mut().zip(&rows).for_each(|(player, &row)| player.row = row);
        while season.rounds_left > 0 && !run.stop.is_raised() {
            let round = season.next_round(Some(database))?;
            database
                .open_round(&round.stored, round.bye.map(|it| (rows[it], self.games_per_pair)))?;
            run.stored += round.stored.len() as u64;
            let mut pending = &round.pending[..];
            while !(pending.is_empty() && run.dispatch.is_idle() || run.stop.is_raised()) {
                if !pending.is_empty() && run.dispatch.has_room() {
                    let size = run.dispatch.task_size(pending.len());
                    let size = pending
                        .iter()
                        .take(size)
                        .take_while(|bout| bout.pair == pending[0].pair)
                        .count();
                    self.hand_out(run, &mut season, pending.split_off(..size).unwrap_or_default());
                } else if let Some((Errand::Game(bout), played)) = run.dispatch.receive()? {
                    run.record(self, &mut season, bout, played);
                }
                run.save(self, TICK)?;
            }
        }
        Ok(())
    }

    /// Sends games of one pair to be played, or records them as forfeits.
    fn hand_out(&self, run: &mut Run, season: &mut Season, bouts: &[Bout]) {
        let pair = bouts[0].pair.map(|player| &self.field[player]);
        if pair.iter().all(|competitor| competitor.entrant.fault.is_none()) {
            let players = pair.map(|competitor| competitor.launch.clone()).into();
            let starts = bouts.iter().map(|bout| season.starts[bout.start].clone()).collect();
            let task = Task { terms: run.terms.clone(), players, starts };
            return run.dispatch.send(task, bouts.iter().copied().map(Errand::Game));
        }
        for &bout in bouts {
            let lapse = |player: usize| {
                self.field[player].entrant.fault.as_ref().map(|it| Reason::Start.because(it))
            };
            let played =
                Played::forfeited(season.sides(bout).map(lapse), String::new(), Default::default());
            run.record(self, season, bout, played);
        }
    }
}

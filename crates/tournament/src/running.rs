//! A run of a tournament: the checks, and then the rounds.

use std::time::{Duration, Instant};

use tetrarch_arena::{
    Database, GameIndex, KeptStanding, ProgressWriter, Schedule, Standings, TICK, UnsavedGame,
    bounded, forfeited_game,
};
use tetrarch_core::{Error, Fault, GameRecord, Outcome, Reason, Result, StopSignal};
use tetrarch_protocol::{FileHistory, FileWatch, Identity, RunPhase, is_timeout};

use crate::Tournament;
use crate::dispatch::Dispatcher;
use crate::rounds::{PairedGame, Rounds};
use crate::task::{Task, TaskGame, TaskSettings, WorkerContext};

/// How a run is going.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum TournamentEvent<'a> {
    /// So many checks are done, of so many.
    Checked(usize, usize),
    /// An entry of this name is broken, with this fault.
    Broken(&'a str, &'a str),
    /// So many games have results, of so many.
    Played(u64, u64),
    /// Something else that the organiser should know.
    Notice(&'a str),
}

enum JobKey {
    Check(Identity),
    Game(PairedGame),
}

pub(crate) struct TournamentRun<'a> {
    dispatch: Dispatcher<JobKey>,
    settings: TaskSettings,
    watch: FileWatch,
    context: &'a WorkerContext<'a>,
    pub stop: &'a StopSignal,
    /// Whether the games that are played now count for the standings.
    pub counts: bool,
    on_event: &'a mut dyn FnMut(TournamentEvent),
    unsaved: Vec<UnsavedGame>,
    last_save: Instant,
    pub stored: u64,
    played: u64,
    progress: ProgressWriter,
}

impl TournamentRun<'_> {
    fn record(
        &mut self,
        tournament: &Tournament,
        rounds: &mut Rounds,
        paired_game: PairedGame,
        played: GameRecord,
    ) {
        let outcome = played.result.outcome().unwrap_or(Outcome::DRAW);
        rounds.score(paired_game, outcome, played.result.forfeit_reason());
        let start = &rounds.starts[paired_game.start];
        let players = rounds.sides(paired_game).map(|it| &rounds.players[it]);
        self.unsaved.push(UnsavedGame::new(
            tournament.rulebook,
            &start.setup,
            start.seed(),
            players,
            played,
        ));
    }

    /// Looks at the files of the guests that run where they lie. Fails if one has been changed.
    fn check_files(&mut self, tournament: &Tournament, moment: RunPhase) -> Result<()> {
        let trial = |bot: usize| {
            let players = vec![tournament.watched[bot].clone()];
            let task = Task {
                settings: self.settings.clone(),
                players,
                starts: tournament.trial_starts(),
            };
            bounded(self.stop, |stop| {
                _ = task.perform(&WorkerContext { stop, ..*self.context }, |_, _| {})
            });
        };
        if self.watch.check(moment, trial) || moment != RunPhase::Play {
            tournament.store().save_file_history(&self.watch.history(moment))?;
        }
        if self.stop.is_raised() { Ok(()) } else { self.watch.refuse_edits() }
    }

    /// Saves what has been recorded, if there is much or the last time was `interval` ago.
    fn save(&mut self, tournament: &Tournament, interval: Duration) -> Result<()> {
        if self.unsaved.len() >= UnsavedGame::BATCH || self.last_save.elapsed() >= interval {
            self.check_files(tournament, RunPhase::Play)?;
            let games = std::mem::take(&mut self.unsaved);
            if !games.is_empty() {
                tournament.store().save_games(
                    &games,
                    &self.settings.rules,
                    self.counts,
                    self.stop,
                )?;
            }
            self.played += games.len() as u64;
            self.last_save = Instant::now();
            self.progress.update(tournament.store(), self.stored + self.played);
            (self.on_event)(TournamentEvent::Played(self.stored + self.played, tournament.games()));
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
        on_event: &mut dyn FnMut(TournamentEvent),
    ) -> Result<Option<u64>> {
        let workspace =
            self.workspace.as_ref().ok_or_else(|| Error::input("a dry run plays no game"))?;
        let scratch = workspace.folder.clone();
        let halt = StopSignal::default();
        let context = WorkerContext {
            rulebook: self.rulebook,
            bundles: &[],
            scratch: &scratch,
            usual: self.conditions,
            stop: &halt,
        };
        let watch = self.watch.take().ok_or_else(|| Error::input("it has been played"))?;
        self.store().admit_tournaments(self.secret_seed)?;
        let versions = std::mem::take(&mut self.submitted);
        self.store().save_file_history(&FileHistory { versions, ..FileHistory::default() })?;
        self.store().save_file_history(&watch.history(RunPhase::Start))?;
        std::thread::scope(|scope| {
            let mut run = TournamentRun {
                dispatch: Dispatcher::start(scope, self.runner, &context)?,
                settings: TaskSettings::of_tournament(self.config, self.rulebook, &self.conditions),
                watch,
                context: &context,
                stop,
                counts: true,
                on_event,
                unsaved: Vec::new(),
                last_save: Instant::now(),
                stored: 0,
                played: 0,
                progress: ProgressWriter::new(self.games(), self.config.knockout.is_some()),
            };
            let ended = self.check_and_play(&mut run);
            let done = run.stored + run.played;
            let is_finished = ended.is_ok() && !stop.is_raised();
            run.progress.finish(self.store(), done, is_finished);
            let has_rounds = ended?;
            run.dispatch.finish();
            run.check_files(self, RunPhase::End)?;
            for notice in run.watch.final_notices() {
                (run.on_event)(TournamentEvent::Notice(&notice));
            }
            Ok(has_rounds.then_some(run.played))
        })
    }

    /// Returns whether it got as far as the rounds.
    fn check_and_play(&mut self, run: &mut TournamentRun) -> Result<bool> {
        self.check(run)?;
        if run.stop.is_raised() {
            return Ok(false);
        }
        self.broken()
            .for_each(|(name, fault)| (run.on_event)(TournamentEvent::Broken(name, fault)));
        let played = self.play_rounds(run);
        played.and(run.save(self, Duration::ZERO)).map(|()| true)
    }

    pub(crate) fn store(&self) -> &Database {
        self.database.as_ref().expect("only a dry run has none")
    }

    /// One with each side.
    fn trial_starts(&self) -> Vec<TaskGame> {
        let schedule = Schedule::new(&self.setups, self.seed());
        Vec::from([0, 1].map(|game| TaskGame::of(&schedule.scheduled(game))))
    }

    fn check(&mut self, run: &mut TournamentRun) -> Result<()> {
        let starts = self.trial_starts();
        let total = self.unchecked.len();
        let mut waiting =
            Vec::from_iter(self.unchecked.iter().map(|(&check, twins)| (check, twins[0])));
        while !self.unchecked.is_empty() && !run.stop.is_raised() {
            run.progress.update(self.store(), 0);
            (run.on_event)(TournamentEvent::Checked(total - self.unchecked.len(), total));
            while run.dispatch.has_room()
                && let Some((check, player)) = waiting.pop()
            {
                let players = vec![self.participants[player].launch.clone()];
                let task = Task { settings: run.settings.clone(), players, starts: starts.clone() };
                run.dispatch.send(task, [JobKey::Check(check)]);
            }
            let Some((JobKey::Check(check), played)) = run.dispatch.receive()? else { continue };
            let fault = played.result.fault();
            let verdict =
                (fault.map(Fault::summary), fault.map(|it| it.errors.clone()).unwrap_or_default());
            // Slowness may be the machine's, in ways that we cannot measure.
            if !fault.is_some_and(|fault| is_timeout(&fault.forfeit)) {
                self.store().save_verdict(check, &verdict)?;
            }
            for player in self.unchecked.remove(&check).unwrap_or_default() {
                let entrant = &mut self.participants[player].entrant;
                (entrant.fault, entrant.errors) = verdict.clone();
            }
        }
        Ok(())
    }

    fn play_rounds(&self, run: &mut TournamentRun) -> Result<()> {
        let database = self.store();
        let mut rounds = Rounds::new(self, &self.participants);
        let entries = rounds.players.iter().zip(&self.participants);
        let rows = database.enter(
            &self.config.title,
            &self.config.scoring,
            entries.map(|(player, it)| (player.identity, &*it.name, &it.entrant)),
        )?;
        rounds.players.iter_mut().zip(&rows).for_each(|(player, &row)| player.row = row);
        while rounds.rounds_left > 0 && !run.stop.is_raised() {
            let round = rounds.next_round(Some(database))?;
            database
                .open_round(&round.stored, round.bye.map(|it| (rows[it], self.games_per_pair)))?;
            run.stored += round.stored.len() as u64;
            self.play_games(run, &mut rounds, &round.pending)?;
        }
        if run.stop.is_raised() {
            return Ok(());
        }
        let mut game_index = GameIndex::default();
        database.extend_index(&mut game_index, u32::MAX)?;
        let Standings(standings) = Standings::of(&game_index);
        self.play_knockout(run, &mut rounds, &standings)?;
        if run.stop.is_raised() {
            return Ok(());
        }
        let names = self.config.public_names(&game_index.players);
        let kept = standings.iter().map(|line| KeptStanding::new(line, names[line.player].clone()));
        database.keep_run(&Vec::from_iter(kept))
    }

    /// Plays and stores games, of which those of one pair are together.
    pub(crate) fn play_games(
        &self,
        run: &mut TournamentRun,
        rounds: &mut Rounds,
        mut pending: &[PairedGame],
    ) -> Result<()> {
        while !(pending.is_empty() && run.dispatch.is_idle() || run.stop.is_raised()) {
            if !pending.is_empty() && run.dispatch.has_room() {
                let size = run.dispatch.task_size(pending.len());
                let size = pending
                    .iter()
                    .take(size)
                    .take_while(|paired_game| paired_game.pair == pending[0].pair)
                    .count();
                self.submit_games(run, rounds, pending.split_off(..size).unwrap_or_default());
            } else if let Some((JobKey::Game(paired_game), played)) = run.dispatch.receive()? {
                run.record(self, rounds, paired_game, played);
            }
            run.save(self, TICK)?;
        }
        run.save(self, Duration::ZERO)
    }

    /// Sends games of one pair to be played, or records them as forfeits.
    fn submit_games(
        &self,
        run: &mut TournamentRun,
        rounds: &mut Rounds,
        games_of_pair: &[PairedGame],
    ) {
        let pair = games_of_pair[0].pair.map(|player| &self.participants[player]);
        if pair.iter().all(|participant| participant.entrant.fault.is_none()) {
            let players = pair.map(|participant| participant.launch.clone()).into();
            let starts = games_of_pair
                .iter()
                .map(|paired_game| rounds.starts[paired_game.start].clone())
                .collect();
            let task = Task { settings: run.settings.clone(), players, starts };
            return run.dispatch.send(task, games_of_pair.iter().copied().map(JobKey::Game));
        }
        for &paired_game in games_of_pair {
            let failure = |player: usize| {
                self.participants[player].entrant.fault.as_ref().map(|it| Reason::Start.because(it))
            };
            let played = forfeited_game(
                rounds.sides(paired_game).map(failure),
                String::new(),
                Default::default(),
            );
            run.record(self, rounds, paired_game, played);
        }
    }
}

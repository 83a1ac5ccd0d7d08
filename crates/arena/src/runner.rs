//! Running a match: starting its players, sharing its games between jobs, and storing them.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use tetrarch_core::{Error, GameRecord, Limit, Result, Rulebook, Seed, Setups, StopSignal};
use tetrarch_protocol::{
    Conditions, CoreShare, Entry, Exclusions, FileWatch, RunPhase, RunningPlayer, Sandbox,
};

use crate::database::MatchStore;
use crate::game_runner::{Detail, GameRunner};
use crate::jobs::{JobPoll, JobPool, JobReporter};
use crate::ordered_tally::{FinishedGame, OrderedTally};
use crate::schedule::{Schedule, allows_books, opening_key};
use crate::{Database, RemoteRunner, ScheduledGame, Sprt, Tally};

/// Games between A and B, in pairs that share an opening and swap sides.
#[derive(Clone)]
#[non_exhaustive]
pub struct Match<'a> {
    /// The game and its rules.
    pub rulebook: &'a dyn Rulebook,
    /// A, then B.
    pub players: [Entry; 2],
    /// Where the pairs start.
    pub setups: Setups,
    /// For each player that has no limit of its own.
    pub limit: Option<Limit>,
    /// The most games to play. If this is odd, the last game has no partner.
    pub games: u64,
    /// No pair is begun after this long.
    pub duration: Option<Duration>,
    /// A test that ends the match as soon as it has decided.
    pub sprt: Option<Sprt>,
    /// The origin of the players' and the openings' random choices.
    pub seed: Seed,
    /// Games played at once.
    pub jobs: usize,
    /// What else the players are allowed.
    pub conditions: Conditions,
    /// Whether stored games hold the players' notes on their moves.
    pub keeps_notes: bool,
    /// The file that keeps its games. Those that it has already are not played.
    pub database: Option<PathBuf>,
    /// Files of the run's own, such as its openings, which are no part of any guest.
    pub own_files: Vec<PathBuf>,
    /// Off if the caller [watches](Self::watch_files) the guests' files itself.
    pub watches_files: bool,
    /// Where guests run, if not with the user's own rights.
    pub sandbox: Option<Sandbox>,
    /// Where the games are played, if not here. The players are still started here once.
    pub cluster: Option<Arc<dyn RemoteRunner>>,
}

/// A match whose players have all started.
pub struct StartedMatch<'a> {
    matchup: &'a Match<'a>,
    /// A and B for each job.
    players_by_job: Vec<[RunningPlayer; 2]>,
    store: Option<MatchStore<'a>>,
    /// Only where games are stored or processes start afresh does a change of files matter.
    files: Option<FileWatch>,
}

/// What the jobs share.
struct SharedState<'a> {
    ordered_tally: OrderedTally,
    store: Option<MatchStore<'a>>,
}

fn lock<'a, 'b>(shared: &'a Mutex<SharedState<'b>>) -> MutexGuard<'a, SharedState<'b>> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<'a> Match<'a> {
    /// A hundred games, one at a time.
    pub fn new(rulebook: &'a dyn Rulebook, players: [Entry; 2], setups: Setups) -> Self {
        Self {
            rulebook,
            players,
            setups,
            limit: None,
            games: 100,
            duration: None,
            sprt: None,
            seed: Seed::default(),
            jobs: 1,
            conditions: Conditions::default(),
            keeps_notes: false,
            database: None,
            own_files: Vec::new(),
            watches_files: true,
            sandbox: None,
            cluster: None,
        }
    }

    /// Starts both players for every job. One that cannot start refuses the match.
    pub fn seat(&self, stop: &StopSignal) -> Result<StartedMatch<'_>> {
        if let Setups::Listed(list) = &self.setups {
            list.first().ok_or_else(|| Error::input("a match needs at least one opening"))?;
            for entry in &self.players {
                list.iter().try_for_each(|setup| entry.check_setup(&**setup))?;
            }
        }
        let path = self.database.as_deref();
        let game = self.rulebook.game();
        // A new file is made only once the players have started.
        let database =
            path.map(|path| Database::open_if_present(path, game)).transpose()?.flatten();
        let mut files = None;
        if path.is_some() || self.watches_files && self.conditions.restart {
            let names = self.players.each_ref().map(Entry::to_string);
            let history = database.as_ref().map(|it| it.file_history(&[&names[0], &names[1]]));
            files = Some(self.watch_files(path, &history.transpose()?.unwrap_or_default())?);
        }
        let players_by_job = self.start_players(stop)?;
        if let Some(files) = &mut files {
            self.check_files(files, RunPhase::Start, stop);
        }
        let mut store = None;
        if let Some((path, files)) = path.zip(files.as_ref()) {
            let database = database.map_or_else(|| Database::open_or_create(path, game), Ok)?;
            database.save_file_history(&files.history(RunPhase::Start))?;
            store = Some(MatchStore::new(database, self, &players_by_job[0], files)?);
        }
        Ok(StartedMatch { matchup: self, players_by_job, store, files })
    }

    /// Its own files, which no copy of a guest holds.
    pub fn private_files(&self) -> Exclusions {
        let mut private = Exclusions::default();
        private.extend(&self.own_files);
        private.extend(self.database.iter().flat_map(|path| Database::files_at(path)));
        private
    }

    pub(crate) fn start_player(
        &self,
        player: &Entry,
        conditions: &Conditions,
        stop: &StopSignal,
    ) -> Result<RunningPlayer> {
        let Some(sandbox) = &self.sandbox else {
            return player.start(self.rulebook, self.limit, conditions, stop);
        };
        let private = self.private_files();
        player.start_in_sandbox(self.rulebook, self.limit, conditions, (sandbox, &private), stop)
    }

    /// Whether a player is on a clock and has features in Python, which runs one thread at a time.
    fn shares_an_interpreter(&self) -> bool {
        let is_timed = |player: &Entry| {
            let limit = player.limit().or(self.limit).unwrap_or(self.conditions.default_limit);
            let has_features = player.built_in().and_then(|spec| spec.options().features());
            has_features.is_some() && matches!(limit, Limit::Time(_) | Limit::Clock(_))
        };
        self.cluster.is_none() && self.players.iter().any(is_timed)
    }

    fn busy_jobs(&self) -> usize {
        if self.shares_an_interpreter() {
            return 1;
        }
        (self.jobs as u64).min(self.games).max(1) as usize
    }

    fn start_players(&self, stop: &StopSignal) -> Result<Vec<[RunningPlayer; 2]>> {
        let jobs = if self.cluster.is_some() { 1 } else { self.busy_jobs() };
        let start_both = |job: usize| {
            let mut conditions = self.conditions;
            conditions.resources.book &= allows_books(&self.setups);
            conditions.share = Some(CoreShare::of_job(job, jobs));
            let start = |entry: &Entry| self.start_player(entry, &conditions, stop);
            Ok([start(&self.players[0])?, start(&self.players[1])?])
        };
        let start_both = &start_both;
        let start_job = |job| {
            move |reporter: &JobReporter<_>| {
                start_both(job).map(|players| reporter.report((job, players)))
            }
        };
        let started = thread::scope(|scope| {
            JobPool::start(scope, &StopSignal::default(), (0..jobs).map(start_job))?
                .join()
                .into_iter()
                .collect::<Result<Vec<_>>>()
        });
        let mut started = started?;
        started.sort_by_key(|(job, _)| *job);
        Ok(started.into_iter().map(|(_, players)| players).collect())
    }
}

impl StartedMatch<'_> {
    /// What the user should know before play begins.
    pub fn notices(&self) -> impl Iterator<Item = &str> {
        let of_players = self.players_by_job[0].iter().flat_map(|running| &running.notices);
        of_players.chain(self.files.iter().flat_map(FileWatch::notices)).map(String::as_str)
    }

    /// What a move may cost A, and B.
    pub fn limits(&self) -> [Limit; 2] {
        self.players_by_job[0].each_ref().map(|running| running.limit)
    }

    /// A and B.
    pub fn running_players(&self) -> &[RunningPlayer; 2] {
        &self.players_by_job[0]
    }

    /// Plays the games that the database lacks, until all are done, the test decides, more would add
    /// nothing, or `stop` is raised. Among players that repeat, the result does not depend on the
    /// number of jobs.
    pub fn play(self, stop: &StopSignal, mut on_progress: impl FnMut(&Tally)) -> Result<Tally> {
        let Self { matchup, players_by_job, store, mut files } = self;
        let detail = match store {
            None => Detail::Result,
            Some(_) if matchup.keeps_notes => Detail::Notes,
            Some(_) => Detail::Moves,
        };
        let schedule = Schedule::new(&matchup.setups, matchup.seed);
        let halt = StopSignal::default();
        let ordered_tally = OrderedTally::new(matchup.games, schedule.openings(), matchup.sprt);
        let shared = Mutex::new(SharedState { ordered_tally, store });
        let training = Schedule::new(&matchup.setups, matchup.seed.child(u64::MAX));
        let mut save = |moment: RunPhase| {
            let has_news =
                files.as_mut().is_some_and(|files| matchup.check_files(files, moment, stop));
            let mut shared = lock(&shared);
            let done = shared.ordered_tally.tally.games();
            if let Some((store, files)) = shared.store.as_mut().zip(files.as_ref()) {
                if has_news || moment == RunPhase::End {
                    store.save_file_history(&files.history(moment))?;
                }
                store.save(stop)?;
                if moment == RunPhase::Play {
                    store.report_progress(done);
                }
            }
            let has_restarted =
                matchup.conditions.restart || shared.ordered_tally.tally.fault_counts() != [0; 2];
            match &files {
                Some(files) if has_restarted && !stop.is_raised() => files.refuse_edits(),
                _ => Ok(()),
            }
        };

        let started = Instant::now();
        let players_by_job = match matchup.cluster {
            Some(_) => {
                drop(players_by_job);
                Vec::from_iter((0..matchup.busy_jobs()).map(|_| None))
            }
            None => Vec::from_iter(players_by_job.into_iter().map(Some)),
        };
        let job = |players: Option<_>| {
            |_: &JobReporter<()>| {
                let margin = matchup.conditions.margin;
                let mut here = players.map(|it| GameRunner::new(it, margin, detail, &halt));
                here.iter_mut().for_each(|game_runner| game_runner.train(&training));
                let play = |scheduled: &ScheduledGame| match &matchup.cluster {
                    Some(cluster) => cluster.play(matchup, scheduled, detail, &halt),
                    None => Ok(here.as_mut().and_then(|game_runner| game_runner.play(scheduled))),
                };
                work(play, &schedule, &shared, [stop, &halt])
            }
        };
        let worked = thread::scope(|scope| {
            let pool = JobPool::start(scope, &halt, players_by_job.into_iter().map(job))?;
            while pool.poll()? != JobPoll::Done {
                save(RunPhase::Play)?;
                if matchup.duration.is_some_and(|duration| started.elapsed() >= duration) {
                    lock(&shared).ordered_tally.end_with_this_pair();
                }
                let tally = lock(&shared).ordered_tally.tally.clone();
                if stop.is_raised() || lock(&shared).ordered_tally.has_concluded() {
                    pool.halt();
                }
                on_progress(&tally);
            }
            Ok(())
        });
        let ended = worked.and(save(RunPhase::End));
        let SharedState { ordered_tally, store } =
            shared.into_inner().unwrap_or_else(PoisonError::into_inner);
        let mut tally = ordered_tally.close();
        if let Some(store) = store {
            store.report_end(tally.games(), ended.is_ok() && !stop.is_raised());
        }
        ended?;
        tally.notices.extend(files.iter().flat_map(FileWatch::final_notices));
        Ok(tally)
    }
}

/// One job: claims games and plays them, until none is left.
fn work(
    mut play: impl FnMut(&ScheduledGame) -> Result<Option<GameRecord>>,
    schedule: &Schedule,
    shared: &Mutex<SharedState>,
    [stop, halt]: [&StopSignal; 2],
) -> Result<()> {
    let mut open = lock(shared);
    while !stop.is_raised()
        && !halt.is_raised()
        && let Some(game) = open.ordered_tally.claim()
    {
        let scheduled = schedule.scheduled(game);
        let opening = opening_key(scheduled.setup.text());
        // Counted before the lock is let go, so that a test that was decided starts no game.
        if let Some(store) = &open.store
            && let Some(result) = store.find(&scheduled)?
        {
            open.ordered_tally.enter(game, FinishedGame { opening, result, was_stored: true });
            drop(open);
            open = lock(shared);
            continue;
        }
        drop(open);
        let Some(played) = play(&scheduled)? else { break };
        open = lock(shared);
        // A game that does not count would make the database tell another story than the match.
        if open.ordered_tally.has_concluded() {
            break;
        }
        let result = played.result.clone();
        open.ordered_tally.enter(game, FinishedGame { opening, result, was_stored: false });
        if let Some(store) = &mut open.store {
            store.add(scheduled, played, stop)?;
        }
    }
    Ok(())
}

//! Running a match: starting its players, sharing its games between jobs, and storing them.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use tetrarch_core::{Error, Limit, Result, Rulebook, Seed, Setups, StopSignal};

use crate::database::Archive;
use crate::ledger::{self, Ledger};
use crate::schedule::{Schedule, allows_books, opening_key};
use crate::table::{Detail, Table};
use crate::{Conditions, Contestant, Database, Entry, Sprt, Tally};

/// How often games are saved, progress is reported and Ctrl-C is noticed.
pub(crate) const TICK: Duration = Duration::from_millis(100);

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
}

/// A match whose players have all started.
pub struct SeatedMatch<'a> {
    contest: &'a Match<'a>,
    /// A and B for each job.
    tables: Vec<[Contestant; 2]>,
}

/// What the jobs share.
struct Books<'a> {
    ledger: Ledger,
    archive: Option<Archive<'a>>,
}

/// Ends the other jobs if its thread panics. They would otherwise play the whole match first.
struct HaltOnPanic<'a>(&'a StopSignal);

impl Drop for HaltOnPanic<'_> {
    fn drop(&mut self) {
        if thread::panicking() {
            self.0.raise();
        }
    }
}

pub(crate) fn no_thread(error: std::io::Error) -> Error {
    Error::Failure(format!("cannot start a job: {error}"))
}

fn join<T>(job: thread::ScopedJoinHandle<T>) -> T {
    job.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

fn lock<'a, 'b>(books: &'a Mutex<Books<'b>>) -> MutexGuard<'a, Books<'b>> {
    books.lock().unwrap_or_else(PoisonError::into_inner)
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
        }
    }

    /// Starts both players for every job. One that cannot start refuses the match.
    pub fn seat(&self, stop: &StopSignal) -> Result<SeatedMatch<'_>> {
        if let Setups::Listed(list) = &self.setups {
            list.first().ok_or_else(|| Error::input("a match needs at least one opening"))?;
            for entry in &self.players {
                list.iter().try_for_each(|setup| entry.check_setup(&**setup))?;
            }
        }
        let mut conditions = self.conditions;
        conditions.resources.book &= allows_books(&self.setups);
        let start = |entry: &Entry| entry.start(self.rulebook, self.limit, &conditions, stop);
        let start_both = || Ok([start(&self.players[0])?, start(&self.players[1])?]);
        let tables = thread::scope(|scope| {
            let jobs: Vec<_> = (0..(self.jobs as u64).min(self.games).max(1))
                .map(|_| thread::Builder::new().spawn_scoped(scope, start_both).map_err(no_thread))
                .collect();
            jobs.into_iter().map(|job| join(job?)).collect::<Result<_>>()
        })?;
        Ok(SeatedMatch { contest: self, tables })
    }
}

impl SeatedMatch<'_> {
    /// What the user should know before play begins.
    pub fn notices(&self) -> impl Iterator<Item = &str> {
        self.tables[0].iter().flat_map(|contestant| &contestant.notices).map(String::as_str)
    }

    /// What a move may cost A, and B.
    pub fn limits(&self) -> [Limit; 2] {
        self.tables[0].each_ref().map(|contestant| contestant.limit)
    }

    /// A and B.
    pub fn contestants(&self) -> &[Contestant; 2] {
        &self.tables[0]
    }

    /// Plays the games that `database` lacks, until all are done, the test decides, more would add
    /// nothing, or `stop` is raised. Among players that repeat, the result does not depend on the
    /// number of jobs.
    pub fn play(
        self,
        database: Option<Database>,
        stop: &StopSignal,
        mut on_progress: impl FnMut(&Tally),
    ) -> Result<Tally> {
        let Self { contest, tables } = self;
        let archive = database.map(|database| Archive::new(database, contest, &tables[0]));
        let detail = match archive {
            None => Detail::Result,
            Some(_) if contest.keeps_notes => Detail::Notes,
            Some(_) => Detail::Moves,
        };
        let (schedule, halt) =
            (Schedule::new(&contest.setups, contest.seed), StopSignal::default());
        let ledger = Ledger::new(contest.games, schedule.openings(), contest.sprt);
        let books = Mutex::new(Books { ledger, archive: archive.transpose()? });
        let training = Schedule::new(&contest.setups, contest.seed.child(u64::MAX));
        let save = || lock(&books).archive.as_mut().map_or(Ok(()), Archive::save);

        let started = Instant::now();
        let worked = thread::scope(|scope| {
            let _halt_on_panic = HaltOnPanic(&halt);
            // Nothing is sent: the channel only tells when the last job has ended.
            let (working, all_done) = mpsc::channel::<()>();
            let mut jobs = Vec::new();
            for contestants in tables {
                let (working, books, schedule, halt) = (working.clone(), &books, &schedule, &halt);
                let training = &training;
                let job = move || {
                    let _working = working;
                    let _halt_on_panic = HaltOnPanic(halt);
                    let mut table =
                        Table::new(contestants, contest.conditions.margin, detail, halt);
                    table.train(training);
                    work(table, schedule, books, stop).inspect_err(|_| _ = halt.raise())
                };
                let job = thread::Builder::new().spawn_scoped(scope, job);
                jobs.push(job.map_err(no_thread).inspect_err(|_| _ = halt.raise()));
            }
            drop(working);
            let mut saved = Ok(());
            while all_done.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                saved = saved.and_then(|()| save());
                if contest.duration.is_some_and(|duration| started.elapsed() >= duration) {
                    lock(&books).ledger.end_with_this_pair();
                }
                let tally = lock(&books).ledger.tally.clone();
                if stop.is_raised() || saved.is_err() || lock(&books).ledger.has_concluded() {
                    halt.raise();
                }
                on_progress(&tally);
            }
            jobs.into_iter().try_for_each(|job| join(job?)).and(saved)
        });
        worked.and(save())?;
        Ok(books.into_inner().unwrap_or_else(PoisonError::into_inner).ledger.close())
    }
}

/// One job: claims games and plays them, until none is left.
fn work(
    mut table: Table,
    schedule: &Schedule,
    books: &Mutex<Books>,
    stop: &StopSignal,
) -> Result<()> {
    let mut open = lock(books);
    while !stop.is_raised()
        && !table.is_halted()
        && let Some(game) = open.ledger.claim()
    {
        let fixture = schedule.fixture(game);
        let opening = opening_key(fixture.setup.text());
        // Counted before the lock is let go, so that a test that was decided starts no game.
        if let Some(archive) = &open.archive
            && let Some(result) = archive.find(&fixture)?
        {
            open.ledger.enter(game, ledger::Entry { opening, result, was_stored: true });
            drop(open);
            open = lock(books);
            continue;
        }
        drop(open);
        let Some(played) = table.play(&fixture) else { break };
        open = lock(books);
        // A game that does not count would make the database tell another story than the match.
        if open.ledger.has_concluded() {
            break;
        }
        let result = played.result.clone();
        open.ledger.enter(game, ledger::Entry { opening, result, was_stored: false });
        if let Some(archive) = &mut open.archive {
            archive.add(fixture, played)?;
        }
    }
    Ok(())
}

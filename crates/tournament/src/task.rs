//! Work that needs nothing but itself and its parcels, and so can be done on any machine: games
//! between two players, or the check of one.

use std::io::Cursor;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tempfile::TempDir;
use tetrarch_arena::{Detail, Fixture, Lapses, Played, Table, trial};
use tetrarch_core::{Error, Limit, Options, Reason, Result, Rulebook, Seed, Side, StopSignal};
use tetrarch_protocol::{CANNOT_START, Conditions, Contestant, Located, Sandbox, Site};

use crate::{Plan, parcel, workspace};

pub(crate) const MAX_PARCEL_MEGABYTES: u64 = 256;

/// How a player is started.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Launch {
    pub spec: String,
    pub home: PathBuf,
    /// On the organiser's machine. With none, the player runs where it lies.
    pub parcel: Option<PathBuf>,
    pub is_guest: bool,
    pub is_sandboxed: bool,
}

/// Where a game starts.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Start {
    pub setup: String,
    seed: u64,
    pub is_a_first: bool,
}

impl Start {
    pub fn of(fixture: &Fixture) -> Self {
        Self {
            setup: fixture.setup.text().to_owned(),
            seed: fixture.seed.0,
            is_a_first: fixture.side_of_a == Side::First,
        }
    }

    pub fn seed(&self) -> Seed {
        Seed(self.seed)
    }

    fn fixture(&self, rulebook: &dyn Rulebook) -> Result<Fixture> {
        let side_of_a = if self.is_a_first { Side::First } else { Side::Second };
        Ok(Fixture { setup: rulebook.parse_setup(&self.setup)?, seed: self.seed(), side_of_a })
    }
}

/// What all of a tournament's tasks share.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Terms {
    pub game: String,
    pub rules: String,
    limit: String,
    /// The margin, the time to start, and the timeout.
    times: [Duration; 3],
    memory_megabytes: u64,
    hash_megabytes: usize,
    allows_books: bool,
    restarts: bool,
    keeps_notes: bool,
    pub sandbox: Sandbox,
}

impl Terms {
    pub fn new(plan: &Plan, rulebook: &dyn Rulebook, conditions: &Conditions) -> Self {
        Self {
            game: rulebook.game().to_owned(),
            rules: rulebook.rules().to_owned(),
            limit: plan.limit.map(Limit::as_option).unwrap_or_default(),
            times: [conditions.margin, conditions.startup, conditions.timeout],
            memory_megabytes: conditions.memory_megabytes,
            hash_megabytes: conditions.resources.hash_megabytes,
            allows_books: conditions.resources.book,
            restarts: conditions.restart,
            keeps_notes: plan.keeps_notes,
            sandbox: plan.sandbox.clone(),
        }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Task {
    pub terms: Terms,
    /// A and B, or for a check only A.
    pub players: Vec<Launch>,
    pub starts: Vec<Start>,
}

/// What a task is given where it is done.
pub(crate) struct Bench<'a> {
    pub rulebook: &'a dyn Rulebook,
    /// One for each player that has any.
    pub parcels: &'a [Vec<u8>],
    pub scratch: &'a Path,
    /// The kernel is this machine's.
    pub usual: Conditions,
    pub stop: &'a StopSignal,
}

/// A running player, and after it the copy of its files.
type Seated = (Contestant, Option<TempDir>);

impl Task {
    pub fn parcels(&self) -> impl Iterator<Item = &PathBuf> {
        self.players.iter().flat_map(|launch| &launch.parcel)
    }

    /// Reports each game with its place, or the one game that decides a check.
    pub fn perform(&self, bench: &Bench, mut report: impl FnMut(usize, Played)) -> Result<()> {
        if self.players.len() == 1 {
            self.check(bench)?.into_iter().for_each(|played| report(0, played));
            return Ok(());
        }
        let mut seats = [None, None];
        for (index, start) in self.starts.iter().enumerate() {
            let fixture = start.fixture(bench.rulebook)?;
            let played = self.play(bench, &fixture, &mut seats)?;
            match played.filter(|_| !bench.stop.is_raised()) {
                Some(played) => report(index, played),
                None => break,
            }
        }
        Ok(())
    }

    /// A guest is broken if it fails from every start, so one bad moment does not condemn it.
    fn check(&self, bench: &Bench) -> Result<Option<Played>> {
        let mut failure = None;
        for start in &self.starts {
            let fixture = start.fixture(bench.rulebook)?;
            let played = match self.seat(bench, 0)? {
                Ok((contestant, _copy)) => {
                    trial(contestant, &fixture, self.terms.times[0], Duration::ZERO, bench.stop)
                }
                Err(lapse) => {
                    Some(Played::forfeited([Some(lapse), None], String::new(), Default::default()))
                }
            };
            match played.filter(|_| !bench.stop.is_raised()) {
                Some(played) if played.result.fault().is_some() => {
                    _ = failure.get_or_insert(played)
                }
                played => return Ok(played),
            }
        }
        Ok(failure)
    }

    /// Starts a player. A guest that cannot start forfeits; any other failure is ours.
    fn seat(&self, bench: &Bench, player: usize) -> Result<Result<Seated, tetrarch_core::Forfeit>> {
        let (launch, terms) = (&self.players[player], &self.terms);
        let copy = launch.parcel.as_ref().map(|_| workspace::scratch(bench.scratch)).transpose()?;
        if let Some(copy) = &copy {
            let place = self.players[..player].iter().filter(|it| it.parcel.is_some()).count();
            let bytes = bench.parcels.get(place).map_or(&[][..], Vec::as_slice);
            parcel::unpack(Cursor::new(bytes), copy.path(), MAX_PARCEL_MEGABYTES).map_err(
                |error| Error::Failure(format!("the files of {}: {error}", launch.spec)),
            )?;
        }
        let mut conditions = bench.usual;
        [conditions.margin, conditions.startup, conditions.timeout] = terms.times;
        (conditions.memory_megabytes, conditions.restart) =
            (terms.memory_megabytes, terms.restarts);
        (conditions.resources.hash_megabytes, conditions.resources.book) =
            (terms.hash_megabytes, terms.allows_books);
        let limit = terms.limit.parse::<Options>()?.limit()?;
        let site = Site {
            home: launch.home.clone(),
            copy: copy.as_ref().map(|copy| copy.path().to_owned()),
        };
        let located = Located::new(&launch.spec, site)?;
        let sandbox = launch.is_sandboxed.then_some(&terms.sandbox);
        match located.start(bench.rulebook, limit, &conditions, sandbox, bench.stop) {
            Ok(contestant) => Ok(Ok((contestant, copy))),
            Err(Error::Input(cause)) if launch.is_guest => {
                let cause = cause.strip_prefix(&format!("{}: ", located.entry)).unwrap_or(&cause);
                let cause = cause.strip_prefix(CANNOT_START).unwrap_or(cause);
                // Where its copy lay means nothing to anyone.
                let home = copy.as_ref().map(|copy| copy.path().join(Site::mirrored(&launch.home)));
                let home = home.map(|it| format!("{}{MAIN_SEPARATOR}", it.display()));
                let cause = home.map_or(cause.to_owned(), |home| cause.replace(&home, ""));
                let detail = cause
                    .strip_prefix("it ")
                    .map_or_else(|| format!("could not start: {cause}"), String::from);
                Ok(Err(Reason::Start.because(detail)))
            }
            Err(error) => Err(error),
        }
    }

    fn play(
        &self,
        bench: &Bench,
        fixture: &Fixture,
        seats: &mut [Option<Seated>; 2],
    ) -> Result<Option<Played>> {
        let (mut lapses, is_fresh) = (Lapses::default(), seats.iter().any(Option::is_none));
        for player in 0..2 {
            if seats[player].is_none() {
                match self.seat(bench, player)? {
                    Ok(seated) => seats[player] = Some(seated),
                    Err(lapse) => lapses[player] = Some(lapse),
                }
            }
        }
        let ((a, copy_of_a), (b, copy_of_b)) = match std::mem::take(seats) {
            [Some(a), Some(b)] => (a, b),
            _ => {
                return Ok(Some(Played::forfeited(
                    fixture.swap(lapses),
                    String::new(),
                    Default::default(),
                )));
            }
        };
        let detail = if self.terms.keeps_notes { Detail::Notes } else { Detail::Moves };
        let mut table = Table::new([a, b], self.terms.times[0], detail, bench.stop);
        table.can_void = true;
        if is_fresh {
            table.train_for(fixture);
        }
        let played = table.play(fixture);
        let seated = table.into_contestants().into_iter().zip([copy_of_a, copy_of_b]);
        for ((seat, launch), seated) in seats.iter_mut().zip(&self.players).zip(seated) {
            *seat = (!launch.is_guest || !self.terms.restarts).then_some(seated);
        }
        Ok(played)
    }
}

//! Games to choose from: a database's, a match's or a file's.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard};

use tetrarch_arena::{Catalogue, Database, Heading, Origin, Selection};
use tetrarch_core::{Error, Result, StopSignal};

use super::contest::{Contest, Plan};
use crate::Hall;
use crate::call::Call;
use crate::rack::lock;
use crate::script::Script;
use crate::venue::Venue;

const MAX_FILE_GAMES: usize = 100_000;
const MAX_NOTES: usize = 5;

enum Store {
    Database(Mutex<Database>),
    File(Arc<[u8]>),
}

pub(crate) struct Shelf {
    pub venue: Arc<dyn Venue>,
    pub title: String,
    /// What was wrong with parts of a file.
    notes: Vec<String>,
    catalogue: Mutex<Catalogue>,
    store: Store,
    /// After the store, whose file it removes.
    contest: Option<Contest>,
}

/// Of a game that has not been performed yet.
fn origin(script: &Script) -> Origin {
    let (opening, mut course) = (script.stage.position(), DefaultHasher::new());
    opening.hash(&mut course);
    for step in &script.moves {
        step.name.hash(&mut course);
    }
    Origin::new(&opening, course.finish())
}

impl Shelf {
    fn stored(
        venue: Arc<dyn Venue>,
        title: String,
        database: Database,
        contest: Option<Contest>,
    ) -> Self {
        let store = Store::Database(Mutex::new(database));
        Self { venue, title, notes: Vec::new(), catalogue: Mutex::default(), store, contest }
    }

    pub fn of_database(path: &Path, hall: &Hall) -> Result<Self> {
        let database = Database::open_any(path)?;
        let venue = hall.venue(&database.game()?).map_err(|error| error.at(path.display()))?;
        Ok(Self::stored(venue, path.display().to_string(), database, None))
    }

    pub(super) fn of_match(hall: &Hall, plan: Plan) -> Result<Self> {
        let (venue, contest) = (hall.venue(&plan.game)?, Contest::new(hall, plan)?);
        let database = Database::open_or_create(&contest.path(), venue.profile().name)?;
        Ok(Self::stored(venue, contest.plan.players.join(" against "), database, Some(contest)))
    }

    /// A game's number is its place among those that could be read.
    pub(super) fn of_file(
        venue: &Arc<dyn Venue>,
        name: &str,
        bytes: &Arc<[u8]>,
        stop: &StopSignal,
    ) -> Result<Self> {
        let (profile, mut catalogue, mut notes, mut id) =
            (venue.profile(), Catalogue::default(), Vec::new(), 0);
        for found in venue.read(bytes)?.take_while(|_| !stop.is_raised()) {
            if catalogue.games.len() == MAX_FILE_GAMES {
                notes.insert(0, format!("only the first {MAX_FILE_GAMES} games are listed"));
                break;
            }
            let heading = found.and_then(|mut script| {
                id += 1;
                catalogue.origins.insert(id, origin(&script));
                let played = script.perform(profile, |_, _| Ok(true));
                let conclusion = played.map_err(|error| format!("game {id}: {error}"))?;
                let named =
                    |side: usize| Some(&*script.players[side]).filter(|name| !name.is_empty());
                Ok(Heading {
                    id,
                    players: [0, 1]
                        .map(|side| catalogue.enrol(named(side).unwrap_or(profile.sides[side]))),
                    seed: None,
                    outcome: conclusion.as_ref().map(|it| it.outcome),
                    forfeit: conclusion.and_then(|it| it.forfeit),
                })
            });
            match heading {
                Ok(heading) => catalogue.games.push(heading),
                Err(note) if notes.len() < MAX_NOTES => notes.push(note),
                Err(_) => {}
            }
        }
        if catalogue.games.is_empty() {
            let cause = notes.first().map(|note| format!(": {note}")).unwrap_or_default();
            return Err(Error::input(format!("it holds no game of {}{cause}", profile.title)));
        }
        let (venue, store) = (Arc::clone(venue), Store::File(Arc::clone(bytes)));
        Ok(Self {
            venue,
            title: name.to_owned(),
            notes,
            catalogue: Mutex::new(catalogue),
            store,
            contest: None,
        })
    }

    pub fn kind(&self) -> &'static str {
        match self.store {
            _ if self.contest.is_some() => "match",
            Store::Database(_) => "database",
            Store::File(_) => "file",
        }
    }

    /// Whether it is a file of one game, with nothing to say about it.
    pub fn is_single(&self) -> bool {
        self.notes.is_empty() && lock(&self.catalogue).games.len() == 1
    }

    /// What was wrong with parts of a file, or why a match stopped.
    pub fn notes(&self) -> Vec<String> {
        let exhaustion = self.contest.as_ref().and_then(|contest| contest.exhaustion.get());
        self.notes.iter().cloned().chain(exhaustion.map(ToString::to_string)).collect()
    }

    /// The games that its match is to have, unless it has stopped short of them.
    pub fn planned(&self) -> Option<u64> {
        let contest = self.contest.as_ref().filter(|contest| contest.exhaustion.get().is_none());
        contest.map(|contest| contest.plan.games)
    }

    pub fn run(&self, hall: &Hall, call: &Call) -> Result<()> {
        self.contest.as_ref().ok_or_else(|| Error::input("that is no match"))?.run(hall, call)
    }

    /// The catalogue, with up to `most` further games, and whether there may be more yet.
    pub fn catalogue(&self, most: u32) -> Result<(MutexGuard<'_, Catalogue>, bool)> {
        let mut catalogue = lock(&self.catalogue);
        let known = catalogue.games.len();
        if let Store::Database(database) = &self.store {
            lock(database).extend_catalogue(&mut catalogue, most)?;
        }
        let is_cut_short = catalogue.games.len() - known == most as usize;
        Ok((catalogue, is_cut_short))
    }

    pub fn script(&self, id: i64) -> Result<Script> {
        let script = match &self.store {
            Store::File(bytes) => {
                (1..).zip(self.venue.read(bytes)?.flatten()).find(|it| it.0 == id).map(|it| it.1)
            }
            Store::Database(database) => {
                let mut found = None;
                lock(database).for_each_game(Selection::One(id), |_, game| {
                    Script::stored(&*self.venue, game).map(|script| found = Some(script))
                })?;
                found
            }
        };
        script.ok_or_else(|| Error::input(format!("there is no game {id}")).at(&self.title))
    }
}

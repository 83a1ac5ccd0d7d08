//! Games to choose from: a database's, a match's or a file's.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard};

use tetrarch_arena::{Database, GameHeader, GameIndex, GameKeys, Selection};
use tetrarch_core::{Error, Result, StopSignal};

use super::contest::{MatchPlan, PageMatch};
use crate::AppState;
use crate::adapter::GameAdapter;
use crate::cache::lock;
use crate::call::Call;
use crate::replay::GameReplay;

const MAX_FILE_GAMES: usize = 100_000;
const MAX_NOTES: usize = 5;

enum Store {
    Database(Mutex<Database>),
    File(Arc<[u8]>),
}

pub(crate) struct GameCollection {
    pub adapter: Arc<dyn GameAdapter>,
    pub title: String,
    /// What was wrong with parts of a file.
    notes: Vec<String>,
    game_index: Mutex<GameIndex>,
    store: Store,
    /// After the store, whose file it removes.
    contest: Option<PageMatch>,
}

/// Of a game that has not been performed yet.
fn origin(script: &GameReplay) -> GameKeys {
    let opening = script.stage.position();
    let mut course = DefaultHasher::new();
    opening.hash(&mut course);
    for step in &script.moves {
        step.name.hash(&mut course);
    }
    GameKeys::new(&opening, course.finish())
}

impl GameCollection {
    fn stored(
        adapter: Arc<dyn GameAdapter>,
        title: String,
        database: Database,
        contest: Option<PageMatch>,
    ) -> Self {
        let store = Store::Database(Mutex::new(database));
        Self { adapter, title, notes: Vec::new(), game_index: Mutex::default(), store, contest }
    }

    pub fn of_database(path: &Path, app: &AppState) -> Result<Self> {
        let database = Database::open_any(path)?;
        let adapter = app.adapter(&database.game()?).map_err(|error| error.at(path.display()))?;
        Ok(Self::stored(adapter, path.display().to_string(), database, None))
    }

    pub(super) fn of_match(app: &AppState, plan: MatchPlan) -> Result<Self> {
        let adapter = app.adapter(&plan.game)?;
        let contest = PageMatch::new(app, plan)?;
        let database = Database::open_or_create(&contest.path(), adapter.profile().name)?;
        Ok(Self::stored(adapter, contest.plan.players.join(" against "), database, Some(contest)))
    }

    /// A game's number is its place among those that could be read.
    pub(super) fn of_file(
        adapter: &Arc<dyn GameAdapter>,
        name: &str,
        bytes: &Arc<[u8]>,
        stop: &StopSignal,
    ) -> Result<Self> {
        let profile = adapter.profile();
        let mut game_index = GameIndex::default();
        let mut notes = Vec::new();
        let mut id = 0;
        for found in adapter.read(bytes)?.take_while(|_| !stop.is_raised()) {
            if game_index.games.len() == MAX_FILE_GAMES {
                notes.insert(0, format!("only the first {MAX_FILE_GAMES} games are listed"));
                break;
            }
            let heading = found.and_then(|mut script| {
                id += 1;
                game_index.origins.insert(id, origin(&script));
                let played = script.perform(profile, |_, _| Ok(true));
                let conclusion = played.map_err(|error| format!("game {id}: {error}"))?;
                let named =
                    |side: usize| Some(&*script.players[side]).filter(|name| !name.is_empty());
                Ok(GameHeader {
                    id,
                    players: [0, 1].map(|side| {
                        game_index.add_player(named(side).unwrap_or(profile.sides[side]))
                    }),
                    seed: None,
                    outcome: conclusion.as_ref().map(|it| it.outcome),
                    forfeit: conclusion.and_then(|it| it.forfeit),
                })
            });
            match heading {
                Ok(heading) => game_index.games.push(heading),
                Err(note) if notes.len() < MAX_NOTES => notes.push(note),
                Err(_) => {}
            }
        }
        if game_index.games.is_empty() {
            let cause = notes.first().map(|note| format!(": {note}")).unwrap_or_default();
            return Err(Error::input(format!("it holds no game of {}{cause}", profile.title)));
        }
        let adapter = Arc::clone(adapter);
        let store = Store::File(Arc::clone(bytes));
        Ok(Self {
            adapter,
            title: name.to_owned(),
            notes,
            game_index: Mutex::new(game_index),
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
        self.notes.is_empty() && lock(&self.game_index).games.len() == 1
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

    pub fn run(&self, app: &AppState, call: &Call) -> Result<()> {
        self.contest.as_ref().ok_or_else(|| Error::input("that is no match"))?.run(app, call)
    }

    /// The index, with up to `most` further games, and whether there may be more yet.
    pub fn game_index(&self, most: u32) -> Result<(MutexGuard<'_, GameIndex>, bool)> {
        let mut game_index = lock(&self.game_index);
        let known = game_index.games.len();
        if let Store::Database(database) = &self.store {
            lock(database).extend_index(&mut game_index, most)?;
        }
        let is_cut_short = game_index.games.len() - known == most as usize;
        Ok((game_index, is_cut_short))
    }

    pub fn script(&self, id: i64) -> Result<GameReplay> {
        let script = match &self.store {
            Store::File(bytes) => {
                (1..).zip(self.adapter.read(bytes)?.flatten()).find(|it| it.0 == id).map(|it| it.1)
            }
            Store::Database(database) => {
                let mut found = None;
                lock(database).for_each_game(Selection::One(id), |_, game| {
                    GameReplay::stored(&*self.adapter, game).map(|script| found = Some(script))
                })?;
                found
            }
        };
        script.ok_or_else(|| Error::input(format!("there is no game {id}")).at(&self.title))
    }
}

//! All that the server offers and holds.

use std::path::Path;
use std::sync::{Arc, Mutex};

use serde_json::Value;
use tetrarch_app::{GameEntry, Session, find_game};
use tetrarch_core::{Error, Result, StopSignal, quoted};
use tetrarch_protocol::{Conditions, Entry};

use crate::cache::{Cache, Permits};
use crate::collection::GameCollection;
use crate::library::Library;
use crate::profile::PageProfile;

const MAX_TABS: usize = 64;
const MAX_OPEN_GAMES: usize = 32;
const MAX_SEARCHES: usize = 28;
const MAX_MATCHES: usize = 2;
const MAX_COLLECTIONS: usize = 8;

/// The games, bots and databases that the page offers.
pub struct AppState {
    pub(crate) games: Vec<GameEntry>,
    /// Each with the name of its game.
    bots: Vec<(&'static str, Entry)>,
    pub(crate) conditions: Conditions,
    pub(crate) databases: Vec<Arc<GameCollection>>,
    pub(crate) library: Library,
    pub(crate) collections: Cache<GameCollection>,
    pub(crate) sessions: Cache<Mutex<Session>>,
    pub(crate) tabs: Permits,
    pub(crate) searches: Permits,
    pub(crate) matches: Permits,
}

impl AppState {
    /// Offers those games. The `threads` of the conditions are shared among all analyses.
    pub fn new(games: &[GameEntry], conditions: Conditions) -> Self {
        Self {
            games: games.to_vec(),
            bots: Vec::new(),
            conditions,
            databases: Vec::new(),
            library: Library::default(),
            collections: Cache::new(MAX_COLLECTIONS),
            sessions: Cache::new(MAX_OPEN_GAMES),
            tabs: Permits::new(MAX_TABS, "tabs open"),
            searches: Permits::new(MAX_SEARCHES, "searches running"),
            matches: Permits::new(MAX_MATCHES, "matches running"),
        }
    }

    /// Offers another player of a game, once it has been seen to start.
    pub fn add_bot(&mut self, game: &str, bot: Entry, stop: &StopSignal) -> Result<()> {
        let game = self.game(game)?;
        bot.start(game.rulebook(), None, &self.conditions, stop)?;
        self.bots.push((game.name(), bot));
        Ok(())
    }

    /// Offers the games of a match's database.
    pub fn add_database(&mut self, path: &Path) -> Result<()> {
        let collection = GameCollection::of_database(path, &self.games)?;
        self.databases.push(Arc::new(collection));
        Ok(())
    }

    /// Offers the games of a file, a database or a folder, to explore and to review.
    pub fn add_to_library(&mut self, path: &Path) -> Result<()> {
        if !path.is_file() && !path.is_dir() {
            return Err(Error::input("is no file or folder").at(path.display()));
        }
        self.library.paths.push(path.to_owned());
        Ok(())
    }

    /// The game that a call names.
    pub(crate) fn game_in(&self, arguments: &Value) -> Result<&GameEntry> {
        self.game(arguments["game"].as_str().ok_or_else(|| Error::input("a bad request: no game"))?)
    }

    pub(crate) fn game(&self, name: &str) -> Result<&GameEntry> {
        find_game(&self.games, name)
    }

    pub(crate) fn bots_of(&self, game: &GameEntry) -> impl Iterator<Item = &Entry> {
        let name = game.name();
        self.bots.iter().filter(move |(game, _)| *game == name).map(|(_, bot)| bot)
    }

    /// The offered player of that name. Any other text could name a file or a program.
    pub(crate) fn player(&self, game: &GameEntry, name: &str) -> Result<Entry> {
        match self.bots_of(game).find(|bot| bot.to_string() == name) {
            Some(bot) => Ok(bot.clone()),
            None if PageProfile::of(game).players.iter().any(|known| known == name) => name.parse(),
            None => {
                let cause = "is not offered; name a bot with tetrarch serve --bot GAME SPEC";
                Err(Error::input(format!("the player {} {cause}", quoted(name))))
            }
        }
    }

    /// For a player among several that think at once.
    pub(crate) fn modest_conditions(&self) -> Conditions {
        let mut conditions = self.conditions;
        conditions.resources.threads = 1;
        conditions.resources.hash_megabytes = 16;
        conditions
    }
}

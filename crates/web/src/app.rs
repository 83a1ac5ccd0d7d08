//! All that the server offers and holds, and which call goes where.

use std::path::Path;
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};
use tetrarch_core::{Error, Result, StopSignal, quoted};
use tetrarch_protocol::{Conditions, Entry};

use crate::adapter::{GameAdapter, PageGame};
use crate::cache::{LruCache, Permits};
use crate::call::{Call, unknown};
use crate::play::{self, PlaySession};
use crate::watch::{self, GameCollection};

const MAX_TABS: usize = 64;
const MAX_OPEN_GAMES: usize = 32;
const MAX_SEARCHES: usize = 28;
const MAX_MATCHES: usize = 2;
const MAX_COLLECTIONS: usize = 8;

/// The games, bots and databases that the page offers.
pub struct AppState {
    adapters: Vec<Arc<dyn GameAdapter>>,
    /// Each with the name of its game.
    bots: Vec<(&'static str, Entry)>,
    pub(crate) conditions: Conditions,
    pub(crate) databases: Vec<Arc<GameCollection>>,
    pub(crate) collections: LruCache<GameCollection>,
    pub(crate) sessions: LruCache<Mutex<PlaySession>>,
    pub(crate) tabs: Permits,
    pub(crate) searches: Permits,
    pub(crate) matches: Permits,
}

impl AppState {
    /// Offers those games. The `threads` of the conditions are shared among all analyses.
    pub fn new(games: impl IntoIterator<Item = PageGame>, conditions: Conditions) -> Self {
        Self {
            adapters: games.into_iter().map(|game| game.0).collect(),
            bots: Vec::new(),
            conditions,
            databases: Vec::new(),
            collections: LruCache::new(MAX_COLLECTIONS),
            sessions: LruCache::new(MAX_OPEN_GAMES),
            tabs: Permits::new(MAX_TABS, "tabs open"),
            searches: Permits::new(MAX_SEARCHES, "searches running"),
            matches: Permits::new(MAX_MATCHES, "matches running"),
        }
    }

    /// Offers another player of a game, once it has been seen to start.
    pub fn add_bot(&mut self, game: &str, bot: Entry, stop: &StopSignal) -> Result<()> {
        let adapter = self.adapter(game)?;
        bot.start(&*adapter.configured(None, None)?.rulebook, None, &self.conditions, stop)?;
        self.bots.push((adapter.profile().name, bot));
        Ok(())
    }

    /// Offers the games of a match's database.
    pub fn add_database(&mut self, path: &Path) -> Result<()> {
        let collection = GameCollection::of_database(path, self)?;
        self.databases.push(Arc::new(collection));
        Ok(())
    }

    pub(crate) fn adapters(&self) -> &[Arc<dyn GameAdapter>] {
        &self.adapters
    }

    pub(crate) fn adapter(&self, game: &str) -> Result<Arc<dyn GameAdapter>> {
        let names = || self.adapters.iter().map(|adapter| adapter.profile().name);
        let place = names().position(|name| name.eq_ignore_ascii_case(game)).ok_or_else(|| {
            let names = Vec::from_iter(names()).join(", ");
            Error::input(format!("unknown game {}; the games are {names}", quoted(game)))
        })?;
        Ok(Arc::clone(&self.adapters[place]))
    }

    fn bots_of(&self, adapter: &dyn GameAdapter) -> impl Iterator<Item = &Entry> {
        let name = adapter.profile().name;
        self.bots.iter().filter(move |(game, _)| *game == name).map(|(_, bot)| bot)
    }

    /// The offered player of that name. Any other text could name a file or a program.
    pub(crate) fn player(&self, adapter: &dyn GameAdapter, name: &str) -> Result<Entry> {
        match self.bots_of(adapter).find(|bot| bot.to_string() == name) {
            Some(bot) => Ok(bot.clone()),
            None if adapter.profile().players.iter().any(|known| known == name) => name.parse(),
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

    pub(crate) fn answer(&self, name: &str, arguments: Value, call: &Call) -> Result<Value> {
        let (topic, verb) = name.split_once('.').unwrap_or((name, ""));
        match topic {
            "games" => Ok(self.adapters.iter().map(|adapter| self.describe(&**adapter)).collect()),
            "load" => {
                Ok(json!({ "searches": self.searches.taken(), "matches": self.matches.taken() }))
            }
            "play" => play::answer(self, verb, arguments, call),
            "watch" => watch::answer(self, verb, arguments, call),
            "study" => {
                let adapter = self.adapter(arguments["game"].as_str().unwrap_or_default())?;
                adapter.study(self, verb, arguments, call)
            }
            _ => Err(unknown(name)),
        }
    }

    fn describe(&self, adapter: &dyn GameAdapter) -> Value {
        let mut profile = json!(adapter.profile());
        profile["bots"] = self.bots_of(adapter).map(ToString::to_string).collect();
        let name = adapter.profile().name;
        profile["has_database"] =
            self.databases.iter().any(|it| it.adapter.profile().name == name).into();
        profile
    }
}

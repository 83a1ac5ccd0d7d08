//! All that the server offers and holds, and which call goes where.

use std::path::Path;
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};
use tetrarch_core::{Error, Result, StopSignal, quoted};
use tetrarch_protocol::{Conditions, Entry};

use crate::call::{Call, unknown};
use crate::play::{self, Sitting};
use crate::rack::{Quota, Rack};
use crate::venue::{Offering, Venue};
use crate::watch::{self, Shelf};

const MAX_TABS: usize = 64;
const MAX_OPEN_GAMES: usize = 32;
const MAX_SEARCHES: usize = 28;
const MAX_MATCHES: usize = 2;
const MAX_SHELVES: usize = 8;

/// The games, bots and databases that the page offers.
pub struct Hall {
    venues: Vec<Arc<dyn Venue>>,
    /// Each with the name of its game.
    bots: Vec<(&'static str, Entry)>,
    pub(crate) conditions: Conditions,
    pub(crate) databases: Vec<Arc<Shelf>>,
    pub(crate) shelves: Rack<Shelf>,
    pub(crate) sittings: Rack<Mutex<Sitting>>,
    pub(crate) tabs: Quota,
    pub(crate) searches: Quota,
    pub(crate) matches: Quota,
}

impl Hall {
    /// Offers those games. The `threads` of the conditions are shared among all analyses.
    pub fn new(games: impl IntoIterator<Item = Offering>, conditions: Conditions) -> Self {
        Self {
            venues: games.into_iter().map(|game| game.0).collect(),
            bots: Vec::new(),
            conditions,
            databases: Vec::new(),
            shelves: Rack::new(MAX_SHELVES),
            sittings: Rack::new(MAX_OPEN_GAMES),
            tabs: Quota::new(MAX_TABS, "tabs open"),
            searches: Quota::new(MAX_SEARCHES, "searches running"),
            matches: Quota::new(MAX_MATCHES, "matches running"),
        }
    }

    /// Offers another player of a game, once it has been seen to start.
    pub fn add_bot(&mut self, game: &str, bot: Entry, stop: &StopSignal) -> Result<()> {
        let venue = self.venue(game)?;
        bot.start(&*venue.ground(None, None)?.rulebook, None, &self.conditions, stop)?;
        self.bots.push((venue.profile().name, bot));
        Ok(())
    }

    /// Offers the games of a match's database.
    pub fn add_database(&mut self, path: &Path) -> Result<()> {
        let shelf = Shelf::of_database(path, self)?;
        self.databases.push(Arc::new(shelf));
        Ok(())
    }

    pub(crate) fn venues(&self) -> &[Arc<dyn Venue>] {
        &self.venues
    }

    pub(crate) fn venue(&self, game: &str) -> Result<Arc<dyn Venue>> {
        let names = || self.venues.iter().map(|venue| venue.profile().name);
        let place = names().position(|name| name.eq_ignore_ascii_case(game)).ok_or_else(|| {
            let names = Vec::from_iter(names()).join(", ");
            Error::input(format!("unknown game {}; the games are {names}", quoted(game)))
        })?;
        Ok(Arc::clone(&self.venues[place]))
    }

    fn bots_of(&self, venue: &dyn Venue) -> impl Iterator<Item = &Entry> {
        let name = venue.profile().name;
        self.bots.iter().filter(move |(game, _)| *game == name).map(|(_, bot)| bot)
    }

    /// The offered player of that name. Any other text could name a file or a program.
    pub(crate) fn player(&self, venue: &dyn Venue, name: &str) -> Result<Entry> {
        match self.bots_of(venue).find(|bot| bot.to_string() == name) {
            Some(bot) => Ok(bot.clone()),
            None if venue.profile().players.iter().any(|known| known == name) => name.parse(),
            None => {
                let cause = "is not offered; name a bot with tetrarch serve --bot GAME SPEC";
                Err(Error::input(format!("the player {} {cause}", quoted(name))))
            }
        }
    }

    /// For a player among several that think at once.
    pub(crate) fn modest_conditions(&self) -> Conditions {
        let mut conditions = self.conditions;
        (conditions.resources.threads, conditions.resources.hash_megabytes) = (1, 16);
        conditions
    }

    pub(crate) fn answer(&self, name: &str, arguments: Value, call: &Call) -> Result<Value> {
        let (topic, verb) = name.split_once('.').unwrap_or((name, ""));
        match topic {
            "games" => Ok(self.venues.iter().map(|venue| self.describe(&**venue)).collect()),
            "load" => {
                Ok(json!({ "searches": self.searches.taken(), "matches": self.matches.taken() }))
            }
            "play" => play::answer(self, verb, arguments, call),
            "watch" => watch::answer(self, verb, arguments, call),
            "study" => {
                let venue = self.venue(arguments["game"].as_str().unwrap_or_default())?;
                venue.study(self, verb, arguments, call)
            }
            _ => Err(unknown(name)),
        }
    }

    fn describe(&self, venue: &dyn Venue) -> Value {
        let mut profile = json!(venue.profile());
        profile["bots"] = self.bots_of(venue).map(ToString::to_string).collect();
        let name = venue.profile().name;
        profile["has_database"] =
            self.databases.iter().any(|it| it.venue.profile().name == name).into();
        profile
    }
}

//! Which games are diagnosed, and for whom.

use std::collections::HashMap;

use tetrarch_arena::{Database, GameIndex};
use tetrarch_core::{BySide, Error, GameRecord, Result, Side, quoted};
use tetrarch_records::ReadItem;

use crate::entry::GameEntry;
use crate::game_file::GameFile;

/// An error lists no more.
const MAX_LISTED_NAMES: usize = 12;

type Read<'a> = Box<dyn Fn(u64) -> Result<GameRecord> + 'a>;

/// Some games, and the players whose summaries are wanted.
pub struct ChosenGames<'a> {
    pub(super) players: Vec<String>,
    /// Each one's number, and its players' names.
    pub(super) games: Vec<(u64, BySide<String>)>,
    /// The parts of a file that could not be read.
    pub(super) damaged: Vec<Error>,
    read: Read<'a>,
}

/// The player with that name, or the only one with that text in its name. With none, both of two.
fn choose_players(names: &[String], wanted: Option<&str>) -> Result<Vec<String>> {
    let is_like = |name: &&String| {
        wanted.is_none_or(|wanted| name.to_lowercase().contains(&wanted.to_lowercase()))
    };
    let exact = names.iter().find(|name| Some(name.as_str()) == wanted);
    let found = exact.map_or_else(|| Vec::from_iter(names.iter().filter(is_like)), |it| vec![it]);
    let problem = match (wanted, found.len()) {
        (None, ..=2) | (Some(_), 1) => return Ok(found.into_iter().cloned().collect()),
        (None, _) => "it has several players; choose one with --player".to_owned(),
        (Some(wanted), 0) => format!("no player is named {}", quoted(wanted)),
        (Some(wanted), _) => format!("several players have {} in their names", quoted(wanted)),
    };
    let shown = if found.is_empty() { names.iter().collect() } else { found };
    let listed = Vec::from_iter(shown.iter().take(MAX_LISTED_NAMES).map(|name| name.as_str()));
    let more = if shown.len() > listed.len() { ", ..." } else { "" };
    Err(Error::input(format!("{problem}. There are {}{more}", listed.join(", "))))
}

impl<'a> ChosenGames<'a> {
    /// `names` holds every player of `games`.
    fn new(
        names: &[String],
        mut games: Vec<(u64, BySide<String>)>,
        player: Option<&str>,
        read: Read<'a>,
    ) -> Result<Self> {
        let players = choose_players(names, player)?;
        games.retain(|(_, names)| names.iter().any(|name| players.contains(name)));
        Ok(Self { players, games, damaged: Vec::new(), read })
    }

    /// The number of games.
    pub fn count(&self) -> usize {
        self.games.len()
    }

    /// Keeps only the last `most` games.
    pub fn keep_latest(&mut self, most: usize) {
        self.games.drain(..self.games.len().saturating_sub(most));
    }

    /// One of the games, with its players under the names that the report gives them.
    pub fn record(&self, id: u64) -> Result<GameRecord> {
        let mut record = (self.read)(id)?;
        record.id = id;
        if let Ok(index) = self.games.binary_search_by_key(&id, |game| game.0) {
            record.details.players = self.games[index].1.clone();
        }
        Ok(record)
    }

    /// The games of `player` in an index. `read` gets each by its number, and its errors say which
    /// game it was.
    pub fn of_index(
        index: &GameIndex,
        player: Option<&str>,
        read: impl Fn(u64) -> Result<GameRecord> + 'a,
    ) -> Result<Self> {
        let names = |places: [usize; 2]| BySide(places.map(|place| index.players[place].clone()));
        let games = index.games.iter().map(|game| (game.id.cast_unsigned(), names(game.players)));
        Self::new(&index.players, games.collect(), player, Box::new(read))
    }

    /// Games that are at hand. A player with no name goes by its side's.
    pub fn of_records(
        game: &GameEntry,
        mut records: Vec<GameRecord>,
        player: Option<&str>,
    ) -> Result<Self> {
        let sides = game.profile().sides;
        let is_single = records.len() == 1;
        let mut index = GameIndex::default();
        for players in records.iter_mut().map(|record| &mut record.details.players) {
            let is_twin = is_single && players[Side::First] == players[Side::Second];
            for side in Side::BOTH {
                let name = &mut players[side];
                if name.is_empty() {
                    *name = sides[side].to_owned();
                } else if is_twin {
                    *name += &format!(" ({})", sides[side]);
                }
                index.add_player(name);
            }
        }
        let games =
            records.iter().map(|record| (record.id, record.details.players.clone())).collect();
        let records =
            HashMap::<_, _>::from_iter(records.into_iter().map(|record| (record.id, record)));
        let missing = |id| Error::input(format!("there is no game {id}"));
        let read = move |id| records.get(&id).cloned().ok_or_else(|| missing(id));
        Self::new(&index.players, games, player, Box::new(read))
    }

    /// The game numbered `id`, or else all of `player`'s.
    pub fn of_file(
        game: &GameEntry,
        file: &'a GameFile,
        id: Option<u64>,
        player: Option<&str>,
    ) -> Result<Self> {
        let in_file = |error: Error| error.at(file.name());
        if id.is_some() {
            return Self::of_records(game, vec![file.one(id)?], player).map_err(in_file);
        } else if let Some(path) = file.path().filter(|_| file.is_database()) {
            let mut index = GameIndex::default();
            Database::open(path, game.name())?.extend_index(&mut index, u32::MAX)?;
            if index.games.is_empty() {
                return Err(in_file(Error::input("holds no games")));
            }
            return Self::of_index(&index, player, |id| file.one(Some(id))).map_err(in_file);
        }
        let mut records = Vec::new();
        let mut damaged = Vec::new();
        for item in file.items(None)? {
            match item? {
                ReadItem::Game(record) => records.push(record),
                ReadItem::Damaged(_, error) | ReadItem::Unsupported(_, error) => {
                    damaged.push(in_file(error))
                }
                ReadItem::Note(_) => {}
            }
        }
        if records.is_empty() {
            let empty = || in_file(Error::input("holds no games"));
            return Err(damaged.into_iter().next().unwrap_or_else(empty));
        }
        Ok(Self { damaged, ..Self::of_records(game, records, player).map_err(in_file)? })
    }
}

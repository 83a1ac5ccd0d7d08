//! Games on maps.

use std::marker::PhantomData;
use std::time::Duration;

use tetrarch_core::{Error, MapGame, Record, Result, Seed, Side, Staged, quoted};

use super::{ConfiguredGame, Finding, GameAdapter, GameProfile, players};
use crate::replay::GameReplay;

/// The board that is a fresh map for each game.
const ANY_MAP: &str = "random";

pub(super) struct MapAdapter<G>(GameProfile, PhantomData<fn() -> G>);

impl<G: MapGame> MapAdapter<G> {
    pub fn new() -> Self {
        let game = G::default();
        let profile = GameProfile {
            name: G::NAME,
            title: game.title(),
            sides: Side::BOTH.map(|side| game.side_name(side)),
            guide: G::GUIDE,
            players: players(G::LEVELS, G::OPPONENTS.iter().copied()),
            boards: [G::MAPS, &[ANY_MAP]].concat(),
            rules: &[],
            has_teams: G::HAS_TEAMS,
            pace: G::PACE.as_millis() as u64,
            // In a team game, every seat thinks between one key and the next.
            thinking: Duration::from_millis(if G::HAS_TEAMS { 15 } else { 100 }),
            study: None,
        };
        Self(profile, PhantomData)
    }
}

fn script<G: MapGame>(record: Record) -> GameReplay {
    let header = record.game.header();
    let usual = G::default();
    let rules = header["rules"].as_str().unwrap_or(usual.rules());
    let mut script = GameReplay::new(record.game, rules, record.moves);
    script.players = record.players.unwrap_or_default();
    script.may_end_illegally = record.may_end_illegally;
    script
}

impl<G: MapGame + 'static> GameAdapter for MapAdapter<G> {
    fn profile(&self) -> &GameProfile {
        &self.0
    }

    fn configured(&self, rules: Option<&str>, board: Option<&str>) -> Result<ConfiguredGame> {
        let game = G::configured(rules, None)?;
        let board = board.unwrap_or(self.0.boards[0]);
        if !self.0.boards.contains(&board) {
            return Err(Error::input(format!("there is no map {}", quoted(board))));
        }
        let start = (board != ANY_MAP).then(|| game.map(board)).transpose()?;
        Ok(ConfiguredGame { rulebook: Box::new(game), start, is_map: true })
    }

    fn stage(&self, rules: &str, setup: &str, seed: Seed) -> Result<Box<dyn Staged>> {
        Ok(G::configured(Some(rules), None)?.spectacle(setup, seed)?)
    }

    fn read<'a>(&self, bytes: &'a [u8]) -> Result<Box<dyn Iterator<Item = Finding> + 'a>> {
        let records = G::read_records(bytes, None)?;
        Ok(Box::new(
            records.map(|record| record.map(script::<G>).map_err(|error| error.to_string())),
        ))
    }
}

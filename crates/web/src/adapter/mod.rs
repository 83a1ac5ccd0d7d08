//! A game of any shape, as the server sees it.

mod alternating;
mod maps;

use std::io::Write;
use std::sync::Arc;
use std::time::Duration;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use flate2::Compression;
use flate2::write::GzEncoder;
use serde::Serialize;
use serde_json::Value;
use tetrarch_arena::GameRecord;
use tetrarch_core::{Error, MapGame, Outcome, Result, Rulebook, Seat, Seed, Setup, Setups, Staged};
use tetrarch_records::Recorded;

use crate::AppState;
use crate::call::Call;
use crate::replay::GameReplay;

/// A game for a [`AppState`].
pub struct PageGame(pub(crate) Arc<dyn GameAdapter>);

impl PageGame {
    /// A game with alternating turns, to play, study and watch.
    pub fn alternating<G: Recorded>() -> Self {
        Self(Arc::new(alternating::AlternatingAdapter::<G>::new()))
    }

    /// A game on maps, to play and watch.
    pub fn on_maps<G: MapGame + 'static>() -> Self {
        Self(Arc::new(maps::MapAdapter::<G>::new()))
    }

    /// A stored game as a script for the [`site_player`](crate::site_player). A page that is opened
    /// from a disk may load scripts, but no other data.
    pub fn site_replay(&self, game: GameRecord) -> Result<String> {
        let replay = GameReplay::stored(&*self.0, game)?.replay(self.0.profile())?;
        let mut packer = GzEncoder::new(Vec::new(), Compression::new(4));
        let packed = packer.write_all(replay.to_string().as_bytes()).and_then(|()| packer.finish());
        Ok(format!(
            "showReplay(\"{}\");\n",
            BASE64_STANDARD.encode(packed.expect("memory takes all"))
        ))
    }
}

/// What the page is told of a game.
#[derive(Serialize)]
pub(crate) struct GameProfile {
    pub name: &'static str,
    pub title: &'static str,
    pub sides: [&'static str; 2],
    pub guide: &'static [&'static str],
    pub players: Vec<String>,
    /// Its variants or maps.
    pub boards: Vec<&'static str>,
    /// The names of its sets of rules, if they are a player's choice.
    pub rules: &'static [&'static str],
    /// A team sees only part of the game, and a person steers only one of its seats.
    pub has_teams: bool,
    /// The milliseconds for which a replay shows each turn.
    pub pace: u64,
    /// What a built-in player takes over a move against a person.
    #[serde(skip)]
    pub thinking: Duration,
    pub study: Option<StudyProfile>,
}

#[derive(Serialize)]
pub(crate) struct StudyProfile {
    pub unit: &'static str,
    pub mistake: f64,
    pub greatest: f64,
    /// Each as its name and its extension.
    pub formats: Vec<[String; 2]>,
    /// The player whose features can be drawn.
    pub textbook: Option<&'static str>,
}

impl GameProfile {
    pub fn seat_name(&self, seat: Seat) -> String {
        if self.has_teams {
            format!("agent {}", seat.0)
        } else {
            self.sides[seat.side().index()].into()
        }
    }

    /// Such as `Black wins 40-24`, once the game is over.
    pub fn ending(&self, stage: &dyn Staged) -> Option<String> {
        let Outcome { winner, .. } = stage.outcome()?;
        let result =
            winner.map_or("Draw".into(), |side| format!("{} wins", self.sides[side.index()]));
        Some(format!("{result} {}", stage.manner_of_ending()).trim_end().to_owned())
    }
}

/// `best` at each level, and then the others.
fn players(levels: u8, names: impl Iterator<Item = &'static str>) -> Vec<String> {
    let levels = (1..=levels).map(|level| format!("best:level={level}"));
    levels.chain(names.map(String::from)).collect()
}

/// A game under the rules, and on the board, that someone has chosen.
pub(crate) struct ConfiguredGame {
    pub rulebook: Box<dyn Rulebook>,
    /// `None` if each game has a fresh map.
    pub start: Option<Arc<dyn Setup>>,
    /// Whether a match keeps to that start.
    pub is_map: bool,
}

impl ConfiguredGame {
    /// Where a match's games start.
    pub fn setups(&self) -> Result<Setups> {
        match &self.start {
            Some(map) if self.is_map => Ok(Setups::Listed(vec![Arc::clone(map)])),
            _ => self.rulebook.default_setups(),
        }
    }

    /// Where one game starts.
    pub fn setup(&self, wants_opening: bool, seed: Seed) -> Result<Arc<dyn Setup>> {
        if let Some(start) = self.start.clone().filter(|_| !wants_opening) {
            return Ok(start);
        }
        Ok(match self.setups()? {
            Setups::Generated(generate) => generate(seed),
            Setups::Listed(list) => Arc::clone(&list[(seed.0 % list.len() as u64) as usize]),
        })
    }
}

/// What comes next in a file: a game, or something that its user should know.
pub(crate) type Finding = Result<GameReplay, String>;

pub(crate) trait GameAdapter: Send + Sync {
    fn profile(&self) -> &GameProfile;

    /// `board` is one of the profile's, and never a file.
    fn configured(&self, rules: Option<&str>, board: Option<&str>) -> Result<ConfiguredGame>;

    /// A new game. `setup` must be a [`Setup`]'s own text, since other text could name a file.
    fn stage(&self, rules: &str, setup: &str, seed: Seed) -> Result<Box<dyn Staged>>;

    /// The games of a file.
    fn read<'a>(&self, bytes: &'a [u8]) -> Result<Box<dyn Iterator<Item = Finding> + 'a>>;

    fn study(
        &self,
        _hall: &AppState,
        _verb: &str,
        _arguments: Value,
        _call: &Call,
    ) -> Result<Value> {
        Err(Error::input(format!("{} cannot be studied", self.profile().title)))
    }
}

//! What the page is told of a game, and the boards that it may choose.

use std::sync::Arc;

use serde::Serialize;
use tetrarch_app::GameEntry;
use tetrarch_core::{BySide, Error, Result, Seed, Setup, Setups, quoted};
use tetrarch_records::Format;

/// The board that is a fresh map for each game.
const ANY_MAP: &str = "random";
/// The player whose features a study shows.
pub(crate) const TEXTBOOK: &str = "classic";

#[derive(Serialize)]
pub(crate) struct PageProfile {
    name: &'static str,
    title: &'static str,
    sides: BySide<&'static str>,
    guide: &'static [&'static str],
    pub players: Vec<String>,
    /// Its variants or maps.
    boards: Vec<&'static str>,
    /// The names of its sets of rules, if they are a player's choice.
    rules: &'static [&'static str],
    has_teams: bool,
    /// The milliseconds for which a replay shows each turn.
    pace: u64,
    study: Option<StudyProfile>,
    has_diagnosis: bool,
    has_puzzles: bool,
}

#[derive(Serialize)]
struct StudyProfile {
    unit: &'static str,
    mistake: f64,
    greatest: f64,
    /// Each as its name and its extension.
    formats: Vec<[&'static str; 2]>,
    /// The player whose features have sliders.
    textbook: Option<&'static str>,
}

fn boards(game: &GameEntry) -> Vec<&'static str> {
    let profile = game.profile();
    profile.maps.map_or_else(|| profile.variants.clone(), |maps| [maps.names, &[ANY_MAP]].concat())
}

impl PageProfile {
    pub fn of(game: &GameEntry) -> Self {
        let profile = game.profile();
        let levels = (1..=profile.levels).map(|level| format!("best:level={level}"));
        let study = game.analysis().map(|analysis| {
            let scale = analysis.scale();
            let formats = profile.formats.iter().filter(|format| **format != Format::Wthor);
            StudyProfile {
                unit: scale.unit,
                mistake: scale.mistake,
                greatest: scale.greatest,
                formats: formats.map(|format| [format.name(), format.extension()]).collect(),
                textbook: profile.players.contains(&TEXTBOOK).then_some(TEXTBOOK),
            }
        });
        Self {
            name: profile.name,
            title: profile.title,
            sides: profile.sides,
            guide: profile.guide,
            players: levels.chain(profile.players.iter().map(ToString::to_string)).collect(),
            boards: boards(game),
            rules: if profile.maps.is_some() { &[] } else { profile.rules },
            has_teams: profile.has_teams,
            pace: profile.pace.as_millis() as u64,
            study,
            has_diagnosis: game.diagnoser().is_ok(),
            has_puzzles: game.puzzle_solver().is_ok(),
        }
    }
}

/// A game under the rules, and on the board, that someone has chosen.
pub(crate) struct ChosenGame {
    pub game: GameEntry,
    map: Option<Arc<dyn Setup>>,
}

impl ChosenGame {
    /// `board` must be one of the profile's, since other text could name a file.
    pub fn new(game: &GameEntry, rules: Option<&str>, board: Option<&str>) -> Result<Self> {
        let game = game.with_rules(rules)?;
        if game.profile().maps.is_none() {
            return Ok(Self { game: game.with_variant(board)?, map: None });
        }
        let boards = boards(&game);
        let board = board.unwrap_or(boards[0]);
        if !boards.contains(&board) {
            return Err(Error::input(format!("there is no map {}", quoted(board))));
        }
        let map = (board != ANY_MAP).then(|| game.map(board)).transpose()?;
        Ok(Self { game, map })
    }

    /// Where a match's games start.
    pub fn setups(&self) -> Result<Setups> {
        match &self.map {
            Some(map) => Ok(Setups::Listed(vec![Arc::clone(map)])),
            None => self.game.rulebook().default_setups(),
        }
    }

    /// Where one game starts.
    pub fn setup(&self, wants_opening: bool, seed: Seed) -> Result<Arc<dyn Setup>> {
        if self.game.profile().maps.is_none() && !wants_opening {
            return self.game.usual_setup(seed);
        }
        Ok(match self.setups()? {
            Setups::Generated(generate) => generate(seed),
            Setups::Listed(list) => Arc::clone(&list[(seed.0 % list.len() as u64) as usize]),
        })
    }
}

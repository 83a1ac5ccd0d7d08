//! A game under its rules, by name.

use std::sync::OnceLock;

use pyo3::prelude::*;
use tetrarch_app::{GameEntry, find_game};
use tetrarch_core::{Error, Result, Seed, Setups};

use crate::errors::Raise;
use crate::state::PyState;

pub(crate) static GAMES: OnceLock<Vec<GameEntry>> = OnceLock::new();

pub(crate) fn games() -> &'static [GameEntry] {
    GAMES.get().expect("the module has been filled")
}

#[pyclass(frozen, name = "Game", module = "tetrarch._native")]
pub(crate) struct PyGame {
    pub entry: GameEntry,
    /// With the move limit, for pickling.
    variant: Option<String>,
    move_limit: Option<u32>,
}

impl From<GameEntry> for PyGame {
    fn from(entry: GameEntry) -> Self {
        Self { entry, variant: None, move_limit: None }
    }
}

impl PyGame {
    /// The maps and openings that are named, if any are.
    pub fn setups(&self, maps: &[String], openings: &[String]) -> Result<Option<Setups>> {
        let opening = |(number, text): (usize, &String)| {
            self.entry
                .rulebook()
                .parse_setup(text)
                .map_err(|error| error.at(format!("opening {number}")))
        };
        let maps = self.entry.maps(maps)?.into_iter().map(|(_, map)| Ok(map));
        let all: Vec<_> = maps.chain((1..).zip(openings).map(opening)).collect::<Result<_>>()?;
        Ok((!all.is_empty()).then_some(Setups::Listed(all)))
    }

    fn first_state(
        &self,
        position: Option<&str>,
        map: Option<&str>,
        seed: Seed,
    ) -> Result<PyState> {
        let game = &self.entry;
        if game.profile().maps.is_none() && map.is_none() {
            return Ok(PyState::at_start(game, game.position(position, "")?, None));
        }
        let setup = match (position, map) {
            (Some(_), Some(_)) => return Err(Error::input("give a position or a map, not both")),
            // A position that is over is no set-up, but can still be shown.
            (Some(text), None) => {
                game.rulebook().parse_setup(text).map_or(text.into(), |it| it.text().into())
            }
            (None, Some(name)) => game.map(name)?.text().into(),
            (None, None) => game.usual_setup(seed)?.text().into(),
        };
        PyState::on_setup(game, setup, seed)
    }
}

#[pymethods]
impl PyGame {
    #[new]
    fn new(
        name: &str,
        rules: Option<&str>,
        variant: Option<&str>,
        move_limit: Option<u32>,
    ) -> PyResult<Self> {
        let configured = || {
            let game = find_game(games(), name)?.with_rules(rules)?;
            let game = game.with_variant(variant).map_err(|error| error.at("variant"))?;
            game.with_move_limit(move_limit).map_err(|error| error.at("move_limit"))
        };
        Ok(Self { entry: configured().or_raise()?, variant: variant.map(String::from), move_limit })
    }

    fn __getnewargs__(&self) -> (&str, &str, Option<&str>, Option<u32>) {
        (self.name(), self.rules(), self.variant.as_deref(), self.move_limit)
    }

    fn name(&self) -> &'static str {
        self.entry.name()
    }

    fn rules(&self) -> &str {
        self.entry.rulebook().rules()
    }

    fn sides(&self) -> [String; 2] {
        self.entry.profile().sides.map(str::to_lowercase)
    }

    /// Whether the text of a position is the whole game.
    fn has_positions(&self) -> bool {
        self.entry.profile().has_positions
    }

    fn seat_count(&self) -> PyResult<usize> {
        Ok(self.entry.encoder().or_raise()?.seats)
    }

    fn action_count(&self) -> PyResult<usize> {
        Ok(self.entry.encoder().or_raise()?.actions)
    }

    fn start(&self, position: Option<&str>, map: Option<&str>, seed: u64) -> PyResult<PyState> {
        self.first_state(position, map, Seed(seed)).or_raise()
    }
}

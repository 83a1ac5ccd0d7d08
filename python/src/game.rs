//! A game under its rules, by name.

use std::sync::Arc;

use pyo3::prelude::*;
use tetrarch_capture::Capture;
use tetrarch_core::{Error, Result, Seed, Side, quoted, suggestion};
use tetrarch_fruit::Fruitbots;
use tetrarch_loa::LinesOfAction;
use tetrarch_othello::Othello;

use crate::errors::Raise;
use crate::ground::{Ground, OnMaps, Open, Settings};
use crate::state::State;

type Make = fn(Settings) -> Result<Arc<dyn Ground>>;

const GAMES: [(&str, Make); 4] = [
    ("othello", Open::<Othello>::make),
    ("loa", Open::<LinesOfAction>::make),
    ("capture", OnMaps::<Capture>::make),
    ("fruit", OnMaps::<Fruitbots>::make_solvable),
];

pub(crate) fn named(name: &str, settings: Settings) -> Result<Arc<dyn Ground>> {
    let found = GAMES.iter().find(|(known, _)| known.eq_ignore_ascii_case(name.trim()));
    let (_, make) = found.ok_or_else(|| {
        let names = GAMES.map(|(name, _)| name);
        let help = suggestion(name, &names);
        let help = help.unwrap_or_else(|| format!("the games are {}", names.join(", ")));
        Error::input(format!("unknown game {}; {help}", quoted(name)))
    })?;
    make(settings)
}

#[pyclass(frozen, module = "tetrarch._native")]
pub(crate) struct Game {
    pub ground: Arc<dyn Ground>,
    /// Its variant and its move limit, for pickling.
    options: (Option<String>, Option<u32>),
}

impl From<Arc<dyn Ground>> for Game {
    fn from(ground: Arc<dyn Ground>) -> Self {
        Self { ground, options: (None, None) }
    }
}

#[pymethods]
impl Game {
    #[new]
    fn new(
        name: &str,
        rules: Option<&str>,
        variant: Option<&str>,
        move_limit: Option<u32>,
    ) -> PyResult<Self> {
        let ground = named(name, Settings { rules, variant, move_limit }).or_raise()?;
        Ok(Self { ground, options: (variant.map(String::from), move_limit) })
    }

    fn __getnewargs__(&self) -> (&str, &str, Option<&str>, Option<u32>) {
        (self.name(), self.rules(), self.options.0.as_deref(), self.options.1)
    }

    fn name(&self) -> &'static str {
        self.ground.rulebook().game()
    }

    fn rules(&self) -> &str {
        self.ground.rulebook().rules()
    }

    fn sides(&self) -> [String; 2] {
        Side::BOTH.map(|side| self.ground.rulebook().side_name(side).to_lowercase())
    }

    fn seat_count(&self) -> usize {
        self.ground.codec().seats
    }

    fn action_count(&self) -> usize {
        self.ground.codec().actions
    }

    fn start(&self, position: Option<&str>, map: Option<&str>, seed: u64) -> PyResult<State> {
        self.ground.clone().start(position, map, Seed(seed)).or_raise()
    }
}

//! A game under its rules, by name.

use std::sync::Arc;

use pyo3::prelude::*;
use tetrarch_capture::Capture;
use tetrarch_core::{Error, Result, Seed, Side, quoted, suggestion};
use tetrarch_fruit::Fruitbots;
use tetrarch_loa::LinesOfAction;
use tetrarch_othello::Othello;

use crate::binding::{AlternatingBinding, GameBinding, GameSettings, MapBinding};
use crate::errors::Raise;
use crate::state::State;

type Make = fn(GameSettings) -> Result<Arc<dyn GameBinding>>;

const GAMES: [(&str, Make); 4] = [
    ("othello", AlternatingBinding::<Othello>::make),
    ("loa", AlternatingBinding::<LinesOfAction>::make),
    ("capture", MapBinding::<Capture>::make),
    ("fruit", MapBinding::<Fruitbots>::make_solvable),
];

pub(crate) fn named(name: &str, settings: GameSettings) -> Result<Arc<dyn GameBinding>> {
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
    pub binding: Arc<dyn GameBinding>,
    /// Its variant and its move limit, for pickling.
    options: (Option<String>, Option<u32>),
}

impl From<Arc<dyn GameBinding>> for Game {
    fn from(binding: Arc<dyn GameBinding>) -> Self {
        Self { binding, options: (None, None) }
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
        let binding = named(name, GameSettings { rules, variant, move_limit }).or_raise()?;
        Ok(Self { binding, options: (variant.map(String::from), move_limit) })
    }

    fn __getnewargs__(&self) -> (&str, &str, Option<&str>, Option<u32>) {
        (self.name(), self.rules(), self.options.0.as_deref(), self.options.1)
    }

    fn name(&self) -> &'static str {
        self.binding.rulebook().game()
    }

    fn rules(&self) -> &str {
        self.binding.rulebook().rules()
    }

    fn sides(&self) -> [String; 2] {
        Side::BOTH.map(|side| self.binding.rulebook().side_name(side).to_lowercase())
    }

    fn seat_count(&self) -> usize {
        self.binding.codec().seats
    }

    fn action_count(&self) -> usize {
        self.binding.codec().actions
    }

    fn start(&self, position: Option<&str>, map: Option<&str>, seed: u64) -> PyResult<State> {
        self.binding.clone().start(position, map, Seed(seed)).or_raise()
    }
}

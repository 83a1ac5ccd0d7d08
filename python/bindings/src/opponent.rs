//! A player that lasts for many games, as the other side of an environment.

use std::sync::Mutex;

use pyo3::prelude::*;
use tetrarch_app::players;
use tetrarch_core::{Error, Forfeit, Limit, Seat, Seed, StopSignal};
use tetrarch_protocol::{Conditions, Entry, RunningPlayer};

use crate::state::PyState;
use crate::thinking::{GivenLimit, parse_limit};
use crate::waiting::{held, work_here};

#[pyclass(frozen, module = "tetrarch._native")]
pub(crate) struct Opponent {
    name: String,
    player: Mutex<RunningPlayer>,
}

impl Opponent {
    fn failed(&self, forfeit: Forfeit) -> Error {
        Error::Failure(format!("{} {}", self.name, forfeit.detail))
    }
}

#[pymethods]
impl Opponent {
    #[new]
    fn new(py: Python, start: &PyState, name: String, limit: GivenLimit) -> PyResult<Self> {
        let player = work_here(py, || {
            let entry: Entry = name.parse()?;
            let default_limit = Limit::Nodes(start.game.rulebook().few_nodes());
            let conditions = Conditions { default_limit, ..Conditions::default() };
            let (limit, stop) = (parse_limit(limit)?, &StopSignal::default());
            players::start(&start.game, &entry, &*start.state, limit, &conditions, stop)
        })?;
        Ok(Self { name, player: player.into() })
    }

    /// `seat` is one of its own.
    fn new_game(&self, py: Python, start: &PyState, seat: u8, seed: u64) -> PyResult<()> {
        work_here(py, || {
            let agent = &mut *held(&self.player).agent;
            let (side, stop) = (Seat(seat).side(), &StopSignal::default());
            let begun = players::new_game(agent, side, &*start.state, Seed(seed), stop);
            begun.map_err(|forfeit| self.failed(forfeit))
        })
    }

    fn choose(&self, py: Python, state: &PyState, seat: u8) -> PyResult<String> {
        work_here(py, || {
            let (seat, stop) = (state.seat(Some(seat))?, &StopSignal::default());
            let RunningPlayer { agent, limit, .. } = &mut *held(&self.player);
            let mut game = state.state.duplicate();
            let asked =
                players::ask_unless_forced(&mut **agent, seat, game.observe(seat), *limit, stop);
            asked.map(|(_, played)| played.name).map_err(|forfeit| self.failed(forfeit))
        })
    }
}

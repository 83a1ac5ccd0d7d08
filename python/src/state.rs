//! A game at one moment. It never changes: a move makes another.

use std::any::Any;
use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::types::PyByteArray;
use tetrarch_core::{Action, Error, Observation, Referee, Replay, Result, Seat, Seed};

use crate::binding::GameBinding;
use crate::errors::Raise;
use crate::game::Game;
use crate::records::RecordFields;

pub(crate) trait Stage: Any + Send + Sync {
    fn referee(&self) -> &dyn Referee;

    fn referee_mut(&mut self) -> &mut dyn Referee;

    fn duplicate(&self) -> Box<dyn Stage>;

    /// What [`GameBinding::restore`] needs to make this start again.
    fn origin(&self) -> (String, Seed);

    /// Plays a list of turns, and returns the name of each.
    fn play_text(&mut self, text: &str, is_recorded: bool) -> Result<Vec<String>>;

    fn svg(&self) -> String;
}

#[pyclass(frozen, module = "tetrarch._native")]
pub(crate) struct State {
    pub binding: Arc<dyn GameBinding>,
    pub start: Arc<dyn Stage>,
    pub stage: Box<dyn Stage>,
    /// The turns since the start, in one text because that is cheap to copy.
    pub moves: String,
}

impl Clone for State {
    fn clone(&self) -> Self {
        let binding = self.binding.clone();
        let start = self.start.clone();
        Self { binding, start, stage: self.stage.duplicate(), moves: self.moves.clone() }
    }
}

pub(crate) fn action_names(observation: &dyn Observation) -> Vec<String> {
    let actions = (0..observation.action_count() as u16).map(Action);
    actions.map(|action| observation.action_name(action)).collect()
}

/// A new array of 32-bit floats, which `fill` gets as zeros.
pub(crate) fn floats<'py>(
    py: Python<'py>,
    length: usize,
    fill: impl FnOnce(&mut [f32]),
) -> PyResult<Bound<'py, PyByteArray>> {
    PyByteArray::new_with(py, size_of::<f32>() * length, |bytes| {
        fill(bytemuck::cast_slice_mut(bytes));
        Ok(())
    })
}

impl State {
    fn after(mut self, text: &str, is_recorded: bool) -> Result<Self> {
        for name in self.stage.play_text(text, is_recorded)? {
            self.moves.extend([" ", &name]);
        }
        Ok(self)
    }

    /// The game after recorded actions, and any seat whose illegal action ended it.
    pub fn replayed(self, replay: Replay) -> Result<(Self, Option<Seat>)> {
        let mut game = self.stage.duplicate();
        let mut text = String::new();
        let replayed = replay.play(game.referee_mut(), |_, _, turn| {
            text.extend(turn.iter().map(|(_, step)| step.name.as_str()).chain([" "]));
            Ok(true)
        })?;
        Ok((self.after(&text, true)?, replayed.forfeit.map(|(seat, _)| seat)))
    }

    /// The seat of that number, or the first that is to act. At the end, any may be asked.
    pub fn seat(&self, number: Option<u8>) -> Result<Seat> {
        let seats = self.stage.referee().seats_to_act();
        match number.map(Seat) {
            None => Ok(seats.first().copied().unwrap_or(Seat(0))),
            Some(seat) if seats.contains(&seat) => Ok(seat),
            Some(seat) if seats.is_empty() && usize::from(seat.0) < self.binding.codec().seats => {
                Ok(seat)
            }
            Some(Seat(seat)) => Err(Error::input(format!("seat {seat} is not to move"))),
        }
    }

    fn look<T>(&self, seat: Option<u8>, read: impl FnOnce(&dyn Observation) -> T) -> PyResult<T> {
        let seat = self.seat(seat).or_raise()?;
        let mut game = self.stage.duplicate();
        let game = game.referee_mut();
        // A team's own view of the end comes as a briefing.
        if game.seats_to_act().is_empty()
            && let Some(briefing) = game.briefing(seat)
        {
            return Ok(read(briefing));
        }
        Ok(read(game.observe(seat)))
    }

    fn encoded<'py>(
        &self,
        py: Python<'py>,
        observation: &dyn Observation,
    ) -> PyResult<Planes<'py>> {
        let codec = self.binding.codec();
        let shape = (codec.shape)(observation);
        let values = floats(py, shape.iter().product(), |it| (codec.encode)(observation, it))?;
        Ok((values, shape))
    }
}

type Planes<'py> = (Bound<'py, PyByteArray>, [usize; 3]);

#[pymethods]
impl State {
    #[new]
    fn new(game: &Game, origin: &str, seed: u64, moves: &str) -> PyResult<Self> {
        game.binding
            .clone()
            .restore(origin, Seed(seed))
            .and_then(|it| it.after(moves, true))
            .or_raise()
    }

    fn __getnewargs__(&self) -> (Game, String, u64, &str) {
        let (origin, seed) = self.start.origin();
        (self.game(), origin, seed.0, &self.moves)
    }

    fn game(&self) -> Game {
        self.binding.clone().into()
    }

    fn play(&self, moves: &str) -> PyResult<Self> {
        self.clone().after(moves, false).or_raise()
    }

    fn first(&self) -> Self {
        let binding = self.binding.clone();
        let start = self.start.clone();
        Self { binding, stage: start.duplicate(), start, moves: String::new() }
    }

    fn history(&self) -> &str {
        &self.moves
    }

    fn text(&self) -> String {
        self.stage.referee().position()
    }

    fn svg(&self) -> String {
        self.stage.svg()
    }

    fn seats(&self) -> Vec<usize> {
        self.stage.referee().seats_to_act().iter().map(|seat| seat.0.into()).collect()
    }

    /// The winner's name or `draw`, and the first side's score.
    fn outcome(&self) -> Option<(String, f64)> {
        let outcome = self.stage.referee().outcome()?;
        Some((RecordFields::word(self.binding.rulebook(), outcome.winner), outcome.score.units()))
    }

    fn legal_moves(&self, seat: Option<u8>) -> PyResult<Vec<String>> {
        let is_over = self.stage.referee().seats_to_act().is_empty();
        self.look(seat, |it| if is_over { Vec::new() } else { action_names(it) })
    }

    /// The numbers of those moves.
    fn legal_actions(&self, seat: u8) -> PyResult<Vec<u16>> {
        let mut numbers = Vec::new();
        self.look(Some(seat), |it| (self.binding.codec().list)(it, &mut numbers)).map(|()| numbers)
    }

    fn observation(&self, seat: Option<u8>) -> PyResult<String> {
        self.look(seat, |it| it.to_json().to_string())
    }

    fn planes<'py>(&self, py: Python<'py>, seat: Option<u8>) -> PyResult<Planes<'py>> {
        self.look(seat, |it| self.encoded(py, it))?
    }

    /// What a seat is told before the first turn, in a game that tells anything.
    fn briefing<'py>(&self, py: Python<'py>, seat: u8) -> PyResult<Option<Planes<'py>>> {
        let mut game = self.start.duplicate();
        game.referee_mut().briefing(Seat(seat)).map(|it| self.encoded(py, it)).transpose()
    }
}

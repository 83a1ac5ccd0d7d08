//! A game at one moment. It never changes: a move makes another.

use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::types::PyByteArray;
use tetrarch_app::{GameEntry, ReadOptions};
use tetrarch_core::{
    Action, Cell, Drawing, Error, GameRecord, GameResult, GameState, Observation, PlayedMove,
    Result, Seat, Seed,
};
use tetrarch_records::ReadItem;
use tetrarch_report::svg;

use crate::board::PyBoard;
use crate::errors::Raise;
use crate::game::PyGame;

/// One turn, and those before it. States share them, so that a move copies none.
struct TurnList {
    moves: Vec<PlayedMove>,
    earlier: Option<Arc<TurnList>>,
}

impl Drop for TurnList {
    /// In a loop, since a long game would overflow the stack.
    fn drop(&mut self) {
        while let Some(mut earlier) = self.earlier.take().and_then(Arc::into_inner) {
            self.earlier = earlier.earlier.take();
        }
    }
}

#[pyclass(frozen, name = "State", module = "tetrarch._native")]
pub(crate) struct PyState {
    pub game: GameEntry,
    pub start: Arc<dyn GameState>,
    /// What gave that start, if it is on a map and not from a trace.
    setup: Option<(Arc<str>, Seed)>,
    pub state: Box<dyn GameState>,
    turns: Option<Arc<TurnList>>,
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

impl PyState {
    pub fn at_start(
        game: &GameEntry,
        start: Box<dyn GameState>,
        setup: Option<(Arc<str>, Seed)>,
    ) -> Self {
        Self {
            game: game.clone(),
            state: start.duplicate(),
            start: start.into(),
            setup,
            turns: None,
        }
    }

    pub fn on_setup(game: &GameEntry, setup: Arc<str>, seed: Seed) -> Result<Self> {
        Ok(Self::at_start(game, game.new_state(&setup, seed)?, Some((setup, seed))))
    }

    /// A game that is under way, with the moves that it remembers.
    pub fn of_state(game: &GameEntry, state: Box<dyn GameState>) -> Self {
        let Some((start, moves)) = state.history() else {
            let setup = (state.position().into(), Seed::default());
            return Self::at_start(game, state, Some(setup));
        };
        let mut whole = Self { state, ..Self::at_start(game, start, None) };
        moves.into_iter().for_each(|played| whole.push_turn(vec![played]));
        whole
    }

    /// Where a record's moves lead.
    pub fn of_record(game: &GameEntry, record: &GameRecord) -> Result<Self> {
        let game = game.with_rules(Some(&record.rules))?;
        let is_on_map = game.profile().maps.is_some() && !record.setup.is_empty();
        let setup = is_on_map.then(|| (record.setup.as_str().into(), record.seed.of_referee()));
        Self::at_start(&game, game.start_of(record)?, setup).replayed(record)
    }

    fn replayed(mut self, record: &GameRecord) -> Result<Self> {
        let replay = self.game.clone().replay(record, &mut |_, moves| {
            self.push_turn(
                moves.iter().map(|it| PlayedMove::new(it.seat, it.name.clone())).collect(),
            );
            Ok(true)
        })?;
        self.state = replay.state;
        Ok(self)
    }

    pub fn duplicate(&self) -> Self {
        Self {
            game: self.game.clone(),
            start: Arc::clone(&self.start),
            setup: self.setup.clone(),
            state: self.state.duplicate(),
            turns: self.turns.clone(),
        }
    }

    /// Plays a turn: an action for each seat that is to act.
    pub fn apply(&mut self, actions: &[Action]) {
        let seats = self.state.seats_to_act().iter().zip(actions);
        let played =
            |(&seat, &action)| PlayedMove::new(seat, self.state.observe(seat).action_name(action));
        let moves = seats.map(played).collect();
        self.state.apply(actions);
        self.push_turn(moves);
    }

    fn push_turn(&mut self, moves: Vec<PlayedMove>) {
        self.turns = Some(Arc::new(TurnList { moves, earlier: self.turns.take() }));
    }

    fn turns(&self) -> Vec<&[PlayedMove]> {
        let latest_first =
            std::iter::successors(self.turns.as_deref(), |turn| turn.earlier.as_deref());
        let mut turns: Vec<_> = latest_first.map(|turn| &turn.moves[..]).collect();
        turns.reverse();
        turns
    }

    /// The game so far. It has no result of its own.
    pub fn record(&self) -> GameRecord {
        GameRecord::new(
            Arc::clone(&self.start),
            self.game.rulebook().rules(),
            self.turns().concat(),
        )
    }

    /// The start that [`origin`](Self::origin) describes.
    fn restored(game: &GameEntry, origin: &str, seed: Seed) -> Result<Self> {
        if game.profile().maps.is_none() {
            return Ok(Self::at_start(game, game.position(Some(origin), "")?, None));
        } else if !origin.starts_with('{') {
            return Self::on_setup(game, origin.into(), seed);
        }
        match game.read(Box::new(origin.as_bytes()), ReadOptions::default())?.next() {
            Some(ReadItem::Game(record)) => Ok(Self::at_start(game, game.start_of(&record)?, None)),
            _ => Err(Error::input("the start of a pickled position is damaged")),
        }
    }

    /// Its start as a set-up and a seed, a position, or the header of a trace.
    fn origin(&self) -> (String, Seed) {
        let start = &self.start;
        match &self.setup {
            Some((setup, seed)) => (setup.to_string(), *seed),
            None if self.game.profile().maps.is_none() => (start.position(), Seed::default()),
            None => (start.trace(start.trace_header(), Vec::new())[0].to_string(), Seed::default()),
        }
    }

    /// The game after turns as [`history`](Self::history) writes them. They may be ones that a
    /// referee lets pass, but that a person may not play.
    fn after_recorded(mut self, turns: &str) -> Result<Self> {
        for turn in turns.split_whitespace() {
            let seats = self.state.seats_to_act();
            let names =
                if seats.len() > 1 { turn.split_inclusive(|_| true).collect() } else { vec![turn] };
            if names.len() != seats.len() {
                return Err(Error::input("the moves of a pickled position are damaged"));
            }
            let moves = Vec::from_iter(
                seats.iter().zip(names).map(|(&seat, name)| PlayedMove::new(seat, name.into())),
            );
            let action =
                |played: &PlayedMove| self.state.observe(played.seat).parse_action(&played.name);
            let actions: Vec<_> = moves.iter().map(action).collect::<Result<_>>()?;
            self.state.apply(&actions);
            self.push_turn(moves);
        }
        Ok(self)
    }

    /// The seat of that number, or the first that is to act. At the end, any may be asked.
    pub fn seat(&self, number: Option<u8>) -> Result<Seat> {
        let seats = self.state.seats_to_act();
        match number.map(Seat) {
            None => Ok(seats.first().copied().unwrap_or(Seat(0))),
            Some(seat) if seats.contains(&seat) => Ok(seat),
            Some(seat)
                if seats.is_empty()
                    && usize::from(seat.0) < self.game.encoder().map_or(2, |it| it.seats) =>
            {
                Ok(seat)
            }
            Some(Seat(seat)) => Err(Error::input(format!("seat {seat} is not to move"))),
        }
    }

    fn look<T>(&self, seat: Option<u8>, read: impl FnOnce(&dyn Observation) -> T) -> PyResult<T> {
        let seat = self.seat(seat).or_raise()?;
        let mut game = self.state.duplicate();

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
        let encoder = self.game.encoder().or_raise()?;
        let shape = (encoder.shape)(observation);
        let values = floats(py, shape.iter().product(), |it| (encoder.encode)(observation, it))?;
        Ok((values, shape))
    }
}

type Planes<'py> = (Bound<'py, PyByteArray>, [usize; 3]);

#[pymethods]
impl PyState {
    #[new]
    fn new(game: &PyGame, origin: &str, seed: u64, moves: &str) -> PyResult<Self> {
        Self::restored(&game.entry, origin, Seed(seed))
            .and_then(|it| it.after_recorded(moves))
            .or_raise()
    }

    fn __getnewargs__(&self) -> (PyGame, String, u64, String) {
        let (origin, seed) = self.origin();
        (self.game(), origin, seed.0, self.history())
    }

    fn game(&self) -> PyGame {
        self.game.clone().into()
    }

    fn play(&self, text: &str) -> PyResult<Self> {
        let mut next = self.duplicate();
        let moves = next.state.play_text(text).or_raise()?;
        let seats = self.state.seats_to_act().len().max(1);
        moves.chunks(seats).for_each(|turn| next.push_turn(turn.to_vec()));
        Ok(next)
    }

    fn first(&self) -> Self {
        Self::at_start(&self.game, self.start.duplicate(), self.setup.clone())
    }

    /// The turns since the start, each after a space.
    fn history(&self) -> String {
        let mut text = String::new();
        for turn in self.turns() {
            text.push(' ');
            text.extend(turn.iter().map(|played| played.name.as_str()));
        }
        text
    }

    fn text(&self) -> String {
        self.state.position()
    }

    fn svg(&self) -> String {
        svg::draw(&self.state.drawing(None, None), &self.state.position())
    }

    /// The board in letters, for a person.
    fn picture(&self) -> String {
        let lines = match self.state.drawing(None, None) {
            Drawing::Map(picture) => picture.lines(),
            Drawing::Board { diagram, .. } => {
                let letters = self.game.profile().letters;
                let row = |(number, cells): &(u8, Vec<Cell>)| {
                    let marks =
                        cells.iter().map(|cell| cell.piece.map_or('.', |side| letters[side]));
                    number.to_string() + &String::from_iter(marks.flat_map(|mark| [' ', mark]))
                };
                let files = ('a'..).take(diagram.rows[0].1.len()).flat_map(|file| [' ', file]);
                let files = String::from_iter(std::iter::once(' ').chain(files));
                std::iter::once(files).chain(diagram.rows.iter().map(row)).collect()
            }
        };
        lines.join("\n")
    }

    /// The game as a seat is shown it, unless something is hidden from that.
    fn seen_by(&self, seat: u8) -> PyResult<Option<Self>> {
        let state = self.look(Some(seat), |it| self.game.state_behind(it))?;
        Ok(state.map(|state| Self::of_state(&self.game, state)))
    }

    fn board(&self) -> PyResult<PyBoard> {
        let board = self.game.analysis().and_then(|it| it.feature_board(&*self.state));
        board.map(PyBoard).ok_or_else(|| self.game.lacks("board of pieces")).or_raise()
    }

    fn opening(&self) -> Option<&'static str> {
        self.state.opening()
    }

    fn seats(&self) -> Vec<usize> {
        self.state.seats_to_act().iter().map(|seat| seat.0.into()).collect()
    }

    /// The winner's name or `draw`, and the first side's score.
    fn outcome(&self) -> Option<(String, f64)> {
        let outcome = self.state.outcome()?;
        Some((
            GameResult::by_rules(outcome, String::new()).word(self.game.profile().sides),
            outcome.score.units(),
        ))
    }

    fn legal_moves(&self, seat: Option<u8>) -> PyResult<Vec<String>> {
        let is_over = self.state.seats_to_act().is_empty();
        self.look(seat, |it| if is_over { Vec::new() } else { it.action_names() })
    }

    /// The numbers of those moves.
    fn legal_actions(&self, seat: Option<u8>) -> PyResult<Vec<u16>> {
        let encoder = self.game.encoder().or_raise()?;
        let mut numbers = Vec::new();
        if !self.state.seats_to_act().is_empty() {
            self.look(seat, |it| (encoder.list)(it, &mut numbers))?;
        }
        Ok(numbers)
    }

    fn action(&self, name: &str, seat: Option<u8>) -> PyResult<u16> {
        let action = self.look(seat, |it| it.parse_listed_action(name))?.or_raise()?;
        let number = self.legal_actions(seat)?.get(usize::from(action.0)).copied();
        number.ok_or_else(|| Error::input("the game is over")).or_raise()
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
        game.briefing(Seat(seat)).map(|it| self.encoded(py, it)).transpose()
    }
}

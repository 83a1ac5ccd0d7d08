//! Games from files and databases, and into files.

use std::any::Any;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use pyo3::prelude::*;
use tetrarch_arena::{Database, GameIndex, GameRecord, Selection};
use tetrarch_core::{Error, Replay, Result, Rulebook, Seat, Side, quoted};

use crate::binding::GameBinding;
use crate::errors::Raise;
use crate::game::Game;
use crate::state::State;

/// Each game or note in turn. An error loses no game after it.
pub(crate) type Games = Box<dyn Iterator<Item = Result<Result<Recorded, String>>>>;
/// What a format could not hold, each with the number of games that lost it.
pub(crate) type Losses = BTreeMap<String, u64>;

/// The fields of Python's `Record`, but for its position.
#[derive(Default, FromPyObject, IntoPyObject)]
pub(crate) struct RecordFields {
    pub id: u64,
    pub players: [String; 2],
    pub date: String,
    pub event: String,
    pub result: Option<String>,
    pub reason: Option<String>,
}

impl RecordFields {
    pub fn word(rulebook: &dyn Rulebook, winner: Option<Side>) -> String {
        winner.map_or("draw", |side| rulebook.side_name(side)).to_lowercase()
    }

    /// `None` if it has no result, and `Some(None)` for a draw.
    pub fn winner(&self, rulebook: &dyn Rulebook) -> Result<Option<Option<Side>>> {
        let winners = [Some(Side::First), Some(Side::Second), None];
        let words = winners.map(|winner| Self::word(rulebook, winner));
        let find = |result: &str| {
            let place = words.iter().position(|word| word.eq_ignore_ascii_case(result));
            place.map(|place| winners[place]).ok_or_else(|| {
                Error::input(format!(
                    "a result is one of {}, not {}",
                    words.join(", "),
                    quoted(result)
                ))
            })
        };
        self.result.as_deref().filter(|result| *result != "neither").map(find).transpose()
    }
}

/// A record as it was read, with its comments and tags.
#[pyclass(frozen, from_py_object, module = "tetrarch._native")]
#[derive(Clone)]
pub(crate) struct Original(pub Arc<dyn Any + Send + Sync>);

pub(crate) struct Recorded {
    pub state: State,
    pub facts: RecordFields,
    pub original: Option<Original>,
}

fn restored(binding: &dyn GameBinding, id: i64, game: GameRecord) -> Result<Recorded> {
    let start = binding.stored(&game.rules, &game.setup, game.referee_seed())?;
    let result = &game.result;
    let seat_name = &|Seat(seat)| format!("seat {seat}");
    let moves = &game.recorded_moves();
    let (state, _) = start.replayed(Replay { moves, may_end_illegally: false, seat_name })?;
    let facts = RecordFields {
        id: id.cast_unsigned(),
        result: Some(result.word(|side| binding.rulebook().side_name(side))),
        reason: Some(result.reason().to_owned()),
        players: game.players,
        date: game.date,
        event: String::new(),
    };
    Ok(Recorded { state, facts, original: None })
}

fn stored(binding: Arc<dyn GameBinding>, path: &Path) -> Result<Games> {
    let database = Database::open(path, binding.rulebook().game())?;
    let mut game_index = GameIndex::default();
    database.extend_index(&mut game_index, u32::MAX)?;
    Ok(Box::new(game_index.games.into_iter().filter_map(move |heading| {
        let mut found = None;
        let read = database.for_each_game(Selection::One(heading.id), |id, game| {
            found =
                Some(restored(&*binding, id, game).map_err(|it| it.at(format_args!("game {id}")))?);
            Ok(())
        });
        read.map(|()| found.map(Ok)).transpose()
    })))
}

#[pyclass(unsendable, module = "tetrarch._native")]
pub(crate) struct Records(Games);

#[derive(IntoPyObject)]
#[expect(clippy::large_enum_variant, reason = "nearly all that is found is games")]
enum Next {
    Game(State, RecordFields, Option<Original>),
    /// Whether it is an error, and its text.
    Remark(bool, String),
}

#[pymethods]
impl Records {
    #[new]
    fn new(game: &Game, path: PathBuf, rules: Option<&str>) -> PyResult<Self> {
        let binding = game.binding.clone();
        let games = if Database::is_at(&path) {
            stored(binding, &path)
        } else {
            binding.read(&path, rules)
        };
        games.map(Self).or_raise()
    }

    fn __iter__(this: PyRef<Self>) -> PyRef<Self> {
        this
    }

    fn __next__(&mut self) -> Option<Next> {
        Some(match self.0.next()? {
            Ok(Ok(game)) => Next::Game(game.state, game.facts, game.original),
            Ok(Err(note)) => Next::Remark(false, note),
            Err(error) => Next::Remark(true, error.to_string()),
        })
    }
}

#[pyfunction]
pub(crate) fn write_records(
    py: Python,
    path: PathBuf,
    format: Option<&str>,
    games: Vec<(PyRef<State>, RecordFields, Option<Original>)>,
) -> PyResult<Losses> {
    let recorded = |(state, facts, original): (PyRef<State>, _, _)| Recorded {
        state: state.clone(),
        facts,
        original,
    };
    let games = Vec::from_iter(games.into_iter().map(recorded));
    let name = |game: &Recorded| game.state.binding.rulebook().game();
    let write = || match games.first() {
        None => Err(Error::input("there are no games to write")),
        Some(first) if games.iter().any(|game| name(game) != name(first)) => {
            Err(Error::input("a file holds records of one game"))
        }
        Some(first) => first.state.binding.write(&path, format, &games),
    };
    py.detach(write).or_raise()
}

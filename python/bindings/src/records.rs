//! Games from files and databases, and into files.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use pyo3::prelude::*;
use serde_json::Value;
use tetrarch_app::{GameEntry, GameFile, GameWriter, RecordFile};
use tetrarch_core::{BySide, Error, GameRecord, GameResult, Reason, Result, Side, quoted};
use tetrarch_files::Claim;
use tetrarch_records::{Format, ReadItem};

use crate::annotations::{self, AnnotationTree};
use crate::errors::Raise;
use crate::game::PyGame;
use crate::state::PyState;

/// The fields of Python's `Record`, but for its position.
#[derive(FromPyObject, IntoPyObject)]
pub(crate) struct RecordFields {
    id: u64,
    players: [String; 2],
    date: String,
    event: String,
    result: Option<String>,
    reason: Option<String>,
    ratings: [String; 2],
    tags: BTreeMap<String, String>,
    annotations: AnnotationTree,
}

impl RecordFields {
    fn of(
        game: &GameEntry,
        GameRecord { id, details, result, annotations, .. }: &GameRecord,
    ) -> Self {
        Self {
            id: *id,
            players: details.players.0.clone(),
            date: details.date.clone(),
            event: details.event.clone(),
            result: result.is_finished().then(|| result.word(game.profile().sides)),
            reason: result.is_finished().then(|| result.reason().to_owned()),
            ratings: details.ratings.0.clone(),
            tags: details.tags.iter().cloned().collect(),
            annotations: annotations::to_python(annotations),
        }
    }

    fn stated_result(&self, sides: BySide<&str>) -> Result<GameResult> {
        let Some(word) = self.result.as_deref().filter(|word| *word != "neither") else {
            return Ok(GameResult::unfinished());
        };
        let winner = Side::BOTH.into_iter().find(|&side| sides[side].eq_ignore_ascii_case(word));
        if winner.is_none() && !word.eq_ignore_ascii_case("draw") {
            let sides = sides.join(", ").to_lowercase();
            return Err(Error::input(format!(
                "a result is one of {sides}, draw, not {}",
                quoted(word)
            )));
        }
        let forfeit = self.reason.as_deref().filter(|name| !["finished", "stated"].contains(name));
        let reason = |name| {
            Reason::ALL.into_iter().find(|it| it.name() == name).unwrap_or(Reason::Unspecified)
        };
        Ok(GameResult::stated(winner, None, forfeit.map(reason)))
    }
}

/// A record as it was read, with all that has no field in Python.
#[pyclass(frozen, from_py_object, module = "tetrarch._native")]
#[derive(Clone)]
pub(crate) struct Original(Arc<GameRecord>);

#[pymethods]
impl Original {
    /// What the players said of each action, as JSON, unless they said nothing at all.
    fn notes(&self) -> Option<String> {
        let moves = &self.0.moves;
        let notes = moves.iter().map(|played| played.notes.clone().unwrap_or_default());
        moves.iter().any(|it| it.notes.is_some()).then(|| Value::from_iter(notes).to_string())
    }
}

#[pyclass(unsendable, name = "Records", module = "tetrarch._native")]
pub(crate) struct PyRecords {
    game: GameEntry,
    items: Box<dyn Iterator<Item = Result<ReadItem>>>,
}

#[derive(IntoPyObject)]
#[expect(clippy::large_enum_variant, reason = "nearly all that is found is games")]
enum NextRecord {
    Game(PyState, RecordFields, Option<Original>),
    /// Whether it is an error, and its text.
    Remark(bool, String),
}

#[pymethods]
impl PyRecords {
    #[new]
    fn new(game: &PyGame, path: PathBuf, rules: Option<&str>) -> PyResult<Self> {
        let game = game.entry.with_rules(rules).or_raise()?;
        // Here `-` is a file like any other.
        let path = if path == Path::new("-") { "./-".into() } else { path };
        let mut file = GameFile::new(&game, &path, &|_| {});
        file.overrides_rules = rules.is_some();
        Ok(Self { items: file.items(None).or_raise()?, game })
    }

    fn __iter__(this: PyRef<Self>) -> PyRef<Self> {
        this
    }

    fn __next__(&mut self) -> Option<NextRecord> {
        let next = self.items.next()?.and_then(|item| match item {
            ReadItem::Game(record) => {
                let state = PyState::of_record(&self.game, &record)?;
                let fields = RecordFields::of(&self.game, &record);
                Ok(NextRecord::Game(state, fields, Some(Original(Arc::new(record)))))
            }
            ReadItem::Note(note) => Ok(NextRecord::Remark(false, note)),
            ReadItem::Damaged(_, error) | ReadItem::Unsupported(_, error) => Err(error),
        });
        Some(next.unwrap_or_else(|error| NextRecord::Remark(true, error.to_string())))
    }
}

/// What was read with a game and has no field in Python is written too, where it still holds.
fn record(state: &PyState, fields: RecordFields, original: Option<Original>) -> Result<GameRecord> {
    let mut record = state.record();
    record.result = fields.stated_result(state.game.profile().sides)?;
    record.annotations = annotations::from_python(&fields.annotations);
    record.details.format = Some(Format::Pgn.name());
    if let Some(Original(read)) = original {
        record.details = read.details.clone();
        let (now, then) = (record.move_names(), read.move_names());
        let shared = now.iter().zip(&then).take_while(|(now, then)| now == then).count();
        if now == then {
            record.moves = read.moves.clone();
            record.logs = read.logs.clone();
            let read_fields = RecordFields::of(&state.game, &read);
            if read_fields.result == fields.result && read_fields.reason == fields.reason {
                record.result = read.result.clone();
            }
        } else if record.annotations == read.annotations {
            record.annotations.retain(|&number, _| number <= shared);
        }
    }
    // A file's own tags have an order, and may repeat.
    if fields.tags != record.details.tags.iter().cloned().collect() {
        record.details.tags = fields.tags.into_iter().collect();
    }
    record.details.ratings = BySide(fields.ratings);
    record.details.players = BySide(fields.players);
    record.details.date = fields.date;
    record.details.event = fields.event;
    Ok(record)
}

/// A file that Python's caller names is replaced, as `open(path, "w")` would. The files beside it
/// are then part of it. Alone, they are another's.
fn claim(path: &Path, named: &Path) -> Result<Claim> {
    let mut claim = Claim::in_place(path)?;
    if path == named || named.exists() {
        claim.allow_any();
    } else if claim.is_in_the_way() {
        let cause = "already exists, and would be replaced too; choose another name";
        return Err(Error::input(cause).at(path.display()));
    }
    Ok(claim)
}

fn write(
    game: &GameEntry,
    path: &Path,
    format: Option<&str>,
    records: &[GameRecord],
) -> Result<BTreeMap<String, u64>> {
    let extension = path.extension().unwrap_or_default().to_string_lossy();
    let mut writer = match format {
        None if game.profile().has_traces() => GameWriter::of_traces(game),
        _ => GameWriter::new(game, format.unwrap_or(&extension))?,
    };
    let mut file = RecordFile::create(path, &writer, &|each| claim(each, path))?;
    for (number, record) in (1..).zip(records) {
        file.write(&writer.add(record).map_err(|error| error.at(format_args!("game {number}")))?)?;
    }
    file.finish(&writer)?;
    let lost = writer.lost().into_iter().chain(writer.unread());
    Ok(lost.map(|(what, games)| (what.to_owned(), games)).collect())
}

/// Returns what the format could not hold, each with the number of games that lost it.
#[pyfunction]
pub(crate) fn write_records(
    py: Python,
    path: PathBuf,
    format: Option<&str>,
    games: Vec<(PyRef<PyState>, RecordFields, Option<Original>)>,
) -> PyResult<BTreeMap<String, u64>> {
    let first = games.first().ok_or_else(|| Error::input("there are no games to write"));
    let game = first.or_raise()?.0.game.clone();
    let mut records = Vec::new();
    for (number, (state, fields, original)) in (1..).zip(games) {
        if state.game.name() != game.name() {
            return Err(Error::input("a file holds records of one game")).or_raise();
        }
        let record = record(&state, fields, original);
        records.push(record.map_err(|error| error.at(format_args!("game {number}"))).or_raise()?);
    }
    py.detach(|| write(&game, &path, format, &records)).or_raise()
}

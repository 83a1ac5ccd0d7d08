//! The parts that observations, traces and the page's frames share as JSON, and checked readers for
//! JSON from outside. `docs/capture.md` lists the fields.

use std::sync::{Arc, Mutex, PoisonError};

use serde::Serialize;
use serde_json::Value;
use tetrarch_core::{Error, Notes, Result};

use crate::items::ItemChanges;
use crate::maze::{CellId, Maze};
use crate::rules::AgentState;

/// A cell as `[x, y]`.
pub(crate) type Place = [u8; 2];

pub(crate) fn to_value(fields: &impl Serialize) -> Value {
    serde_json::to_value(fields).expect("every key is a string")
}

pub(crate) fn to_notes(fields: &impl Serialize) -> Notes {
    match to_value(fields) {
        Value::Object(notes) => notes,
        _ => unreachable!("notes are made from a struct"),
    }
}

pub(crate) fn places(maze: &Maze, cells: impl IntoIterator<Item = CellId>) -> Vec<Place> {
    cells.into_iter().map(|cell| maze.place(cell)).collect()
}

/// Each field is by agent. A hidden agent has no `pos` and no `facing`.
#[derive(Serialize)]
pub(crate) struct AgentsJson {
    pos: [Option<Place>; 4],
    facing: [Option<&'static str>; 4],
    pacman: [bool; 4],
    scared: [u8; 4],
    carrying: [u16; 4],
    returned: [u16; 4],
}

impl AgentsJson {
    pub fn new(maze: &Maze, agents: &[AgentState; 4]) -> Self {
        Self {
            pos: agents.map(|agent| agent.cell.somewhere().map(|cell| maze.place(cell))),
            facing: agents.map(|agent| agent.cell.somewhere().map(|_| agent.facing.name())),
            pacman: agents.map(|agent| agent.is_pacman),
            scared: agents.map(|agent| agent.scared),
            carrying: agents.map(|agent| agent.carrying),
            returned: agents.map(|agent| agent.returned),
        }
    }
}

#[derive(Serialize)]
pub(crate) struct ItemChangesJson {
    food_eaten: Option<Place>,
    food_dropped: Vec<Place>,
    capsule_eaten: Option<Place>,
}

impl ItemChangesJson {
    pub fn new(maze: &Maze, changes: &ItemChanges) -> Self {
        Self {
            food_eaten: changes.dot_eaten.map(|cell| maze.place(cell)),
            food_dropped: places(maze, changes.dropped.iter().copied()),
            capsule_eaten: changes.capsule_eaten.map(|cell| maze.place(cell)),
        }
    }
}

pub(crate) fn expected(what: &str) -> Error {
    Error::input(format!("expected {what}"))
}

/// Reads a field, and names it in any error.
pub(crate) fn field<T>(
    object: &Value,
    key: &str,
    read: impl FnOnce(&Value) -> Result<T>,
) -> Result<T> {
    read(&object[key]).map_err(|error| error.at(key))
}

pub(crate) fn optional<T>(
    value: &Value,
    read: impl FnOnce(&Value) -> Result<T>,
) -> Result<Option<T>> {
    if value.is_null() { Ok(None) } else { read(value).map(Some) }
}

pub(crate) fn list<T>(value: &Value, read: impl FnMut(&Value) -> Result<T>) -> Result<Vec<T>> {
    value.as_array().ok_or_else(|| expected("a list"))?.iter().map(read).collect()
}

pub(crate) fn four<T>(
    object: &Value,
    key: &str,
    read: impl FnMut(&Value) -> Result<T>,
) -> Result<[T; 4]> {
    field(object, key, |value| list(value, read)?.try_into().map_err(|_| expected("four values")))
}

pub(crate) fn number(value: &Value, range: std::ops::RangeInclusive<i64>) -> Result<i64> {
    let least = range.start();
    let most = range.end();
    let number = value.as_i64().filter(|number| range.contains(number));
    number.ok_or_else(|| expected(&format!("a whole number from {least} to {most}")))
}

pub(crate) fn text(value: &Value) -> Result<&str> {
    value.as_str().ok_or_else(|| expected("a string"))
}

pub(crate) fn read_cell(maze: &Maze, value: &Value) -> Result<CellId> {
    // Python teams often hold whole numbers as floats.
    let coordinate = |index| value[index].as_f64().filter(|it| *it >= 0.0).map(|it| it as usize);
    let cell = coordinate(0).zip(coordinate(1)).and_then(|(x, y)| maze.cell_at(x, y));
    cell.ok_or_else(|| expected("an open cell as [x, y]"))
}

pub(crate) fn read_maze(value: &Value) -> Result<Arc<Maze>> {
    // Every turn repeats the maze, whose tables are too costly to make each time.
    static LAST: Mutex<Option<Arc<Maze>>> = Mutex::new(None);
    let rows = value.as_array().ok_or_else(|| expected("a list of rows"))?;
    let rows: Vec<_> = rows.iter().map(text).collect::<Result<_>>()?;
    let mut last = LAST.lock().unwrap_or_else(PoisonError::into_inner);
    match &*last {
        Some(maze) if maze.rows == rows => Ok(Arc::clone(maze)),
        _ => Ok(Arc::clone(last.insert(Arc::new(Maze::from_rows(rows)?)))),
    }
}

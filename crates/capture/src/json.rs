//! Views and parts of traces as JSON. `docs/capture.md` lists the fields.

use std::sync::{Arc, Mutex, PoisonError};

use serde_json::{Value, json};
use tetrarch_core::{Error, Result, Side};

use crate::direction::Direction;
use crate::game::MAX_MOVE_LIMIT;
use crate::maze::{Cell, CellSet, Maze};
use crate::rules::{Pawn, Pieces, Rules, SCARED_MOVES, team_of};
use crate::stock::{Changes, Stock};
use crate::view::View;

pub(crate) fn place(maze: &Maze, cell: Cell) -> Value {
    cell.somewhere().map(|cell| maze.place(cell)).into()
}

pub(crate) fn places(maze: &Maze, cells: impl IntoIterator<Item = Cell>) -> Value {
    cells.into_iter().map(|cell| place(maze, cell)).collect()
}

pub(crate) fn write_pawns(object: &mut Value, maze: &Maze, pawns: &[Pawn; 4]) {
    let each = |of: &dyn Fn(&Pawn) -> Value| pawns.iter().map(of).collect();
    object["pos"] = each(&|pawn| place(maze, pawn.cell));
    object["facing"] = each(&|pawn| pawn.cell.somewhere().map(|_| pawn.facing.name()).into());
    object["pacman"] = each(&|pawn| pawn.is_pacman.into());
    object["scared"] = each(&|pawn| pawn.scared.into());
    object["carrying"] = each(&|pawn| pawn.carrying.into());
    object["returned"] = each(&|pawn| pawn.returned.into());
}

pub(crate) fn write_changes(object: &mut Value, maze: &Maze, changes: &Changes) {
    object["food_eaten"] = changes.dot_eaten.map(|cell| place(maze, cell)).into();
    object["food_dropped"] = places(maze, changes.dropped.iter().copied());
    object["capsule_eaten"] = changes.capsule_eaten.map(|cell| place(maze, cell)).into();
}

pub(crate) fn write_view(view: &View) -> Value {
    let View { maze, pieces, stock, .. } = view;
    let mut object = json!({
        "agent": view.agent,
        "moves_left": pieces.moves_left,
        "score": pieces.lead(Side::First),
        "over": pieces.is_over,
        "sonar": view.sonar,
        "last_agent": view.has_last_move.then_some((pieces.mover() + 3) % 4),
    });
    write_pawns(&mut object, maze, &pieces.pawns);
    write_changes(&mut object, maze, &stock.changes);
    object["food"] = places(maze, stock.dots.iter());
    object["capsules"] = places(maze, stock.capsules.iter());
    object["layout"] = maze.rows.as_slice().into();
    object
}

fn expected(what: &str) -> Error {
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
    (!value.is_null()).then(|| read(value)).transpose()
}

fn list<T>(value: &Value, read: impl FnMut(&Value) -> Result<T>) -> Result<Vec<T>> {
    value.as_array().ok_or_else(|| expected("a list"))?.iter().map(read).collect()
}

fn four<T>(object: &Value, key: &str, read: impl FnMut(&Value) -> Result<T>) -> Result<[T; 4]> {
    field(object, key, |value| list(value, read)?.try_into().map_err(|_| expected("four values")))
}

pub(crate) fn number(value: &Value, range: std::ops::RangeInclusive<i64>) -> Result<i64> {
    let (least, most) = (range.start(), range.end());
    let number = value.as_i64().filter(|number| range.contains(number));
    number.ok_or_else(|| expected(&format!("a whole number from {least} to {most}")))
}

pub(crate) fn text(value: &Value) -> Result<&str> {
    value.as_str().ok_or_else(|| expected("a string"))
}

pub(crate) fn read_cell(maze: &Maze, value: &Value) -> Result<Cell> {
    // Python teams often hold whole numbers as floats.
    let coordinate = |index| value[index].as_f64().filter(|it| *it >= 0.0).map(|it| it as usize);
    let cell = coordinate(0).zip(coordinate(1)).and_then(|(x, y)| maze.cell_at(x, y));
    cell.ok_or_else(|| expected("an open cell as [x, y]"))
}

pub(crate) fn read_maze(value: &Value) -> Result<Arc<Maze>> {
    // Every turn repeats the maze, whose tables are too dear to make each time.
    static LAST: Mutex<Option<Arc<Maze>>> = Mutex::new(None);
    let rows = value.as_array().ok_or_else(|| expected("a list of rows"))?;
    let rows: Vec<_> = rows.iter().map(text).collect::<Result<_>>()?;
    let mut last = LAST.lock().unwrap_or_else(PoisonError::into_inner);
    match &*last {
        Some(maze) if maze.rows == rows => Ok(Arc::clone(maze)),
        _ => Ok(Arc::clone(last.insert(Arc::new(Maze::from_rows(rows)?)))),
    }
}

fn read_pawns(object: &Value, maze: &Maze, viewer: Side) -> Result<[Pawn; 4]> {
    let cells = four(object, "pos", |value| optional(value, |it| read_cell(maze, it)))?;
    let facings = four(object, "facing", |value| optional(value, |it| text(it)?.parse()))?;
    let roles = four(object, "pacman", |it| it.as_bool().ok_or_else(|| expected("true or false")))?;
    let timers = four(object, "scared", |value| number(value, 0..=SCARED_MOVES.into()))?;
    let dots = |key| four(object, key, |value| number(value, 0..=maze.dot_count.into()));
    let (carrying, returned) = (dots("carrying")?, dots("returned")?);
    for (agent, cell) in cells.iter().enumerate() {
        let cause = match cell {
            None if team_of(agent) == viewer => "is of the viewer's team, and cannot be hidden",
            Some(cell) if roles[agent] == (maze.owner(*cell) == team_of(agent)) => {
                "is on the wrong half for its role"
            }
            _ => continue,
        };
        return Err(Error::input(format!("pos: agent {agent} {cause}")));
    }
    Ok(std::array::from_fn(|agent| Pawn {
        cell: cells[agent].unwrap_or(Cell::NOWHERE),
        facing: facings[agent].unwrap_or(Direction::Stop),
        is_pacman: roles[agent],
        scared: timers[agent] as u8,
        carrying: carrying[agent] as u16,
        returned: returned[agent] as u16,
    }))
}

fn read_stock(object: &Value, maze: &Maze) -> Result<Stock> {
    let cell = |value: &Value| read_cell(maze, value);
    let set = |key| {
        let mut set = CellSet::new(maze.len());
        field(object, key, |value| list(value, cell))?.into_iter().for_each(|it| set.insert(it));
        Result::<_>::Ok(set)
    };
    let dropped = field(object, "food_dropped", |value| optional(value, |it| list(it, cell)))?;
    let changes = Changes {
        dot_eaten: field(object, "food_eaten", |value| optional(value, cell))?,
        capsule_eaten: field(object, "capsule_eaten", |value| optional(value, cell))?,
        dropped: dropped.unwrap_or_default(),
    };
    Ok(Stock { dots: set("food")?, capsules: set("capsules")?, changes })
}

pub(crate) fn read_view(object: &Value, rules: Rules) -> Result<View> {
    let maze = field(object, "layout", read_maze)?;
    let agent = field(object, "agent", |value| number(value, 0..=3))? as usize;
    let moves_left = field(object, "moves_left", |value| number(value, 0..=MAX_MOVE_LIMIT.into()))?;
    let pieces = Pieces {
        pawns: read_pawns(object, &maze, team_of(agent))?,
        moves_left: moves_left as u32,
        mover: agent as u8,
        is_over: moves_left == 0 || object["over"] == true,
    };
    let reading = |value: &Value| number(value, -1000..=1000).map(|reading| reading as i16);
    let sonar = optional(&object["sonar"], |_| four(object, "sonar", reading))?;
    let (stock, has_last_move) = (read_stock(object, &maze)?, !object["last_agent"].is_null());
    Ok(View { maze, rules, agent, pieces, stock, sonar, has_last_move })
}

//! Positions and turns as text, which `docs/fruit.md` defines.

use std::fmt;

use tetrarch_core::{Error, Options, Result, quoted};

use crate::action::FruitAction;
use crate::board::{Coord, FruitBoard, MAX_FRUIT, MAX_KINDS, MAX_SIDE};
use crate::position::{FruitPosition, Holdings};

pub(crate) const SIDE_NAMES: [&str; 2] = ["A", "B"];

impl fmt::Display for FruitPosition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let columns = self.columns();
        let mark = |kind: u8| if kind == 0 { '.' } else { char::from(b'0' + kind) };
        let row = |y: usize| columns.iter().map(|column| mark(column[y])).collect::<String>();
        let rows: Vec<_> = (0..columns[0].len()).map(row).collect();
        let [a, b] = self.squares;
        write!(f, "{} a={},{} b={},{}", rows.join("/"), a.x, a.y, b.x, b.y)?;
        if self.halves != Holdings::default() {
            let held = |side: usize| {
                let count = |counts: [i32; 3]| (f64::from(counts[side]) / 2.0).to_string();
                self.counts().map(count).collect::<Vec<_>>().join(",")
            };
            write!(f, " held={}/{}", held(0), held(1))?;
        }
        if self.last != [FruitAction::Pass; 2] {
            write!(f, " last={}", turn_text(self.last))?;
        }
        if self.idle > 0 {
            write!(f, " idle={}", self.idle)?;
        }
        Ok(())
    }
}

pub(crate) fn turn_text(steps: [FruitAction; 2]) -> String {
    steps.map(FruitAction::letter).concat()
}

pub(crate) fn parse_turn(text: &str) -> Result<[FruitAction; 2]> {
    let steps = text.trim().split_at_checked(1).filter(|(_, second)| second.len() == 1);
    steps.and_then(|(a, b)| Some([FruitAction::parse(a)?, FruitAction::parse(b)?])).ok_or_else(
        || {
            Error::input(format!(
                "{} is no turn; write two of E, N, W, S, T, P and X",
                quoted(text)
            ))
        },
    )
}

pub(crate) fn parse_turns(text: &str) -> Result<Vec<[FruitAction; 2]>> {
    let letters: Vec<_> = text.chars().filter(|&it| !it.is_whitespace() && it != ',').collect();
    let turn = |(number, pair): (usize, &[char])| {
        parse_turn(&String::from_iter(pair)).map_err(|error| error.at(format!("turn {number}")))
    };
    (1..).zip(letters.chunks(2)).map(turn).collect()
}

/// The rows of a board, and its `@` if it has one.
#[derive(Default)]
struct ParsedRows {
    columns: Vec<Vec<u8>>,
    start: Option<Coord>,
}

impl ParsedRows {
    fn add_row(&mut self, y: usize, marks: &str) -> Result<()> {
        let width = marks.chars().count();
        if y >= MAX_SIDE || width > MAX_SIDE {
            return Err(Error::input(format!("a board has at most {MAX_SIDE} squares a side")));
        } else if y == 0 {
            self.columns.resize(width, Vec::new());
        } else if width != self.columns.len() {
            let first = self.columns.len();
            return Err(Error::input(format!("has {width} squares, but the first has {first}")));
        }
        for (x, (column, mark)) in (0..).zip(self.columns.iter_mut().zip(marks.chars())) {
            if mark == '@' {
                if self.start.is_some() {
                    return Err(Error::input("has a second @"));
                }
                self.start = Some(Coord { x, y: y as u8 });
            }
            let kind = match mark {
                '@' | '.' => Some(0),
                _ => mark.to_digit(MAX_KINDS as u32 + 1),
            };
            let Some(kind) = kind else {
                let mark = quoted(&mark.to_string());
                return Err(Error::input(format!(
                    "{mark} is no square; the marks are ., @ and the types 1 to {MAX_KINDS}"
                )));
            };
            column.push(kind as u8);
        }
        Ok(())
    }
}

fn parse_square(text: &str) -> Result<Coord> {
    let pair = text.split_once(';').and_then(|(x, y)| x.parse().ok().zip(y.parse().ok()));
    pair.map(|(x, y)| Coord { x, y }).ok_or_else(|| Error::input("write a square as x,y"))
}

/// The holdings, and the fruit of each type that they add up to.
fn parse_holdings(text: &str) -> Result<(Holdings, Vec<u8>)> {
    let in_halves = |count: &str| {
        let halves = 2.0 * count.parse::<f64>().ok()?;
        (halves.fract() == 0.0 && (0.0..=2.0 * MAX_FRUIT as f64).contains(&halves))
            .then_some(halves)
    };
    let list = |text: &str| text.split(';').map(in_halves).collect::<Option<Vec<_>>>();
    let lists = text.split_once('/').and_then(|(a, b)| list(a).zip(list(b)));
    let (a, b) =
        lists.filter(|(a, b)| a.len() == b.len() && a.len() <= MAX_KINDS).ok_or_else(|| {
            Error::input("write A's and B's count of each type, in halves, as in 1,0.5,2/0,2.5,1")
        })?;
    let mut halves = Holdings::default();
    let mut taken = Vec::new();
    for (kind, (a, b)) in a.into_iter().zip(b).enumerate() {
        if (a + b) % 2.0 != 0.0 {
            return Err(Error::input(format!("type {} is not whole fruit in all", kind + 1)));
        }
        halves[0][kind] = a as u8;
        halves[1][kind] = b as u8;
        taken.push(((a + b) / 2.0) as u8);
    }
    Ok((halves, taken))
}

/// The spaces between two squares of a row. Spaces may set all squares apart, but uneven ones
/// would stand for empty squares, and the board would shrink without them.
#[derive(Default)]
struct RowSpacing(Option<usize>);

impl RowSpacing {
    fn check(&mut self, row: &str) -> Result<()> {
        let places: Vec<_> =
            row.chars().enumerate().filter(|(_, mark)| !mark.is_whitespace()).collect();
        for pair in places.windows(2) {
            let gap = pair[1].0 - pair[0].0;
            if *self.0.get_or_insert(gap) != gap {
                return Err(Error::input("its spaces are uneven; write . for an empty square"));
            }
        }
        Ok(())
    }
}

/// Reads a position on one line, or a board on several.
pub(crate) fn parse(text: &str) -> Result<FruitPosition> {
    let mut grid = ParsedRows::default();
    let mut fields = Vec::new();
    let mut spacing = RowSpacing::default();
    let mut y = 0;
    for line in text.lines().map(|line| line.split('#').next().unwrap_or_default()) {
        let (named, marks): (Vec<_>, Vec<_>) =
            line.split_whitespace().partition(|it| it.contains('='));
        // Commas part the options, so those within a value stand in as semicolons.
        fields.extend(named.into_iter().map(|field| field.replace(',', ";")));
        if !line.contains(['/', '=']) {
            spacing.check(line).map_err(|error| error.at(format!("row {}", y + 1)))?;
        }
        for row in marks.concat().split('/').filter(|row| !row.is_empty()) {
            grid.add_row(y, row).map_err(|error| error.at(format!("row {}", y + 1)))?;
            y += 1;
        }
    }
    if y == 0 {
        return Err(Error::input("holds no board"));
    }
    let as_field = |error: Error| Error::input(error.to_string().replace("option", "field"));
    with_fields(&grid, &fields).map_err(as_field)
}

fn with_fields(grid: &ParsedRows, fields: &[String]) -> Result<FruitPosition> {
    const MAX_FIELDS: usize = 16;
    let mut fields: Options = fields[..fields.len().min(MAX_FIELDS)].join(",").parse()?;
    let squares = [fields.parsed("a", parse_square)?, fields.parsed("b", parse_square)?];
    let (halves, taken) = fields.parsed("held", parse_holdings)?.unwrap_or_default();
    let last = fields.parsed("last", parse_turn)?.unwrap_or([FruitAction::Pass; 2]);
    let idle = fields.number("idle", 0..=1_000_000)?.unwrap_or(0);
    fields.finish()?;

    let board = FruitBoard::new(&grid.columns, &taken)?;
    let [Some(a), Some(b)] = squares.map(|square| square.or(grid.start)) else {
        return Err(Error::input("mark the start with @, or give a=x,y and b=x,y"));
    };
    if let Some(Coord { x, y }) = [a, b].into_iter().find(|&square| !board.contains(square)) {
        let size = format!("{} by {}", board.width, board.height);
        return Err(Error::input(format!("square {x},{y} is off the {size} board")));
    }
    Ok(FruitPosition { squares: [a, b], halves, last, idle, ..FruitPosition::start(board, a) })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::samples;

    #[test]
    fn what_is_written_is_read_back() {
        for position in (0..20).flat_map(samples::game) {
            let read = parse(&position.to_string()).unwrap();
            assert_eq!(read.to_string(), position.to_string());
            assert_eq!(
                (&read.board.totals, read.halves),
                (&position.board.totals, position.halves)
            );
        }
    }

    #[test]
    fn a_file_may_have_spaces_comments_and_zeros() {
        let position = parse("# mine\n\n 1 0 @  # start\n2 . 2\nLAST=en\n").unwrap();
        assert_eq!(position.to_string(), "1../2.2 a=2,0 b=2,0 last=EN");
    }

    #[test]
    fn an_impossible_position_names_its_cause() {
        for (text, cause) in [
            ("", "no board"),
            ("@1/...", "row 2: has 3 squares"),
            ("@1/@.", "row 2: has a second @"),
            ("@9", "'9' is no square"),
            ("@.", "no fruit"),
            ("@13", "no fruit of type 2"),
            (".1", "mark the start"),
            (".1 a=0,0 b=2,0", "square 2,0 is off the 2 by 1 board"),
            ("@1 held=0.5/0", "field held: type 1 is not whole"),
            ("@1 held=1,1/0", "field held: write"),
            ("@1 held=64/64", "at most 64 fruit"),
            ("@1 c=1", "unknown field 'c'"),
            (&format!("@{}", "1".repeat(64)), "at most 64 squares"),
            (&format!("@{0}/1{0}", "1".repeat(40)), "at most 64 fruit"),
        ] {
            let error = parse(text).unwrap_err().to_string();
            assert!(error.contains(cause), "{text}: {error}");
        }
    }
}

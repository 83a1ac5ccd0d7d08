//! Reading the `.lay` format.

use std::sync::OnceLock;

use tetrarch_core::{Error, Result, Side};

use super::cell::{CellId, CellSet};
use super::graph::{CellInfo, Maze};
use crate::direction::Direction;
use crate::team::{side_name, team_of};

/// The most columns, and the most rows.
pub(crate) const MAX_SIDE: usize = 200;
/// Players keep tables over all pairs of cells.
const MAX_OPEN_CELLS: usize = 5000;

/// A start mark's rank and cell. Agents take them in this order.
type StartMark = (u8, CellId);

fn at_row(row: usize, cause: String) -> Error {
    Error::input(cause).at(format!("row {row}"))
}

impl Maze {
    pub fn parse(text: &str) -> Result<Self> {
        let blank_lines = text.lines().take_while(|line| line.trim().is_empty()).count();
        Self::numbered_from(blank_lines + 1, text.trim().lines())
    }

    pub fn from_rows<'a>(rows: impl IntoIterator<Item = &'a str>) -> Result<Self> {
        Self::numbered_from(1, rows.into_iter())
    }

    /// Errors call the top row `first_row`.
    fn numbered_from<'a>(first_row: usize, lines: impl Iterator<Item = &'a str>) -> Result<Self> {
        let mut rows: Vec<String> = Vec::new();
        let mut width = 0;
        for (number, line) in (first_row..).zip(lines.map(str::trim)) {
            let length = line.chars().count();
            if rows.is_empty() {
                width = length;
            }
            if width > MAX_SIDE || rows.len() == MAX_SIDE {
                let cause = format!("a maze has at most {MAX_SIDE} columns and {MAX_SIDE} rows");
                return Err(at_row(number, cause));
            } else if length < width || length == 0 {
                let cause = format!("is short: it has {length} cells, and the first has {width}");
                return Err(at_row(number, cause));
            }
            let end = line.char_indices().nth(width).map_or(line.len(), |(offset, _)| offset);
            rows.push(line[..end].to_owned());
        }
        if rows.is_empty() {
            return Err(Error::input("holds no maze"));
        }
        let height = rows.len();
        let mut marks = vec![b' '; width * height];
        let mut open_cells = 0;
        for (row, line) in rows.iter().enumerate() {
            for (x, mark) in line.chars().enumerate() {
                if mark != '%' && (x == 0 || x == width - 1 || row == 0 || row == height - 1) {
                    let cause = format!("has a gap in the outer wall, at column {}", x + 1);
                    return Err(at_row(first_row + row, cause));
                }
                open_cells += usize::from(mark != '%');
                marks[x * height + height - 1 - row] = u8::try_from(mark).unwrap_or(b' ');
            }
            if open_cells > MAX_OPEN_CELLS {
                let cause = format!("a maze has at most {MAX_OPEN_CELLS} open cells");
                return Err(at_row(first_row + row, cause));
            }
        }
        let (mut maze, starts) = Self::link(rows, &marks, open_cells);
        maze.starts = maze.choose_starts(starts, first_row)?;
        Ok(maze)
    }

    /// Builds the graph from the marks, which go column by column and are walled in.
    fn link(rows: Vec<String>, marks: &[u8], open_cells: usize) -> (Self, Vec<StartMark>) {
        let width = marks.len() / rows.len();
        let height = rows.len();
        let mut count = 0;
        let number = |&mark: &u8| {
            count += u16::from(mark != b'%');
            if mark == b'%' { CellId::NOWHERE } else { CellId(count - 1) }
        };
        let grid: Vec<_> = marks.iter().map(number).collect();
        let mut dots = CellSet::new(open_cells);
        let mut capsules = CellSet::new(open_cells);
        let mut cell_infos = Vec::with_capacity(open_cells);
        let mut starts = Vec::new();
        for (x, y) in (0..width).flat_map(|x| (0..height).map(move |y| (x, y))) {
            let at = x * height + y;
            match marks[at] {
                b'%' => continue,
                b'.' => dots.insert(grid[at]),
                b'o' => capsules.insert(grid[at]),
                b'P' => starts.push((0, grid[at])),
                b'G' => starts.push((1, grid[at])),
                digit @ b'1'..=b'4' => starts.push((digit - b'0', grid[at])),
                _ => {}
            }
            let next = [at + 1, at - 1, at + height, at - height, at].map(|at| grid[at]);
            let mut legal = [Direction::Stop; 5];
            let mut legal_count = 0;
            for direction in Direction::ALL {
                legal[usize::from(legal_count)] = direction;
                legal_count += u8::from(next[direction as usize] != CellId::NOWHERE);
            }
            cell_infos.push(CellInfo { x: x as u8, y: y as u8, legal_count, legal, next });
        }
        let maze = Self {
            rows,
            width,
            height,
            starts: [CellId::NOWHERE; 4],
            dot_count: dots.len() as u16,
            dots,
            capsules,
            first_blue: CellId(
                cell_infos.partition_point(|info| usize::from(info.x) < width / 2) as u16
            ),
            grid,
            cell_infos,
            distances: OnceLock::new(),
        };
        (maze, starts)
    }

    /// The contest sorts the marks, classic Pac-Man's too, and takes the first four.
    fn choose_starts(&self, mut marks: Vec<StartMark>, first_row: usize) -> Result<[CellId; 4]> {
        marks.sort();
        let misplaced = (0..4)
            .find(|&agent| marks.get(agent).is_none_or(|it| self.owner(it.1) != team_of(agent)));
        let Some(agent) = misplaced else {
            return Ok(std::array::from_fn(|agent| marks[agent].1));
        };
        let has_rank = |rank| marks.iter().any(|mark| mark.0.max(1) == rank);
        if let Some(digit) = (1..=4).find(|&rank| !has_rank(rank)) {
            let last_row = first_row + self.height - 1;
            return Err(Error::input(format!("the start {digit} is missing"))
                .at(format!("rows {first_row} to {last_row}")));
        }
        let extra = (1..=agent).find(|&earlier| usize::from(marks[earlier].0) <= earlier);
        let [x, y] = self.place(marks[extra.unwrap_or(agent)].1).map(usize::from);
        let column = x + 1;
        let half = self.width / 2;
        let cause = match (extra, team_of(agent)) {
            (Some(digit), _) => format!("has a second start {digit}, at column {column}"),
            (None, side) => format!(
                "the start {}, at column {column}, is on the wrong side: {}'s is {} column {half}",
                agent + 1,
                side_name(side),
                if side == Side::First { "up to" } else { "after" },
            ),
        };
        Err(at_row(first_row + self.height - 1 - y, cause))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_the_contest_ignores_is_ignored() {
        let maze = Maze::parse("\n  %%%%%%%%\n%1é.o42%xx \n%3 5O 4%\n%%%%%%%%\n\n").unwrap();
        assert_eq!(maze.rows[1], "%1é.o42%");
        assert_eq!((maze.dot_count, maze.capsules.len()), (1, 1));
        assert_eq!(maze.starts.map(|cell| maze.place(cell)), [[1, 2], [6, 2], [1, 1], [5, 2]]);
        assert!(Maze::parse("%%%%%%\n%G324%\n%%%%%%").is_ok());
    }

    #[test]
    fn a_bad_maze_names_its_row() {
        let wide = "%".repeat(201);
        let too_open =
            format!("{0}\n{1}{0}", "%".repeat(102), format!("%{:100}%\n", "").repeat(60));
        for (text, cause) in [
            ("", "holds no maze"),
            ("%%%%%%\n%132%\n%%%%%%", "row 2: is short"),
            ("\n%%%%%%\n\n%1324%\n%%%%%%", "row 3: is short"),
            ("%%%%%%\n%1324%\n%% %%%", "row 3: has a gap in the outer wall, at column 3"),
            ("%%%%%%\n%1324.\n%%%%%%", "row 2: has a gap"),
            ("%%%%%%\n%1 24%\n%%%%%%", "the start 3 is missing"),
            ("%%%%%%\n%1234%\n%%%%%%", "row 2: the start 2, at column 3, is on the wrong side"),
            ("%%%%%%\n%1324%\n% 1  %\n%%%%%%", "row 3: has a second start 1"),
            (&wide, "row 1: a maze has at most 200 columns"),
            (&"%\n".repeat(201), "row 201: a maze has at most"),
            (&too_open, "row 52: a maze has at most 5000 open cells"),
        ] {
            let error = Maze::parse(text).unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
        }
    }
}

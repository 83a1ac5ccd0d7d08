//! The contest's `RANDOM<seed>` mazes, draw for draw as Python 3 makes them.

use rand_mt::Mt;

use super::Maze;

const SIDE: usize = 16;
const WIDTH: usize = 2 * SIDE + 2;
const HEIGHT: usize = SIDE + 2;

/// The referee whose generator is meant.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Flavour {
    Rmit,
    Plain,
    Upf,
}

/// Python's `random` module.
struct PythonRandom(Mt);

impl PythonRandom {
    fn uniform(&mut self) -> f64 {
        let high = self.0.next_u32() >> 5;
        let low = self.0.next_u32() >> 6;
        (u64::from(high) << 26 | u64::from(low)) as f64 / (1u64 << 53) as f64
    }

    fn below(&mut self, bound: usize) -> usize {
        loop {
            let draw = (self.0.next_u32() >> (bound as u32).leading_zeros()) as usize;
            if draw < bound {
                return draw;
            }
        }
    }
}

/// Arrays hold rows from the top, then columns.
#[derive(Clone, Copy)]
struct Room {
    corner: [usize; 2],
    size: [usize; 2],
}

struct MazeBuilder {
    random: PythonRandom,
    gap_factor: f64,
    /// Until it is mirrored, only the left half is drawn, within its outer wall.
    rows: [[u8; WIDTH]; HEIGHT],
}

impl Flavour {
    /// The maze of a seed, which is given in 32-bit words, the lowest first.
    pub fn maze(self, seed: &[u32]) -> Maze {
        let mut random = PythonRandom(Mt::new_with_key(seed.iter().copied()));
        let u = random.uniform();
        let v = random.uniform();
        let normal = libm::cos(std::f64::consts::TAU * u) * libm::sqrt(-2.0 * libm::log(1.0 - v));
        if self != Self::Upf {
            random.below(3);
        }
        let draw = random.uniform();
        let corridors = [(0.5, 1), (0.7, 0), (0.9, 2)].iter().find(|(bound, _)| draw < *bound);
        let corridors = corridors.map_or(3, |&(_, count)| count);

        let gap_factor = (0.5 + 0.1 * normal).min(0.65);
        let mut builder = MazeBuilder { random, gap_factor, rows: [[b'%'; WIDTH]; HEIGHT] };
        builder.open_half(corridors);
        let room = Room { corner: [1, 1 + 2 * corridors], size: [SIDE, SIDE - 2 * corridors] };
        builder.divide(room, 3.0, 1);
        builder.mirror();
        builder.place_items(1 + 2 * corridors, if self == Self::Plain { 62 } else { 60 });
        let rows = builder.rows.iter().map(|row| str::from_utf8(row).expect("the marks are ASCII"));
        Maze::from_rows(rows).expect("the maze is walled in, and has its starts")
    }
}

impl MazeBuilder {
    fn open_half(&mut self, corridors: usize) {
        for row in self.rows[1..=SIDE].iter_mut() {
            row[1..=SIDE].fill(b' ');
        }
        for corridor in 0..corridors {
            let door = if corridor % 2 == 0 { 1 } else { SIDE };
            for row in (1..=SIDE).filter(|&row| row != door) {
                self.rows[row][2 * corridor + 2] = b'%';
            }
        }
    }

    /// Cuts the room in two, by preference across `axis`: 0 for rows and 1 for columns.
    fn divide(&mut self, room: Room, gaps: f64, axis: usize) {
        let Some(axis) = [axis, 1 - axis].into_iter().find(|&it| room.size[it] >= 3) else {
            return;
        };
        let offset = 1 + self.random.below(room.size[axis] - 2);
        if !self.build_wall(room, axis, room.corner[axis] + offset, gaps) {
            return;
        }
        let mut first = room;
        let mut second = room;
        first.size[axis] = offset;
        second.corner[axis] += offset + 1;
        second.size[axis] -= offset + 1;
        for part in [first, second] {
            self.divide(part, (gaps * self.gap_factor).max(1.0), 1 - axis);
        }
    }

    /// Returns false if the wall would be all gaps.
    fn build_wall(&mut self, room: Room, axis: usize, line: usize, gaps: f64) -> bool {
        let at = |along| if axis == 0 { (line, along) } else { (along, line) };
        let is_open = |along| self.rows[at(along).0][at(along).1] == b' ';
        let mut start = room.corner[1 - axis];
        let mut end = room.corner[1 - axis] + room.size[1 - axis];
        let gaps = gaps.min((end - start) as f64);
        // A wall must not block a door of the wall that it meets.
        start += usize::from(is_open(start - 1));
        end -= usize::from(is_open(end));
        if end.saturating_sub(start) as f64 <= gaps {
            return false;
        }
        let mut places: [usize; SIDE] = std::array::from_fn(|index| start + index);
        let places = &mut places[..end - start];
        for index in (1..places.len()).rev() {
            places.swap(index, self.random.below(index + 1));
        }
        for &along in &places[gaps.round_ties_even() as usize..] {
            self.rows[at(along).0][at(along).1] = b'%';
        }
        true
    }

    fn mirror(&mut self) {
        for (row, column) in (1..=SIDE).flat_map(|row| (1..=SIDE).map(move |it| (row, it))) {
            self.put(row, column, self.rows[row][column]);
        }
    }

    fn put(&mut self, row: usize, column: usize, mark: u8) {
        self.rows[row][column] = mark;
        self.rows[HEIGHT - 1 - row][WIDTH - 1 - column] = mark;
    }

    fn is_free(&self, row: usize, column: usize) -> bool {
        self.rows[row][column] == b' ' && !(row > 12 && column < 6)
    }

    fn place_items(&mut self, first_column: usize, dots: usize) {
        let mut placed = 0;
        for _ in 0..2 {
            let is_dead_end = |&(row, column): &(usize, usize)| {
                let around =
                    [(row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)];
                let open = around.iter().filter(|&&(row, column)| self.rows[row][column] == b' ');
                self.is_free(row, column) && open.count() == 1
            };
            let cells = (1..=SIDE).flat_map(|row| (first_column..SIDE).map(move |it| (row, it)));
            for (row, column) in cells.filter(is_dead_end).collect::<Vec<_>>() {
                self.put(row, column, b'.');
                placed += 2;
            }
        }
        for (row, column, mark) in [(15, 1, b'1'), (16, 1, b'3'), (1, 32, b'4'), (2, 32, b'2')] {
            self.rows[row][column] = mark;
        }
        self.place_randomly(b'o', 2, first_column..SIDE);
        self.place_randomly(b'.', dots.saturating_sub(placed) / 2, first_column..SIDE + 1);
    }

    fn place_randomly(&mut self, mark: u8, mut pairs: usize, columns: std::ops::Range<usize>) {
        while pairs > 0 {
            let row = 1 + self.random.below(SIDE + 1);
            let column = columns.start + self.random.below(columns.len());
            if self.is_free(row, column) && column < SIDE - 1 {
                self.put(row, column, mark);
                pairs -= 1;
            }
        }
    }
}

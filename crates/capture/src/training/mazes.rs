//! Mazes to learn on: the contest's random ones, and others of many shapes, so that the network
//! is at home on mazes that people draw.

use rand::RngExt;
use rand::seq::SliceRandom;
use tetrarch_core::Random;

use crate::maze::Maze;
use crate::maze::random::Flavour;

pub(super) fn draw(random: &mut Random) -> Maze {
    if random.random_bool(0.7) {
        // Seeds of two words, which no match draws.
        Flavour::Rmit.maze(&[random.random(), random.random::<u32>() | 1])
    } else {
        corridors(random)
    }
}

/// A tree of corridors with more openings knocked through, beside its own half-turn image.
fn corridors(random: &mut Random) -> Maze {
    let (across, down) = (random.random_range(5..=10), random.random_range(3..=10));
    let (half, height) = (2 * across + random.random_range(0..2), 2 * down + 1);
    let mut rows = vec![vec![b'%'; half]; height];
    let mut doors = Vec::new();
    for (row, column) in (1..height - 1).flat_map(|row| (1..2 * across).map(move |it| (row, it))) {
        match (row % 2, column % 2) {
            (1, 1) => rows[row][column] = b' ',
            (0, 0) => {}
            _ => doors.push((row, column)),
        }
    }
    doors.shuffle(random);
    let (mut parts, looseness) = (Vec::from_iter(0..across * down), random.random_range(0.1..0.7));
    for (row, column) in doors {
        let part = |row: usize, column: usize| parts[row / 2 * across + column / 2];
        let (one, other) = (part(row - 1, column - 1), part(row, column));
        if one != other || random.random_bool(looseness) {
            rows[row][column] = b' ';
            parts.iter_mut().filter(|part| **part == other).for_each(|part| *part = one);
        }
    }
    for _ in 0..random.random_range(1..=down.div_ceil(2)) {
        let row = 2 * random.random_range(0..down) + 1;
        [row, height - 1 - row].iter().for_each(|&row| rows[row][2 * across - 1..].fill(b' '));
    }
    furnish(&mut rows, random);
    let turned = |&mark: &u8| if mark.is_ascii_digit() { mark + 1 } else { mark };
    let whole = |(left, right): (&Vec<u8>, &Vec<u8>)| -> String {
        left.iter().copied().chain(right.iter().rev().map(turned)).map(char::from).collect()
    };
    let rows: Vec<_> = rows.iter().zip(rows.iter().rev()).map(whole).collect();
    Maze::from_rows(rows.iter().map(String::as_str)).expect("it is walled in, and has its starts")
}

fn furnish(rows: &mut [Vec<u8>], random: &mut Random) {
    let (width, height) = (rows[0].len(), rows.len());
    let cells = (0..height).flat_map(|row| (0..width - 1).map(move |column| (row, column)));
    let mut open: Vec<_> = cells.filter(|&(row, column)| rows[row][column] == b' ').collect();
    open.shuffle(random);
    if random.random_bool(0.7) {
        open.sort_by_key(|&(row, column)| column > 1 || row + 4 < height);
    }
    let dots = (open.len() as f32 * random.random_range(0.1..0.55)) as usize + 5;
    let capsules = std::iter::repeat_n(b'o', random.random_range(0..=2));
    let marks = [b'1', b'3'].into_iter().chain(capsules).chain(std::iter::repeat_n(b'.', dots));
    open.into_iter().zip(marks).for_each(|((row, column), mark)| rows[row][column] = mark);
}

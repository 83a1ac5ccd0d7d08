//! Mazes to learn on: the contest's random ones, and others of many shapes, so that the network
//! generalises to mazes that people draw.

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

/// A spanning tree by Kruskal's algorithm, with some loops added, beside its own half-turn image.
fn corridors(random: &mut Random) -> Maze {
    let across = random.random_range(5..=10);
    let down = random.random_range(3..=10);
    let half = 2 * across + random.random_range(0..2);
    let height = 2 * down + 1;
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
    let mut components = Vec::from_iter(0..across * down);
    let loop_probability = random.random_range(0.1..0.7);
    for (row, column) in doors {
        let component = |row: usize, column: usize| components[row / 2 * across + column / 2];
        let one = component(row - 1, column - 1);
        let other = component(row, column);
        if one != other || random.random_bool(loop_probability) {
            rows[row][column] = b' ';
            for component in components.iter_mut().filter(|component| **component == other) {
                *component = one;
            }
        }
    }
    for _ in 0..random.random_range(1..=down.div_ceil(2)) {
        let row = 2 * random.random_range(0..down) + 1;
        for &row in [row, height - 1 - row].iter() {
            rows[row][2 * across - 1..].fill(b' ');
        }
    }
    place_items(&mut rows, random);
    let turned = |&mark: &u8| if mark.is_ascii_digit() { mark + 1 } else { mark };
    let whole = |(left, right): (&Vec<u8>, &Vec<u8>)| -> String {
        left.iter().copied().chain(right.iter().rev().map(turned)).map(char::from).collect()
    };
    let rows: Vec<_> = rows.iter().zip(rows.iter().rev()).map(whole).collect();
    Maze::from_rows(rows.iter().map(String::as_str)).expect("it is walled in, and has its starts")
}

fn place_items(rows: &mut [Vec<u8>], random: &mut Random) {
    let width = rows[0].len();
    let height = rows.len();
    let cells = (0..height).flat_map(|row| (0..width - 1).map(move |column| (row, column)));
    let mut open: Vec<_> = cells.filter(|&(row, column)| rows[row][column] == b' ').collect();
    open.shuffle(random);
    if random.random_bool(0.7) {
        open.sort_by_key(|&(row, column)| column > 1 || row + 4 < height);
    }
    let dots = (open.len() as f32 * random.random_range(0.1..0.55)) as usize + 5;
    let capsules = std::iter::repeat_n(b'o', random.random_range(0..=2));
    let marks = [b'1', b'3'].into_iter().chain(capsules).chain(std::iter::repeat_n(b'.', dots));
    for ((row, column), mark) in open.into_iter().zip(marks) {
        rows[row][column] = mark;
    }
}

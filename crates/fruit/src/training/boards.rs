//! The boards on which the network learns. No match draws any of them.

use rand::RngExt;
use rand::seq::SliceRandom;
use tetrarch_core::Random;

use crate::board::{Coord, FruitBoard, MAX_FRUIT, MAX_KINDS, MAX_SIDE};
use crate::generator::{self, KIT_BOARDS};
use crate::position::FruitPosition;

/// The share of boards that are not of the kit's kind. Without them the network does not
/// generalise.
const UNUSUAL_SHARE: f64 = 0.2;

pub(super) fn draw(random: &mut Random) -> FruitPosition {
    if !random.random_bool(UNUSUAL_SHARE) {
        return generator::numbered(random.random_range(KIT_BOARDS..1 << 48));
    }
    let longest = random.random_range(6..=MAX_SIDE).min(random.random_range(6..=MAX_SIDE));
    let [width, height] = [longest, random.random_range(2..=longest)];
    let kinds = random.random_range(1..=MAX_KINDS);
    let fruit = random.random_range(kinds..=MAX_FRUIT.min(width * height - 1));
    // Two draws make the later types the commoner, as in the kit.
    let mut kind = |at: usize| {
        if at < kinds {
            at
        } else {
            random.random_range(0..kinds).max(random.random_range(0..kinds))
        }
    };
    let mut marks: Vec<_> =
        (0..width * height).map(|at| if at < fruit { 1 + kind(at) as u8 } else { 0 }).collect();
    marks.shuffle(random);
    let empty: Vec<_> = (0..marks.len()).filter(|&at| marks[at] == 0).collect();
    let start = empty[random.random_range(0..empty.len())];
    let columns: Vec<_> = marks.chunks(height).map(<[u8]>::to_vec).collect();
    let board = FruitBoard::new(&columns, &[]).expect("it is within the limits");
    FruitPosition::start(board, Coord { x: (start / height) as u8, y: (start % height) as u8 })
}

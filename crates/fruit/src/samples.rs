//! Seeded positions for tests.

use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};
use tetrarch_core::Seed;

use crate::action::FruitAction;
use crate::position::FruitPosition;
use crate::{generator, nearest, notation};

/// The unfinished positions of a game between two careless players.
pub(crate) fn game(number: u64) -> Vec<FruitPosition> {
    let mut position = generator::numbered(number);
    let mut random = Seed(number).random();
    let mut positions = Vec::new();
    while position.verdict().is_none() {
        positions.push(position.clone());
        position.play([position.clone(), position.swapped()].map(|seen| {
            let random_step =
                FruitAction::LEGAL.choose(&mut random).copied().filter(|_| random.random_bool(0.2));
            random_step.unwrap_or_else(|| nearest::step(&seen))
        }));
    }
    positions
}

/// An unfinished position of three types with nearly level holdings.
pub(crate) fn small(seed: u64, [width, height]: [usize; 2], fruit: usize) -> FruitPosition {
    let mut random = Seed(seed).random();
    loop {
        let mut marks = vec!['.'; width * height];
        marks[..fruit].fill_with(|| random.random_range('1'..='3'));
        marks.shuffle(&mut random);
        let rows: Vec<_> = marks.chunks(width).map(String::from_iter).collect();
        let [a, b] = [(); 2].map(|()| {
            format!("{},{}", random.random_range(0..width), random.random_range(0..height))
        });
        let [own, other] = [(); 2]
            .map(|()| [(); 3].map(|()| if random.random_bool(0.2) { "2" } else { "1" }).join(","));
        let text = format!("{} a={a} b={b} held={own}/{other}", rows.join("/"));
        if let Some(position) = notation::parse(&text).ok().filter(|it| it.verdict().is_none()) {
            return position;
        }
    }
}

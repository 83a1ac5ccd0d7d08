//! Prints the balanced openings that `match` ships with: random lines that `best` finds even.
//!
//! ```sh
//! cargo run --release --example openings > openings.txt
//! ```

use std::collections::HashSet;

use rand::seq::IndexedRandom;
use tetrarch_core::{Game, History, Limit, Request, Resources, Result, Seed, StopSignal};
use tetrarch_othello::Othello;

const COUNT: usize = 5000;
const PLIES: usize = 10;
/// Each search must find a score within its bound. The cheap ones spare most of the dear ones.
const SIEVES: [(Limit, f64); 3] =
    [(Limit::Depth(4), 4.0), (Limit::Depth(10), 1.8), (Limit::Nodes(150_000), 2.0)];

/// The board in whichever of its eight orientations sorts first.
fn shape<G: Game>(position: &G::Position) -> Option<Vec<Option<usize>>> {
    let rows = G::diagram(position, None).rows;
    let size = rows.len();
    let oriented = |symmetry: usize| {
        let piece = |square: usize| {
            let mirror = |at, bit| if symmetry & bit == 0 { at } else { size - 1 - at };
            let (row, file) = (mirror(square / size, 1), mirror(square % size, 2));
            let (row, file) = if symmetry & 4 == 0 { (row, file) } else { (file, row) };
            rows[row].1[file].piece.map(|side| side.index())
        };
        (0..size * size).map(piece).collect()
    };
    (0..8).map(oriented).min()
}

fn print_openings<G: Game>() -> Result<()> {
    let mut judge = G::player(&"best".parse()?, &Resources::default())?;
    let (mut random, stop) = (Seed(1).random(), StopSignal::default());
    let (mut seen, mut found) = (HashSet::new(), 0);
    println!("# Balanced openings, made by crates/tetrarch/examples/openings.rs.");
    while found < COUNT {
        let mut game = History::<G>::default();
        while game.moves().len() < PLIES
            && let Some(&step) = game.legal_moves().choose(&mut random)
        {
            game.play(step);
        }
        let is_even = |(limit, bound): (Limit, f64)| {
            judge.choose(game.position(), &Request::new(limit, &stop)).score.units().abs() <= bound
        };
        if seen.insert(shape::<G>(game.position())) && SIEVES.into_iter().all(is_even) {
            println!("{}", G::transcript(game.moves()));
            found += 1;
        }
    }
    Ok(())
}

fn main() -> Result<()> {
    print_openings::<Othello>()
}

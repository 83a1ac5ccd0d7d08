//! Prints the balanced openings that `match` ships with: random lines that `best` finds even.
//!
//! ```sh
//! cargo run --release --example openings -- loa 6x6 > openings.txt
//! ```

use std::collections::HashSet;

use rand::seq::IndexedRandom;
use tetrarch_core::{
    Alternating, Error, Game, History, Limit, Request, Resources, Result, Seed, StopSignal,
};
use tetrarch_loa::LinesOfAction;
use tetrarch_othello::Othello;

struct Recipe {
    count: usize,
    plies: usize,
    /// Each search must find a score within its bound. The cheap ones spare most of the dear ones.
    sieves: [(Limit, f64); 3],
}

const OTHELLO: Recipe = Recipe {
    count: 5000,
    plies: 10,
    sieves: [(Limit::Depth(4), 4.0), (Limit::Depth(10), 1.8), (Limit::Nodes(150_000), 2.0)],
};
const LOA: Recipe = Recipe {
    count: 1000,
    plies: 4,
    sieves: [(Limit::Depth(3), 0.6), (Limit::Depth(7), 0.4), (Limit::Nodes(40_000), 0.4)],
};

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

fn print_openings<G: Game>(variant: &str, recipe: &Recipe) -> Result<()> {
    let start = Alternating::<G>::default().in_variant(variant)?.start();
    let mut judge = G::player(&"best".parse()?, &Resources::default())?;
    let (mut random, stop) = (Seed(1).random(), StopSignal::default());
    // Under some rules, coming back to the start ends the game.
    let (mut seen, mut found) = (HashSet::from([shape::<G>(&start)]), 0);
    println!("# Balanced openings, made by crates/tetrarch/examples/openings.rs.");
    while found < recipe.count {
        let mut game = History::<G>::new(start.clone(), &[]);
        while game.moves().len() < recipe.plies
            && let Some(&step) = game.legal_moves().choose(&mut random)
        {
            game.play(step);
        }
        let is_even = |(limit, bound): (Limit, f64)| {
            judge.choose(game.position(), &Request::new(limit, &stop)).score.units().abs() <= bound
        };
        if seen.insert(shape::<G>(game.position())) && recipe.sieves.into_iter().all(is_even) {
            println!("{}", G::transcript(game.moves()));
            found += 1;
        }
    }
    Ok(())
}

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let variant = arguments.get(1).map_or("8x8", String::as_str);
    match arguments.first().map(String::as_str) {
        Some(Othello::NAME) => print_openings::<Othello>(variant, &OTHELLO),
        Some(LinesOfAction::NAME) => print_openings::<LinesOfAction>(variant, &LOA),
        _ => Err(Error::input("give othello or loa, and optionally a variant")),
    }
}

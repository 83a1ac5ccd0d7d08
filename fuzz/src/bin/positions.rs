//! Positions, moves and problems, in every game that has them.
#![cfg_attr(fuzzing, no_main)]

use tetrarch_core::{Alternating, MapGame, Rulebook, Solvable, text};
use tetrarch_fruit::Fruitbots;
use tetrarch_loa::LinesOfAction;
use tetrarch_othello::Othello;

fn read<G: Solvable>(text: &str) {
    if let Ok(position) = G::parse_position(text) {
        let written = position.to_string();
        assert_eq!(G::parse_position(&written).map(|it| it.to_string()), Ok(written));
        G::legal_moves(&position).into_iter().for_each(|step| drop(G::play(&position, step)));
    }
    G::parse_problems(text).ok();
    Alternating::<G>::default().parse_setup(text).ok();
}

fn check(bytes: &[u8]) {
    let text = text::decode(bytes);
    read::<Othello>(&text);
    read::<LinesOfAction>(&text);
    let (start, moves) = text.split_once('\t').unwrap_or((&text, ""));
    Fruitbots::default().after(start, moves).ok();
}

tetrarch_fuzz::target!(check);

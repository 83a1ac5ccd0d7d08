//! Files of mazes, and of Fruitbots' boards.
#![cfg_attr(fuzzing, no_main)]

use tetrarch_capture::Capture;
use tetrarch_core::{MapGame, Seed};
use tetrarch_fruit::Fruitbots;

fn open<G: MapGame>(path: &str) {
    let game = G::default();
    if let Ok(map) = game.map(path) {
        game.new_state(map.text(), Seed(0))
            .expect("a map can be read as it is stored")
            .drawing(None, None);
    }
}

fn check(bytes: &[u8]) {
    let path = tetrarch_fuzz::scratch_file("lay", bytes);
    open::<Capture>(&path.to_string_lossy());
    open::<Fruitbots>(&path.to_string_lossy());
}

tetrarch_fuzz::target!(check);

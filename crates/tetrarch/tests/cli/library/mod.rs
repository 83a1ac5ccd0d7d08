//! A player's library: the explorer, many reviews, practice, and repertoires.

mod exploring;
mod practising;
mod repertoires;
mod reviewing;

use crate::harness::*;

const TIGER: &str = "f5d6c3d3c4";
const BUFFALO: &str = "f5f6e6d6c3";

/// A game in PGN: its players, date, event, result and moves.
fn pgn([black, white, date, event, result, moves]: [&str; 6]) -> String {
    let squares = Vec::from_iter(moves.as_bytes().chunks(2).map(|it| str::from_utf8(it).unwrap()));
    let tags =
        [("Black", black), ("White", white), ("Date", date), ("Event", event), ("Result", result)];
    let tags = tags.map(|(key, value)| format!("[{key} \"{value}\"]\n")).concat();
    format!("{tags}\n{} {result}\n\n", squares.join(" "))
}

/// Four games in `club.pgn`. The second is the first in a mirror, and the third transposes into it.
fn club() -> Desk {
    let desk = Desk::new();
    let games = [
        ["Red Fox", "Grey Owl", "2019.05.01", "Spring Cup", "40-24", "f5d6c3d3c4f4"],
        ["Grey Owl", "Red Fox", "2020.05.01", "Spring Cup", "20-44", "c4e3f6e6f5c5"],
        ["Red Fox", "Brown Owl", "2021.09.01", "Autumn Open", "32-32", "f5d6c4d3c3b5"],
        ["<i>Hérisson</i>", "Red Fox", "2021.09.02", "Autumn Open", "*", BUFFALO],
    ];
    desk.write("club.pgn", games.map(pgn).concat());
    desk
}

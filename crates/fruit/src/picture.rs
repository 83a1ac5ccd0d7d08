//! A position for the terminal.

use serde_json::Value;
use tetrarch_core::{Notes, Picture, Seat, Side, Tile, TileStyle};

use crate::action::FruitAction;
use crate::board::Coord;
use crate::material::Material;
use crate::notation::SIDE_NAMES;
use crate::position::FruitPosition;

pub(crate) const LEGEND: &str = "\
A and B are the players, @ is both, and a digit is a fruit of that type.
A - marks fruit whose type is settled, and a + marks a player's planned route.
Taking a fruit costs a turn. Hold the most of a type to win it; most types wins.";

pub(crate) fn of_position(position: &FruitPosition, notes: Option<(Seat, &Notes)>) -> Picture {
    let board = &position.board;
    let live = Material::of(position).live;
    let route =
        notes.and_then(|(seat, notes)| Some((seat.side(), notes.get("route")?.as_array()?)));
    let tile = |square: Coord| {
        let fruit = board.fruit_at(square, position.left);
        let planner = route.filter(|(_, route)| route.contains(&Value::from(square.pair())));
        let (mark, style) = match (position.squares.map(|own| own == square), fruit, planner) {
            ([true, true], ..) => ('@', TileStyle::Raider(Side::First)),
            ([true, _], ..) => ('A', TileStyle::Piece(Side::First)),
            ([_, true], ..) => ('B', TileStyle::Piece(Side::Second)),
            (_, None, _) => return Tile { text: [' ', '.'], style: TileStyle::Plain },
            (_, _, Some((side, _))) => ('+', TileStyle::Note(side)),
            (_, Some(fruit), _) if live >> fruit & 1 == 0 => ('-', TileStyle::Plain),
            _ => (' ', TileStyle::Item),
        };
        let digit = |fruit: usize| [mark, char::from(b'1' + board.kinds[fruit])];
        Tile { text: fruit.map_or([' ', mark], digit), style }
    };
    let row = |y| (0..board.width).map(|x| tile(Coord { x, y })).collect();
    Picture { rows: (0..board.height).map(row).collect(), captions: standings(position) }
}

fn standings(position: &FruitPosition) -> Vec<String> {
    let line = |label: &str, cell: &dyn Fn(usize, [i32; 3]) -> String| {
        let cells = position.counts().enumerate().map(|(kind, counts)| cell(kind, counts));
        cells.fold(format!("{label:<5}"), |line, cell| format!("{line}{cell:>6}")).trim_end().into()
    };
    let count = |halves: i32| (f64::from(halves) / 2.0).to_string();
    let winner = |[a, b, total]: [i32; 3]| {
        if a > total {
            "A"
        } else if b > total {
            "B"
        } else if a + b == 2 * total {
            "level"
        } else {
            ""
        }
    };
    vec![
        line("type", &|kind, _| (kind + 1).to_string()),
        line("A", &|_, [a, ..]| count(a)),
        line("B", &|_, [_, b, _]| count(b)),
        line("left", &|_, [a, b, total]| count(2 * total - a - b)),
        line("won", &|_, counts| winner(counts).to_owned()),
    ]
}

pub(crate) fn last_turn(position: &FruitPosition) -> String {
    let word =
        |step: FruitAction| FruitAction::WORDS.get(step as usize).copied().unwrap_or("no action");
    let [a, b] = [0, 1].map(|side| format!("{} {}", SIDE_NAMES[side], word(position.last[side])));
    format!("Last turn: {a}, {b}.")
}

//! Drawing a board in the terminal, in colour or in plain letters.

use anstyle::{Ansi256Color, Style};
use tetrarch_app::GameProfile;
use tetrarch_core::{BySide, Cell, Diagram, Drawing, Side};
use tetrarch_report::sanitize;

use crate::console::Console;
use crate::picture;

const FELT: Ansi256Color = Ansi256Color(28);
const LAST_MOVE: Ansi256Color = Ansi256Color(136);
const PLAYABLE: Ansi256Color = Ansi256Color(226);
const EMPTY: Ansi256Color = Ansi256Color(71);
const PIECES: [Ansi256Color; 2] = [Ansi256Color(16), Ansi256Color(231)];

fn draw_cell(profile: &GameProfile, cell: Cell, colour: bool) -> String {
    if !colour {
        let letter = match cell.piece {
            Some(side) => profile.letters[side],
            None if cell.playable => '*',
            None => '.',
        };
        return if cell.last_move { format!("({letter})") } else { format!(" {letter} ") };
    }
    let (mark, foreground) = match cell.piece {
        Some(side) => ('●', PIECES[side.index()]),
        None if cell.playable => ('*', PLAYABLE),
        None => ('·', EMPTY),
    };
    let background = if cell.last_move { LAST_MOVE } else { FELT };
    let style = Style::new().fg_color(Some(foreground.into())).bg_color(Some(background.into()));
    format!("{style} {mark} {style:#}")
}

/// Any position. A board has each side's count and its player's name beside it.
pub(crate) fn draw(
    profile: &GameProfile,
    drawing: &Drawing,
    players: BySide<&str>,
    console: &Console,
) -> String {
    let (Diagram { rows }, counts, last_move, opening) = match drawing {
        Drawing::Board { diagram, counts, last_move, opening } => {
            (diagram, counts, last_move, opening)
        }
        Drawing::Map(map) => return picture::draw(map, console),
    };
    let colour = console.has_colour() && !console.json;
    let mut captions = Vec::from(Side::BOTH.map(|side| {
        let piece = draw_cell(
            profile,
            Cell { piece: Some(side), playable: false, last_move: false },
            colour,
        );
        format!("{piece} {} {:>2}  {}", profile.sides[side], counts[side], sanitize(players[side]))
    }));
    captions.extend(last_move.iter().map(|step| format!("    Last move: {step}")));
    captions.extend(opening.iter().map(|name| format!("    Opening: {name}")));
    let width = rows.first().map_or(0, |(_, cells)| cells.len());
    let letters: String = ('a'..).take(width).map(|letter| format!(" {letter} ")).collect();
    let mut lines = vec![format!("   {letters}")];
    for (index, (number, cells)) in rows.iter().enumerate() {
        let cells: String = cells.iter().map(|&cell| draw_cell(profile, cell, colour)).collect();
        let caption = captions.get(index).map_or("", String::as_str);
        lines.push(format!("{number:>2} {cells}   {caption}"));
    }
    lines.iter().map(|line| line.trim_end()).collect::<Vec<_>>().join("\n")
}

//! Drawing a board in the terminal, in colour or in plain letters.

use anstyle::{Ansi256Color, Style};
use tetrarch_core::{Cell, Game, Side};

const FELT: Ansi256Color = Ansi256Color(28);
const LAST_MOVE: Ansi256Color = Ansi256Color(136);
const PLAYABLE: Ansi256Color = Ansi256Color(226);
const EMPTY: Ansi256Color = Ansi256Color(71);
const PIECES: [Ansi256Color; 2] = [Ansi256Color(16), Ansi256Color(231)];

fn draw_cell<G: Game>(cell: Cell, colour: bool) -> String {
    if !colour {
        let letter = match cell.piece {
            Some(side) => G::SIDES[side.index()].letter,
            None if cell.playable => '*',
            None => '.',
        };
        return if cell.last_move { format!("({letter})") } else { format!(" {letter} ") };
    }
    let (mark, ink) = match cell.piece {
        Some(side) => ('●', PIECES[side.index()]),
        None if cell.playable => ('*', PLAYABLE),
        None => ('·', EMPTY),
    };
    let ground = if cell.last_move { LAST_MOVE } else { FELT };
    let style = Style::new().fg_color(Some(ink.into())).bg_color(Some(ground.into()));
    format!("{style} {mark} {style:#}")
}

/// The board, with each side's count and its player's name beside it.
pub(crate) fn draw<G: Game>(
    position: &G::Position,
    last_move: Option<G::Move>,
    players: [&str; 2],
    colour: bool,
) -> String {
    let standing = G::standing(position);
    let mut captions = Vec::from(Side::BOTH.map(|side| {
        let piece =
            draw_cell::<G>(Cell { piece: Some(side), playable: false, last_move: false }, colour);
        let index = side.index();
        format!("{piece} {} {:>2}  {}", G::SIDES[index].name, standing[index], players[index])
    }));
    captions.extend(last_move.map(|step| format!("    Last move: {step}")));

    let rows = G::diagram(position, last_move).rows;
    let width = rows.first().map_or(0, |(_, cells)| cells.len());
    let letters: String = ('a'..).take(width).map(|letter| format!(" {letter} ")).collect();
    let mut lines = vec![format!("   {letters}")];
    for (index, (number, cells)) in rows.into_iter().enumerate() {
        let cells: String = cells.into_iter().map(|cell| draw_cell::<G>(cell, colour)).collect();
        let caption = captions.get(index).map_or("", String::as_str);
        lines.push(format!("{number:>2} {cells}   {caption}"));
    }
    lines.iter().map(|line| line.trim_end()).collect::<Vec<_>>().join("\n")
}

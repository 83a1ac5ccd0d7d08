//! Where a game in SGF starts: its size, its named set-up, and pieces that are put on or taken off.

use tetrarch_core::{Diagram, Error, Result, Side, quoted};

use super::properties::{COLOURS, side_of};
use crate::Recorded;
use crate::dialect::{variant_named, variant_starting};
use crate::draft::ReadError;
use crate::tree::PropertyTree;

/// SGF's name for a square whose rows count from the top.
pub(super) fn letter_pair(square: &str) -> String {
    square
        .chars()
        .map(|mark| mark.to_digit(10).map_or(mark, |row| char::from(b'a' + row as u8 - 1)))
        .collect()
}

/// The column of a point, and its row from the top.
fn point(board: &Diagram, text: &str) -> Result<[usize; 2]> {
    let place = || {
        let &[column, row] = text.trim().to_ascii_lowercase().as_bytes() else { return None };
        let by_number = board.rows.iter().position(|(number, _)| number + b'0' == row);
        let row = by_number.or(row.checked_sub(b'a').map(usize::from))?;
        let column = usize::from(column.checked_sub(b'a')?);
        board.rows.get(row)?.1.get(column).map(|_| [column, row])
    };
    place().ok_or_else(|| Error::input(format!("{} is no square of the board", quoted(text))))
}

/// The start as text, unless the file leaves it open.
pub(super) fn read<G: Recorded>(tree: &PropertyTree) -> Result<Option<String>, ReadError> {
    let size = tree.get("SZ").map(|size| match size.split_once(':') {
        Some((columns, rows)) => format!("{columns}x{rows}"),
        None => format!("{size}x{size}"),
    });
    let named = |name: &str| variant_named::<G>(name).ok_or_else(|| ReadError::variant(name));
    let setup = tree.get("SU").filter(|setup| !setup.eq_ignore_ascii_case("custom"));
    let variants = [size.as_deref().map(named).transpose()?, setup.map(named).transpose()?];
    let special = variants.into_iter().flatten().find(|it| it.variant() != &G::VARIANTS[0]);
    let start = special.unwrap_or_default().start();

    let is_move = |key: &str| COLOURS.contains(&key);
    let before = || tree.main_line().take_while(|(key, _)| !is_move(key));
    let changes: Vec<_> = before().filter(|(key, _)| ["AB", "AW", "AE"].contains(key)).collect();
    let told_mover = before().find(|(key, _)| *key == "PL").and_then(|(_, colour)| side_of(colour));
    if changes.is_empty() && told_mover.is_none() {
        return Ok(variants.iter().any(Option::is_some).then(|| start.to_string()));
    }

    let mut board = G::diagram(&start, None);
    let puts = |key: &str| changes.iter().any(|change| change.0 == key);
    if setup.is_none() && puts("AB") && puts("AW") {
        board.rows.iter_mut().flat_map(|(_, cells)| cells).for_each(|cell| cell.piece = None);
    }
    for (key, value) in changes.iter().filter(|(_, value)| !value.trim().is_empty()) {
        let (from, to) = value.split_once(':').unwrap_or((value, value));
        let from = point(&board, from).map_err(|it| it.at(key))?;
        let to = point(&board, to).map_err(|it| it.at(key))?;
        let span = |axis: usize| from[axis].min(to[axis])..=from[axis].max(to[axis]);
        for (_, cells) in &mut board.rows[span(1)] {
            cells[span(0)].iter_mut().for_each(|cell| cell.piece = side_of(&key[1..]));
        }
    }
    let opener = tree.main_line().find(|(key, _)| is_move(key)).and_then(|(key, _)| side_of(key));
    let letter = |piece: Option<Side>| piece.map_or('.', |side| G::SIDES[side.index()].letter);
    let rows =
        board.rows.iter().map(|(_, cells)| cells.iter().map(|cell| letter(cell.piece)).collect());
    let mover = letter(told_mover.or(opener).or(Some(Side::First)));
    Ok(Some(format!("{} {mover}", rows.collect::<Vec<String>>().join(G::ROW_SEPARATOR))))
}

pub(super) fn write<G: Recorded>(start: &G::Position, has_pairs: bool) -> String {
    let board = G::diagram(start, None);
    let size = board.rows.len();
    let mut text = format!("SZ[{size}]");
    // A game with several starts names them, and any other always lists its pieces.
    if G::VARIANTS.len() > 1 {
        match variant_starting::<G>(start).map(|variant| variant.name) {
            Some(name) if name == format!("{size}x{size}") => return text + "SU[Standard]",
            Some(name) => return text + &format!("SU[{}{}]", name[..1].to_uppercase(), &name[1..]),
            None => text += "SU[Custom]",
        }
    }
    // Taking off what a reader might assume matters when a side has no pieces.
    let usual = G::diagram(&G::start(), None);
    let is_one_sided = Side::BOTH
        .iter()
        .any(|&side| board.rows.iter().flat_map(|it| &it.1).all(|it| it.piece != Some(side)));
    for (key, piece) in [("AB", Some(Side::First)), ("AW", Some(Side::Second)), ("AE", None)] {
        let mut points = String::new();
        for ((number, cells), (_, usual)) in board.rows.iter().zip(&usual.rows) {
            for (column, (cell, usual)) in ('a'..).zip(cells.iter().zip(usual)) {
                if cell.piece == piece && (piece.is_some() || is_one_sided && usual.piece.is_some())
                {
                    let name = format!("{column}{number}");
                    points += &format!("[{}]", if has_pairs { letter_pair(&name) } else { name });
                }
            }
        }
        if !points.is_empty() {
            text += &format!("{key}{points}");
        }
    }
    text + &format!("PL[{}]", COLOURS[G::mover(start).index()])
}

//! How files spell Othello. FEN is that of Edax: row 8 first, with `p` for Black and `P` for White.

use tetrarch_core::cpu::Portable;
use tetrarch_records::{Format, Recorded};

use crate::kernel::OthelloKernel;
use crate::{Othello, OthelloMove, OthelloPosition, OthelloSquare};

const BOARD_MARKS: &str = "XxOo*-._BbWw";

/// A FEN in our notation, if it is one.
pub(crate) fn from_fen(text: &str) -> Option<String> {
    let mut words = text.split_whitespace();
    let rows = words.next().filter(|rows| rows.matches('/').count() == 7)?;
    let squares = |mark: char| match mark {
        'p' => "X".to_owned(),
        'P' => "O".to_owned(),
        '1'..='8' => "-".repeat(mark as usize - '0' as usize),
        _ => mark.to_string(),
    };
    let board: String = rows.rsplit('/').flat_map(str::chars).map(squares).collect();
    Some(format!("{board} {}", words.next().unwrap_or_default()))
}

impl Recorded for Othello {
    const FORMATS: &'static [Format] = &[
        Format::Moves,
        Format::Obf,
        Format::Ggf,
        Format::Pgn,
        Format::Sgf,
        Format::SgfSquares,
        Format::Wthor,
    ];
    const SGF_GAME: u8 = 2;
    const STANDARD_NAMES: &'static [&'static str] = &["reversi", "xot"];
    const POINTS: Option<u32> = Some(64);
    // Edax means Black by the first number, and FlyOrDie lists White first.
    const TRUSTS_CHESS_RESULTS: bool = false;

    fn position_length(line: &str) -> Option<usize> {
        let before_answers = line.split(';').next()?;
        if from_fen(line).is_some() && line.contains(['p', 'P']) {
            return Some(before_answers.len());
        }
        let marks = || before_answers.char_indices().filter(|(_, mark)| !mark.is_whitespace());
        let squares = marks().take(64).filter(|(_, mark)| BOARD_MARKS.contains(*mark)).count();
        let has_discs = marks().take(64).any(|(_, mark)| "XxOoWw".contains(mark));
        if squares < 12 || 4 * squares < 3 * marks().take(64).count() || !has_discs {
            return None;
        }
        let mover = marks().nth(64).filter(|_| before_answers.len() == line.len());
        let end_of_word = |(at, _)| line[at..].find(char::is_whitespace).map(|length| at + length);
        Some(mover.and_then(end_of_word).unwrap_or(before_answers.len()))
    }

    fn fen(position: &OthelloPosition) -> String {
        let letter = |square| {
            position.owner(OthelloSquare::new(square)).map_or('1', |side| ['p', 'P'][side.index()])
        };
        let rows: Vec<String> =
            (0..8).rev().map(|row| (8 * row..8 * row + 8).map(letter).collect()).collect();
        let shorten = |board: String, run: usize| board.replace(&"1".repeat(run), &run.to_string());
        let board = (2..=8).rev().fold(rows.join("/"), shorten);
        format!("{board} {} - - 0 1", ['b', 'w'][position.mover.index()])
    }

    #[inline]
    fn try_play(position: &OthelloPosition, mv: OthelloMove) -> Option<OthelloPosition> {
        let board = position.board;
        let square = mv.square()?;
        if !board.empty().contains(square.index()) {
            return None;
        }
        let flips = Portable.flips(board, square);
        flips.any().then(|| OthelloPosition {
            board: board.after(square, flips),
            mover: position.mover.other(),
        })
    }
}

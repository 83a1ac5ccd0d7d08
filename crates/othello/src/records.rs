//! How files spell Othello. FEN is that of Edax: row 8 first, with `p` for Black and `P` for White.
//! PlayStrategy has it all the other way round, and counts its rows from the bottom.

use tetrarch_core::cpu::Portable;
use tetrarch_core::{Game, Result};
use tetrarch_records::{Format, Recorded};

use crate::kernel::OthelloKernel;
use crate::{Othello, OthelloMove, OthelloPosition, OthelloSquare};

const BOARD_MARKS: &str = "XxOo*-._BbWw";

/// A FEN in our notation, if it is one.
pub(crate) fn from_fen(text: &str) -> Option<String> {
    let mut words = text.split_whitespace();
    let rows = words.next().filter(|rows| rows.matches('/').count() == 7)?;
    // Only PlayStrategy's has the discs in hand.
    if let Some((rows, _)) = rows.split_once('[') {
        let swap = |mark| match mark {
            'p' => 'P',
            'P' => 'p',
            _ => mark,
        };
        let rows: Vec<String> =
            rows.rsplit('/').map(|row| row.chars().map(swap).collect()).collect();
        let mover = match words.next() {
            Some("w") => "b",
            Some("b") => "w",
            _ => "",
        };
        return from_fen(&format!("{} {mover}", rows.join("/")));
    }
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
    const STANDARD_NAMES: &'static [&'static str] = &["reversi", "xot", "flipello"];
    const POINTS: Option<u32> = Some(64);
    // Edax means Black by the first number, and FlyOrDie lists White first.
    const TRUSTS_CHESS_RESULTS: bool = false;

    fn position_length(line: &str) -> Option<usize> {
        if line.get(..2).and_then(Self::parse_move).is_some_and(|mv| mv != OthelloMove::Pass) {
            return None;
        }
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

    fn read_move(position: &OthelloPosition, text: &str) -> Result<OthelloMove> {
        let dropped =
            text.trim_start_matches(['P', 'p']).strip_prefix('@').and_then(Self::mirror_move);
        Self::parse_legal_move(position, dropped.as_deref().unwrap_or(text))
    }

    fn mirror_move(text: &str) -> Option<String> {
        let square = Self::parse_move(text)?.square()?;
        Some(OthelloSquare::new(square.index() as u32 ^ 56).to_string())
    }

    fn is_board_row(line: &str) -> bool {
        let marks = line.chars().filter(|mark| !mark.is_whitespace());
        line.len() < 32
            && marks.clone().count() == 8
            && marks.into_iter().all(|mark| BOARD_MARKS.contains(mark))
    }

    #[inline]
    fn try_play_text(
        position: &OthelloPosition,
        text: &str,
    ) -> Option<(OthelloMove, OthelloPosition)> {
        let mv = OthelloMove::Place(OthelloSquare::from_name(text.as_bytes())?);
        Some((mv, Self::try_play(position, mv)?))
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

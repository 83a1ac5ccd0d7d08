//! Positions, moves and transcripts as text.

use std::fmt;
use std::str::FromStr;

use tetrarch_core::{Bitboard, Error, Result, Side, quoted};

use crate::board::OthelloBoard;
use crate::position::OthelloPosition;
use crate::records;
use crate::square::{OthelloMove, OthelloSquare};

fn side_of(letter: char) -> Option<Side> {
    match letter.to_ascii_lowercase() {
        'x' | '*' | 'b' => Some(Side::First),
        'o' | 'w' => Some(Side::Second),
        _ => None,
    }
}

impl FromStr for OthelloPosition {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let own_spelling = records::from_fen(text);
        let text = own_spelling.as_deref().unwrap_or(text).trim().trim_end_matches(';').trim_end();
        let letters = |text: &str| text.chars().filter(|letter| !letter.is_whitespace()).collect();
        let mut squares: Vec<char> = letters(text);
        // The side to move is a word of its own, or else the 65th character.
        let mover = match text.rsplit_once(char::is_whitespace) {
            Some((board, word)) if word.chars().count() < 8 => {
                squares = letters(board);
                Some(word.to_owned())
            }
            _ if squares.len() == 65 => squares.pop().map(String::from),
            _ => None,
        };
        if squares.len() != 64 {
            return Err(Error::input(format!("the board has {} squares, not 64", squares.len())));
        }
        let mut discs = [Bitboard::EMPTY; 2];
        for (square, letter) in (0..).map(OthelloSquare::new).zip(squares) {
            match side_of(letter) {
                Some(side) => discs[side.index()] |= square.bit(),
                None if matches!(letter, '-' | '.' | '_') => {}
                None => {
                    let cause =
                        format!("unknown character {letter:?} on {square}; write X, O or -");
                    return Err(Error::input(cause));
                }
            }
        }
        let word =
            mover.ok_or_else(|| Error::input("the side to move, X or O, must follow the board"))?;
        let mover = match word.to_ascii_lowercase().as_str() {
            "black" => Some(Side::First),
            "white" => Some(Side::Second),
            letter => letter.parse().ok().and_then(side_of),
        };
        let mover = mover.ok_or_else(|| {
            Error::input(format!("unknown side to move {}; write X or O", quoted(&word)))
        })?;
        let board =
            OthelloBoard { mover: discs[mover.index()], opponent: discs[mover.other().index()] };
        Ok(Self { board, mover })
    }
}

impl fmt::Display for OthelloPosition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const LETTERS: [char; 2] = ['X', 'O'];
        let letter = |square| {
            self.owner(OthelloSquare::new(square)).map_or('-', |side| LETTERS[side.index()])
        };
        write!(f, "{} {}", (0..64).map(letter).collect::<String>(), LETTERS[self.mover.index()])
    }
}

pub(crate) fn parse_move(text: &str) -> Option<OthelloMove> {
    let text = text.trim();
    let is_pass =
        || ["pass", "pa", "ps", "--", "@@@@"].iter().any(|it| it.eq_ignore_ascii_case(text));
    let square = OthelloSquare::from_name(text.as_bytes());
    square.map(OthelloMove::Place).or_else(|| is_pass().then_some(OthelloMove::Pass))
}

/// Moves may run together, or stand between spaces, commas and move numbers such as `12.`.
pub(crate) fn split_moves(text: &str) -> Vec<&str> {
    let mut moves = Vec::with_capacity(text.len().min(128) / 2);
    for word in text.split(|letter: char| letter.is_whitespace() || matches!(letter, ',' | ';')) {
        let numbered = word.trim_start_matches(|letter: char| letter.is_ascii_digit());
        let mut rest = numbered.strip_prefix('.').filter(|_| numbered != word).unwrap_or(word);
        while !rest.is_empty() {
            if let Some((head, tail)) = rest.split_at_checked(2)
                && OthelloSquare::from_name(head.as_bytes()).is_some()
                && !tail.starts_with('-')
            {
                moves.push(head);
                rest = tail;
                continue;
            }
            let known = |length| {
                rest.split_at_checked(length).filter(|(head, _)| parse_move(head).is_some())
            };
            let (head, tail) = known(4).or_else(|| known(2)).unwrap_or((rest, ""));
            moves.push(head);
            // NBoard puts dashes between the moves of a line.
            rest = tail
                .strip_prefix('-')
                .filter(|it| it.starts_with(char::is_alphabetic))
                .unwrap_or(tail);
        }
    }
    moves
}

/// Squares run together, without the passes.
pub(crate) fn transcript(moves: &[OthelloMove]) -> String {
    moves.iter().filter_map(|mv| mv.square()).flat_map(OthelloSquare::name).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const START: &str = "---------------------------OX------XO--------------------------- X";

    #[test]
    fn a_position_may_be_written_in_several_ways() {
        let rows = START.as_bytes().chunks(8).map(|row| str::from_utf8(row).unwrap());
        for text in [
            START.to_owned(),
            START.to_lowercase().replace('-', "."),
            START.replace(' ', ""),
            START.replace('X', "*"),
            START.replace(" X", "\tblack;"),
            rows.collect::<Vec<_>>().join("\r\n"),
        ] {
            assert_eq!(text.parse(), Ok(OthelloPosition::START), "{text}");
        }
        assert_eq!(OthelloPosition::START.to_string(), START);
    }

    #[test]
    fn a_bad_position_names_its_cause() {
        for (text, cause) in [
            (&START[1..], "63 squares"),
            (&format!("-{START}"), "65 squares"),
            (&START[..64], "side to move"),
            (&START.replacen('-', "é", 1), "'é' on a1"),
            (&START.replace(" X", " Z"), "unknown side to move 'Z'"),
            ("", "0 squares"),
        ] {
            let error = text.parse::<OthelloPosition>().unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
        }
    }

    #[test]
    fn moves_split_with_or_without_separators() {
        assert_eq!(split_moves("f5D6pac3passd3"), ["f5", "D6", "pa", "c3", "pass", "d3"]);
        assert_eq!(split_moves("1. f5 d6, 2.c3\r\n"), ["f5", "d6", "c3"]);
        assert_eq!(split_moves("f5z9d6 é"), ["f5", "z9d6", "é"]);
    }
}

//! Positions, moves and problems as text.

use std::fmt;
use std::str::FromStr;

use tetrarch_core::{Bitboard, Error, Game, Problem, Result, Score, Side, quoted};

use crate::board::{LoaBoard, MAX_PIECES};
use crate::rules::LoaRules;
use crate::square::BoardSize;
use crate::{LinesOfAction, LoaMove, LoaPosition, records};

/// Black's and White's pieces in one rank, as if it were the first.
fn parse_rank(text: &str, width: usize) -> Result<[Bitboard; 2]> {
    let mut pieces = [Bitboard::EMPTY; 2];
    let mut squares = 0;
    for letter in text.chars() {
        let bit = if squares < width { Bitboard::from_square(squares) } else { Bitboard::EMPTY };
        match letter.to_ascii_lowercase() {
            'b' => pieces[0] |= bit,
            'w' => pieces[1] |= bit,
            '1'..='9' | '.' => {}
            _ => {
                let letter = quoted(&letter.to_string());
                return Err(Error::input(format!(
                    "{letter} is not b, w or a count of empty squares"
                )));
            }
        }
        squares += letter.to_digit(10).unwrap_or(1) as usize;
    }
    if squares != width {
        return Err(Error::input(format!("{} has {squares} squares, not {width}", quoted(text))));
    }
    Ok(pieces)
}

impl FromStr for LoaPosition {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let own_spelling = records::from_fen(text);
        let text = own_spelling.as_deref().unwrap_or(text).trim();
        let (ranks, mover) = text.rsplit_once(char::is_whitespace).unwrap_or((text, ""));
        let ranks: Vec<_> = ranks.splitn(100, '/').map(str::trim).collect();
        let size = BoardSize::of_width(ranks.len()).ok_or_else(|| {
            Error::input(format!("expected 4 to 8 ranks with / between them, not {}", ranks.len()))
        })?;
        let mut placement = [Bitboard::EMPTY; 2];
        for (rank, text) in (0..size.width()).rev().zip(ranks) {
            let pieces = parse_rank(text, size.width());
            let pieces = pieces.map_err(|error| error.at(format!("rank {}", rank + 1)))?;
            placement = [0, 1].map(|side| placement[side] | pieces[side] << (8 * rank as u32));
        }
        for (side, count) in LinesOfAction::SIDES.iter().zip(placement.map(Bitboard::count)) {
            let cause = match count {
                0 => "no pieces".to_owned(),
                1..=MAX_PIECES => continue,
                _ => format!("{count} pieces; the limit is {MAX_PIECES}"),
            };
            return Err(Error::input(format!("{} has {cause}", side.name)));
        }
        let mover = match mover.to_lowercase().as_str() {
            "b" | "black" => Side::First,
            "w" | "white" => Side::Second,
            _ => return Err(Error::input("expected the side to move, b or w, after the board")),
        };
        let [own, other] = [mover, mover.other()].map(|side| placement[side.index()]);
        Ok(Self::new(LoaBoard::new(own, other, mover, size), LoaRules::STANDARD))
    }
}

impl fmt::Display for LoaPosition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let placement = self.board.placement();
        let width = self.board.size.width();
        let rank = |rank: usize| {
            let mut text = String::new();
            for square in 8 * rank..8 * rank + width {
                match placement.iter().position(|pieces| pieces.contains(square)) {
                    Some(side) => text.push(['b', 'w'][side]),
                    None => match text.pop() {
                        Some(digit @ '1'..='7') => text.push(char::from(digit as u8 + 1)),
                        piece => text.extend(piece.into_iter().chain(['1'])),
                    },
                }
            }
            text
        };
        let ranks: Vec<_> = (0..width).rev().map(rank).collect();
        f.pad(&format!("{} {}", ranks.join("/"), ['b', 'w'][self.board.mover.index()]))
    }
}

/// Moves stand between spaces, commas and move numbers.
pub(crate) fn split_moves(text: &str) -> Vec<&str> {
    let words = text.split(|letter: char| letter.is_whitespace() || matches!(letter, ',' | ';'));
    words.map(without_number).filter(|word| !word.is_empty()).collect()
}

fn without_number(word: &str) -> &str {
    let rest = word.trim_start_matches(|letter: char| letter.is_ascii_digit());
    if rest.starts_with('.') { rest.trim_start_matches('.') } else { word }
}

pub(crate) fn parse_move(text: &str) -> Option<LoaMove> {
    let text = text
        .trim()
        .trim_end_matches(['#', '+', '!', '?', 'x', 'X'])
        .to_lowercase()
        .replace(' ', "");
    let square = |file: u8, rank: u8| {
        let (file, rank) = (file.wrapping_sub(b'a'), rank.wrapping_sub(b'1'));
        (file < 8 && rank < 8).then(|| usize::from(8 * rank + file))
    };
    match *text.as_bytes() {
        [b'p', b'a', b's', b's'] | [b'-', b'-'] => Some(LoaMove::PASS),
        [a, b, c, d] | [a, b, b'-' | b'x' | b':', c, d] => {
            let (from, to) = (square(a, b)?, square(c, d)?);
            (from != to).then(|| LoaMove::new(from, to))
        }
        _ => None,
    }
}

/// A position, and perhaps the plies of its fastest win and the moves that begin one.
pub(crate) fn parse_problem(line: &str) -> Result<Problem<LinesOfAction>> {
    let (position, answers) = line.split_at(records::position_length(line));
    let position: LoaPosition = position.parse()?;
    let words = answers.split(|letter: char| letter.is_whitespace() || matches!(letter, ',' | ';'));
    let mut words = words.filter(|word| !word.is_empty());
    let plies = words.next().map(|word| {
        word.parse().map_err(|_| {
            Error::input(format!("expected the plies of a win, up to 255, not {}", quoted(word)))
        })
    });
    let known_score = plies.transpose()?.map(Score::win_in);
    let scored = |(word, score)| Ok((LinesOfAction::parse_legal_move(&position, word)?, score));
    let known_scores =
        words.zip(known_score.into_iter().cycle()).map(scored).collect::<Result<_>>()?;
    Ok(Problem { position, known_score, known_scores })
}

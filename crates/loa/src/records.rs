//! How files spell Lines of Action. PGN and FEN are those of PlayStrategy.

use tetrarch_core::{Error, Game, Result, quoted};
use tetrarch_records::{Format, Recorded};

use crate::square::square_name;
use crate::{LinesOfAction, LoaMove, LoaPosition};

/// A FEN in our notation, if it is one. Its capitals and its `w` are the first player's, who is
/// Black. Its counts of moves are not read.
pub(crate) fn from_fen(text: &str) -> Option<String> {
    let mut words = text.split_whitespace();
    let ranks =
        words.next().filter(|ranks| ranks.contains(['L', 'l']) && !ranks.contains(['b', 'w']))?;
    let mover = match words.next().unwrap_or_default() {
        "w" | "W" => "b",
        "b" | "B" => "w",
        _ => "",
    };
    Some(format!("{} {mover}", ranks.replace('L', "b").replace('l', "w")))
}

/// The length of a board, the side to move, and any further fields of a FEN.
pub(crate) fn position_length(line: &str) -> usize {
    let end_of_word = |from: usize| {
        let word = line[from..].trim_start();
        let length = word.find(|mark: char| mark.is_whitespace() || mark == ';' || mark == ',');
        (
            &word[..length.unwrap_or(word.len())],
            line.len() - word.len() + length.unwrap_or(word.len()),
        )
    };
    let mut end = end_of_word(end_of_word(0).1).1;
    let is_dash: fn(&str) -> bool = |word| word == "-";
    let is_count: fn(&str) -> bool = |word| word.parse::<u32>().is_ok();
    for is_field in [is_dash, is_dash, is_count, is_count] {
        let (word, after) = end_of_word(end);
        if !is_field(word) {
            break;
        }
        end = after;
    }
    end
}

/// The legal moves that end on `to`, from a square whose name holds `origin`.
fn candidates(position: &LoaPosition, origin: &str, to: &str) -> Vec<LoaMove> {
    let fits = |mv: &LoaMove| {
        *mv != LoaMove::PASS
            && square_name(mv.to()) == to
            && square_name(mv.from()).contains(origin)
    };
    position.legal_moves().into_iter().filter(fits).collect()
}

impl Recorded for LinesOfAction {
    const FORMATS: &'static [Format] = &[Format::Moves, Format::Fen, Format::Pgn, Format::Sgf];
    const SGF_GAME: u8 = 9;
    const ROW_SEPARATOR: &'static str = "/";
    const PGN_PLAYERS: [&'static str; 2] = ["P1", "P2"];
    const PGN_RULES: &'static str = "playstrategy";

    fn position_length(line: &str) -> Option<usize> {
        let board = line.split_whitespace().next()?;
        let foreign = board.chars().filter(|mark| !"bwlBWL./0123456789".contains(*mark)).count();
        (board.matches('/').count() >= 3 && 4 * foreign < board.len())
            .then(|| position_length(line))
    }

    fn fen(position: &LoaPosition) -> String {
        let text = position.to_string();
        let (ranks, mover) = text.split_once(' ').unwrap_or_default();
        let mover = if mover == "b" { 'w' } else { 'b' };
        let quiet = position.board.quiet_plies;
        let number = position.plies / 2 + 1;
        format!("{} {mover} - - {quiet} {number}", ranks.replace('b', "L").replace('w', "l"))
    }

    fn pgn_move(position: &LoaPosition, legal_move: LoaMove) -> String {
        if legal_move == LoaMove::PASS {
            return "--".to_owned();
        }
        let (from, to) = (square_name(legal_move.from()), square_name(legal_move.to()));
        let origins = ["", &from[..1], &from[1..]];
        let origin =
            origins.into_iter().find(|origin| candidates(position, origin, &to).len() == 1);
        let captures = position.board.other.contains(legal_move.to());
        let winner = position.play(legal_move).outcome().and_then(|outcome| outcome.winner);
        let wins = winner == Some(position.board.mover);
        let capture = if captures { "x" } else { "" };
        let win = if wins { "#" } else { "" };
        format!("L{}{capture}{to}{win}", origin.unwrap_or(&from))
    }

    fn read_move(position: &LoaPosition, text: &str) -> Result<LoaMove> {
        let short = text.trim_end_matches(['#', '+']).to_lowercase();
        let squares = short.strip_prefix('l').map(|squares| squares.replace(['x', '-'], ""));
        let Some(squares) = squares.filter(|it| it.is_ascii() && (2..=4).contains(&it.len()))
        else {
            return Self::parse_legal_move(position, text);
        };
        let (origin, to) = squares.split_at(squares.len() - 2);
        let cause = match &candidates(position, origin, to)[..] {
            &[mv] => return Ok(mv),
            [] if position.result().is_some() => "is illegal; the game is over".to_owned(),
            [] => {
                let mover = Self::SIDES[position.board.mover.index()].name;
                format!("is illegal; no such piece of {mover}'s can move to {to}")
            }
            several => format!("could be {}", Self::transcript(several).replace(' ', " or ")),
        };
        Err(Error::input(format!("{} {cause}", quoted(text))))
    }
}

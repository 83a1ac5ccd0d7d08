//! The rules and the notation, as Tetrarch asks for them.

use std::fmt;

use tetrarch_core::{
    Cell, Diagram, Error, Game, Maker, Outcome, Player, Result, Side, SideName, Variant,
};
use tetrarch_records::Recorded;
use tetrarch_search::AlphaBeta;

use crate::board::{self, ALL, Board, COLUMNS, ROWS, has_four, square};

pub struct ConnectFour;

/// A move, which is written as a letter from a to g.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Column(pub u8);

impl fmt::Display for Column {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", char::from(b'a' + self.0))
    }
}

/// A position is written as its squares in this order, each as `X`, `O` or `-`.
fn reading_order() -> impl Iterator<Item = u64> {
    (0..ROWS).rev().flat_map(|row| (0..COLUMNS).map(move |column| square(column, row)))
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let letter =
            |square| self.owner(square).map_or('-', |side| ConnectFour::SIDES[side.index()].letter);
        f.pad(&reading_order().map(letter).collect::<String>())
    }
}

impl Game for ConnectFour {
    type Position = Board;
    type Move = Column;

    const NAME: &str = "connect-four";
    const TITLE: &str = "Connect Four";
    const SIDES: [SideName; 2] =
        [SideName { name: "Black", letter: 'X' }, SideName { name: "White", letter: 'O' }];
    const VARIANTS: &[Variant] = &[Variant {
        name: "7x6",
        start: "------------------------------------------",
        openings: "",
    }];
    const PLAYERS: &[(&str, Maker<dyn Player<Self>>)] = &[("best", AlphaBeta::make)];

    fn parse_position(text: &str) -> Result<Board> {
        let text = text.split_whitespace().collect::<String>().to_uppercase();
        if text.len() != 42 || text.contains(|letter| !"XO-".contains(letter)) {
            return Err(Error::input("expected 42 squares from the top left, each X, O or -"));
        }
        let squares = || reading_order().zip(text.chars());
        let [x, o]: [u64; 2] =
            ['X', 'O'].map(|side| squares().filter(|it| it.1 == side).map(|it| it.0).sum());
        let board = if x.count_ones() == o.count_ones() {
            Board { own: x, other: o }
        } else {
            Board { own: o, other: x }
        };
        let floats = board.taken() & (board.taken() + board::BOTTOM_ROW) != 0;
        if floats
            || has_four(board.own)
            || !matches!(x.count_ones().checked_sub(o.count_ones()), Some(0 | 1))
        {
            return Err(Error::input("no game leads to this position"));
        }
        Ok(board)
    }

    fn parse_move(text: &str) -> Option<Column> {
        (0..COLUMNS).map(Column).find(|column| column.to_string().eq_ignore_ascii_case(text))
    }

    fn mover(board: &Board) -> Side {
        board.mover()
    }

    fn list_moves(board: &Board, moves: &mut impl Extend<Column>) {
        let open = if has_four(board.other) { 0 } else { board.playable() };
        moves.extend((0..COLUMNS).filter(|&column| open & board::column(column) != 0).map(Column));
    }

    fn play(board: &Board, column: Column) -> Board {
        board.play(column.0)
    }

    fn outcome(board: &Board) -> Option<Outcome> {
        let win = has_four(board.other).then(|| Outcome::won_by(board.mover().other()));
        win.or((board.taken() == ALL).then_some(Outcome::DRAW))
    }

    fn manner_of_ending(board: &Board) -> String {
        if has_four(board.other) { "with four in a row" } else { "with a full board" }.to_owned()
    }

    fn diagram(board: &Board, last_move: Option<Column>) -> Diagram {
        let tops = board.taken() & !(board.taken() >> 1);
        let last = last_move.map_or(0, |column| tops & board::column(column.0));
        let cell = |square| Cell {
            piece: board.owner(square),
            playable: board.playable() & square != 0,
            last_move: square == last,
        };
        let row = |row| (row + 1, (0..COLUMNS).map(|column| cell(square(column, row))).collect());
        Diagram { rows: (0..ROWS).rev().map(row).collect() }
    }
}

impl Recorded for ConnectFour {}

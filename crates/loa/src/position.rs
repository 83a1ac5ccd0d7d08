//! A position with all that its future depends on: the rules, and what has occurred before.

use tetrarch_core::bits::transposed;
use tetrarch_core::cpu::Portable;
use tetrarch_core::{Outcome, Score, Side};
use tetrarch_search::MoveList;

use crate::board::{Board, Placement};
use crate::rules::{Blocked, Rules};
use crate::shape::is_connected;
use crate::square::{LINES, Move, Squares, square_name};

/// A board, the side to move, the rules, and the game's history as far as they need it. It prints
/// as the board and the side to move.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Position {
    pub(crate) board: Board,
    pub(crate) rules: Rules,
    pub(crate) plies: u16,
    /// The boards since the last capture, this one last.
    history: Vec<Placement>,
    ending: Option<Ending>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
struct Ending {
    /// For the side to move.
    score: Score,
    manner: &'static str,
}

/// The result for the side to move, if a side is connected.
#[inline(always)]
pub(crate) fn connection_result(own: bool, other: bool, rules: &Rules) -> Option<Score> {
    match (own, other) {
        (false, false) => None,
        (true, false) => Some(Score::WIN),
        (true, true) if rules.double_connection_draws => Some(Score::ZERO),
        (_, true) => Some(-Score::WIN),
    }
}

impl Position {
    pub(crate) fn new(board: Board, rules: Rules) -> Self {
        Self { board, rules, plies: 0, history: vec![board.placement()], ending: None }.judged()
    }

    pub(crate) fn under(self, rules: Rules) -> Self {
        Self { rules, ..self }.judged()
    }

    fn judged(self) -> Self {
        let (board, rules) = (&self.board, &self.rules);
        let (own, other) = (is_connected(board.own), is_connected(board.other));
        let is_blocked = || board.own_reach(Portable).squares() == 0;
        let ending = |score, manner| Some(Ending { score, manner });
        let ending = if let Some(score) = connection_result(own, other, rules) {
            ending(score, if own && other { "by a double connection" } else { "by connection" })
        } else if self.occurrences(self.history.len() - 1) >= rules.drawing_occurrence {
            ending(Score::ZERO, "by repetition")
        } else if self.plies >= rules.max_plies || board.quiet_plies >= rules.max_quiet_plies {
            ending(Score::ZERO, "at the move limit")
        } else if rules.blocked != Blocked::Passes && is_blocked() {
            ending(
                if rules.blocked == Blocked::Loses { -Score::WIN } else { Score::ZERO },
                "by blocking",
            )
        } else {
            None
        };
        Self { ending, ..self }
    }

    /// How often the board at `place` in the history had occurred by then, that time included.
    fn occurrences(&self, place: usize) -> usize {
        let period = self.rules.repetition_period();
        let earlier = self.history[..=place].iter().rev().step_by(period);
        earlier.filter(|&&placement| placement == self.history[place]).count()
    }

    /// The boards whose next occurrence draws, each with the side that was to move.
    pub(crate) fn drawing_boards(&self) -> Vec<(Placement, Side)> {
        let places = (0..self.history.len()).rev();
        let movers = [self.board.mover, self.board.mover.other()].into_iter().cycle();
        (places.zip(movers))
            .filter(|&(place, _)| self.occurrences(place) + 1 == self.rules.drawing_occurrence)
            .map(|(place, mover)| (self.history[place], mover))
            .collect()
    }

    /// The final score for the side to move, if the game is over.
    pub(crate) fn result(&self) -> Option<Score> {
        self.ending.map(|ending| ending.score)
    }

    pub(crate) fn outcome(&self) -> Option<Outcome> {
        let score = self.result()?;
        let score = if self.board.mover == Side::First { score } else { -score };
        let winner = if score.is_win() { Side::First } else { Side::Second };
        Some(Outcome { winner: score.is_decisive().then_some(winner), score })
    }

    pub(crate) fn manner_of_ending(&self) -> &'static str {
        self.ending.map_or("", |ending| ending.manner)
    }

    /// In the order of their squares.
    pub(crate) fn legal_moves(&self) -> MoveList<Move> {
        let mut moves = MoveList::new();
        if self.ending.is_none() {
            self.board.list_moves(Portable, &mut moves);
        }
        moves.sort_unstable_by_key(|step| step.index());
        moves.iter().map(|step| step.marked(self.board.other)).collect()
    }

    pub(crate) fn play(&self, legal_move: Move) -> Self {
        let board = self.board.play(Portable, legal_move);
        let earlier = if board.quiet_plies == 0 { &[] } else { &self.history[..] };
        let history = [earlier, &[board.placement()]].concat();
        Self { board, rules: self.rules, plies: self.plies + 1, history, ending: None }.judged()
    }

    /// The least of its eight orientations, with its history turned likewise.
    pub(crate) fn canonical(&self) -> Self {
        let Board { mover, size, quiet_plies, .. } = self.board;
        let flipped = |squares: u64| squares.swap_bytes() >> (8 * (8 - size.width()));
        let (mut turned, mut least) = (self.history.clone(), self.history.clone());
        // A flip and a transposition, in turn, pass through every orientation.
        for turn in 0..7 {
            for squares in turned.as_flattened_mut() {
                *squares = if turn % 2 == 0 { flipped(*squares) } else { transposed(*squares) };
            }
            if turned.iter().rev().lt(least.iter().rev()) {
                least.clone_from(&turned);
            }
        }
        let placement = least[least.len() - 1];
        let (own, other) = (placement[mover.index()], placement[mover.other().index()]);
        let mut board = Board::new(own, other, mover, size);
        board.quiet_plies = quiet_plies;
        Self { board, history: least, ..*self }
    }

    /// The first rule that an illegal move breaks. `mover` names the side to move.
    pub(crate) fn why_illegal(&self, step: Move, mover: &str) -> String {
        let Board { own, other, size, .. } = self.board;
        let holds = |squares: u64, square: usize| squares >> square & 1 != 0;
        let (from, to) = (step.from(), step.to());
        let [from_name, to_name] = [from, to].map(square_name);
        if step == Move::PASS {
            return format!("{mover} has a move, and so may not pass");
        } else if let Some(&off) = [from, to].iter().find(|&&end| !holds(size.squares(), end)) {
            return format!("{} is off the board", square_name(off));
        } else if !holds(own, from) {
            return format!("{mover} has no piece on {from_name}");
        }
        let Some(line) = LINES[from].into_iter().find(|&line| holds(line, to)) else {
            return format!("{from_name} and {to_name} are not on one rank, file or diagonal");
        };
        let between = line & ((1 << from.max(to)) - (2 << from.min(to)));
        let (distance, pieces) = (between.count_ones() + 1, (line & (own | other)).count_ones());
        if distance != pieces {
            format!("wrong distance: the pieces on that line make it {pieces}, not {distance}")
        } else if let Some(enemy) = Squares(between & other).next() {
            format!("the enemy piece on {} is in the way", square_name(enemy))
        } else {
            format!("{mover}'s own piece is on {to_name}")
        }
    }
}

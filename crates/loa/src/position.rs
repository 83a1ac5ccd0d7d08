//! A position with all that its future depends on: the rules, and what has occurred before.

use tetrarch_core::cpu::Portable;
use tetrarch_core::{Bitboard, Outcome, Score, Side};
use tetrarch_search::MoveList;

use crate::board::{LoaBoard, Placement};
use crate::connectivity::is_connected;
use crate::rules::{Blocked, LoaRules};
use crate::square::{LINES, LoaMove, square_name};

/// A board, the side to move, the rules, and the game's history as far as they need it. It prints
/// as the board and the side to move.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct LoaPosition {
    pub(crate) board: LoaBoard,
    pub(crate) rules: LoaRules,
    pub(crate) plies: u16,
    /// The boards since the last capture, this one last.
    history: Vec<Placement>,
    ending: Option<LoaEnding>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
struct LoaEnding {
    /// For the side to move.
    score: Score,
    manner: &'static str,
}

/// The result for the side to move, if a side is connected.
#[inline(always)]
pub(crate) fn connection_result(own: bool, other: bool, rules: &LoaRules) -> Option<Score> {
    match (own, other) {
        (false, false) => None,
        (true, false) => Some(Score::WIN),
        (true, true) if rules.double_connection_draws => Some(Score::ZERO),
        (_, true) => Some(-Score::WIN),
    }
}

impl LoaPosition {
    pub(crate) fn new(board: LoaBoard, rules: LoaRules) -> Self {
        Self { board, rules, plies: 0, history: vec![board.placement()], ending: None }
            .with_ending()
    }

    pub(crate) fn under(self, rules: LoaRules) -> Self {
        Self { rules, ..self }.with_ending()
    }

    fn with_ending(self) -> Self {
        let board = &self.board;
        let rules = &self.rules;
        let (own, other) = (is_connected(board.own), is_connected(board.other));
        let is_blocked = || board.own_targets(Portable).squares().is_empty();
        let ending = |score, manner| Some(LoaEnding { score, manner });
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

    /// The boards since the last capture, this one last.
    pub(crate) fn history(&self) -> &[Placement] {
        &self.history
    }

    /// Whether the boards before two symmetric positions make no difference between them.
    pub(crate) fn has_same_past(&self, other: &Self) -> bool {
        let is_free = |position: &Self| position.drawing_boards().is_empty();
        is_free(self) && is_free(other) || self.canonical() == other.canonical()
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
    pub(crate) fn legal_moves(&self) -> MoveList<LoaMove> {
        let mut moves = MoveList::new();
        if self.ending.is_none() {
            self.board.list_moves(Portable, &mut moves);
        }
        moves.sort_unstable_by_key(|mv| mv.index());
        moves.iter().map(|mv| mv.marked(self.board.other)).collect()
    }

    pub(crate) fn play(&self, legal_move: LoaMove) -> Self {
        let board = self.board.play(Portable, legal_move);
        let earlier = if board.quiet_plies == 0 { &[] } else { &self.history[..] };
        let history = [earlier, &[board.placement()]].concat();
        Self { board, rules: self.rules, plies: self.plies + 1, history, ending: None }
            .with_ending()
    }

    /// The least of its eight symmetries, with its history turned likewise.
    pub(crate) fn canonical(&self) -> Self {
        let LoaBoard { mover, size, quiet_plies, .. } = self.board;
        let mut transformed = self.history.clone();
        let mut least = self.history.clone();
        // A flip and a transposition, in turn, pass through every symmetry.
        for turn in 0..7 {
            for squares in transformed.as_flattened_mut() {
                *squares = if turn % 2 == 0 { size.flipped(*squares) } else { squares.transpose() };
            }
            if transformed.iter().rev().lt(least.iter().rev()) {
                least.clone_from(&transformed);
            }
        }
        let placement = least[least.len() - 1];
        let (own, other) = (placement[mover.index()], placement[mover.other().index()]);
        let mut board = LoaBoard::new(own, other, mover, size);
        board.quiet_plies = quiet_plies;
        Self { board, history: least, ..*self }
    }

    /// The first rule that an illegal move breaks. `mover` names the side to move.
    pub(crate) fn why_illegal(&self, mv: LoaMove, mover: &str) -> String {
        let LoaBoard { own, other, size, .. } = self.board;

        let (from, to) = (mv.from(), mv.to());
        let [from_name, to_name] = [from, to].map(square_name);
        if mv == LoaMove::PASS {
            return format!("{mover} has a move, and so may not pass");
        } else if let Some(&off) = [from, to].iter().find(|&&end| !size.squares().contains(end)) {
            return format!("{} is off the board", square_name(off));
        } else if !own.contains(from) {
            return format!("{mover} has no piece on {from_name}");
        }
        let Some(line) = LINES[from].into_iter().find(|&line| line.contains(to)) else {
            return format!("{from_name} and {to_name} are not on one rank, file or diagonal");
        };
        let between = line & Bitboard((1 << from.max(to)) - (2 << from.min(to)));
        let distance = between.count() + 1;
        let pieces = (line & (own | other)).count();
        if distance != pieces {
            format!("wrong distance: the pieces on that line make it {pieces}, not {distance}")
        } else if let Some(enemy) = (between & other).into_iter().next() {
            format!("the enemy piece on {} is in the way", square_name(enemy))
        } else {
            format!("{mover}'s own piece is on {to_name}")
        }
    }
}

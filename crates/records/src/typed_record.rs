//! A record in a game's own types, on which the readers and writers work.

use std::collections::BTreeMap;

use tetrarch_core::{Annotations, Details, Game, Outcome, Side};

/// What brought a game to its end.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum EndReason {
    /// Its rules.
    Finished,
    /// The loser gave up.
    Resigned,
    /// The loser's time ran out.
    Time,
    /// The loser broke a rule, or left.
    Forfeit,
    /// The file gives a result, and no reason.
    Stated,
}

impl EndReason {
    /// Whether the loser lost whatever the board says.
    pub(crate) fn is_off_the_board(self) -> bool {
        !matches!(self, Self::Finished | Self::Stated)
    }
}

/// A game's result.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct FileResult {
    /// `None` for a draw.
    pub winner: Option<Side>,
    /// The winner's lead, where there is one and it is known.
    pub margin: Option<u32>,
    /// How it came about.
    pub manner: EndReason,
}

impl FileResult {
    /// A result without a margin.
    pub fn new(winner: Option<Side>, manner: EndReason) -> Self {
        Self { winner, margin: None, manner }
    }

    pub(crate) fn by_lead(lead: i32, manner: EndReason) -> Self {
        let winner = (lead != 0).then_some(if lead > 0 { Side::First } else { Side::Second });
        Self { winner, margin: winner.map(|_| lead.unsigned_abs()), manner }
    }

    /// The first side's lead, if it is known.
    pub fn lead(self) -> Option<i32> {
        let Some(winner) = self.winner else { return Some(0) };
        self.margin.map(|margin| margin as i32 * if winner == Side::First { 1 } else { -1 })
    }

    /// Each side's share of the game's `points`.
    pub fn counts(self, points: u32) -> Option<[u32; 2]> {
        let first = points.checked_add_signed(self.lead()?).filter(|it| it.is_multiple_of(2))? / 2;
        Some([first, points.checked_sub(first)?])
    }
}

impl From<Outcome> for FileResult {
    fn from(outcome: Outcome) -> Self {
        match outcome.score.whole_units().filter(|_| !outcome.score.is_decisive()) {
            Some(lead) if lead != 0 => Self::by_lead(lead, EndReason::Finished),
            _ => Self::new(outcome.winner, EndReason::Finished),
        }
    }
}

/// A legal game, which may start anywhere and stop early.
pub(crate) struct TypedRecord<G: Game> {
    /// Who played, where and when.
    pub details: Details,
    /// The name of its rules.
    pub rules: String,
    /// Its result, if it has one.
    pub ending: Option<FileResult>,
    /// Its comments, marks and variations.
    pub annotations: Annotations<G::Move>,
    pub(crate) start: G::Position,
    pub(crate) moves: Vec<G::Move>,
    pub(crate) position: G::Position,
}

impl<G: Game> TypedRecord<G> {
    pub(crate) fn ending_in(
        position: G::Position,
        start: G::Position,
        moves: Vec<G::Move>,
        rules: &str,
    ) -> Self {
        Self {
            details: Details::default(),
            rules: rules.to_owned(),
            ending: G::outcome(&position).map(FileResult::from),
            annotations: BTreeMap::new(),
            start,
            moves,
            position,
        }
    }

    /// The position before the moves.
    pub fn start(&self) -> &G::Position {
        &self.start
    }

    /// The moves, passes included.
    pub fn moves(&self) -> &[G::Move] {
        &self.moves
    }

    /// The position after the moves.
    pub fn position(&self) -> &G::Position {
        &self.position
    }

    /// Each move with its number from 1, and the position before it.
    pub fn steps(&self) -> impl Iterator<Item = (usize, G::Position, G::Move)> {
        (1..).zip(&self.moves).scan(self.start.clone(), |position, (number, &step)| {
            let next = G::play(position, step);
            Some((number, std::mem::replace(position, next), step))
        })
    }

    /// Takes a file's word for the result, unless the board knows better. Says so if it does.
    pub(crate) fn settle(&mut self, stated: FileResult) -> Option<String> {
        let Some(board) = self.ending else {
            self.ending = Some(stated);
            return None;
        };
        let is_by_rules = !stated.manner.is_off_the_board();
        let has_other_margin = stated.margin.is_some_and(|_| stated.margin != board.margin);
        if stated.winner != board.winner && !is_by_rules {
            self.ending = Some(stated);
        }
        (is_by_rules && (stated.winner != board.winner || has_other_margin))
            .then(|| "the file's result is not that of the moves, which counts".to_owned())
    }
}

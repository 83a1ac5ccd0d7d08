//! A game that the rules have checked, and what its file says of it.

use std::collections::BTreeMap;

use tetrarch_core::{Game, Outcome, Side};

use crate::{Format, Recorded};

/// Who played, where and when. What is not known is empty.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Details {
    /// The first side's player, and the second's.
    pub players: [String; 2],
    /// `YYYY`, `YYYY-MM` or `YYYY-MM-DD`, or else as the file has it.
    pub date: String,
    /// The tournament.
    pub event: String,
    /// The place or the server.
    pub site: String,
    /// The round of the tournament.
    pub round: String,
    /// The game's own name.
    pub title: String,
    /// The format that it was read from.
    pub format: Option<Format>,
    /// That format's other tags, which mean nothing in another.
    pub tags: Vec<(String, String)>,
    /// What the file held that a record does not, such as `variations`.
    pub(crate) unread: Vec<&'static str>,
}

/// What brought a game to its end.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum EndReason {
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
    /// The word in output.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Finished => "finished",
            Self::Resigned => "resigned",
            Self::Time => "time",
            Self::Forfeit => "forfeit",
            Self::Stated => "stated",
        }
    }

    /// Whether the loser lost whatever the board says.
    pub(crate) fn is_off_the_board(self) -> bool {
        !matches!(self, Self::Finished | Self::Stated)
    }
}

/// A game's result.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Ending {
    /// `None` for a draw.
    pub winner: Option<Side>,
    /// The winner's lead, where there is one and it is known.
    pub margin: Option<u32>,
    /// How it came about.
    pub manner: EndReason,
}

impl Ending {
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

impl From<Outcome> for Ending {
    fn from(outcome: Outcome) -> Self {
        match outcome.score.whole_units().filter(|_| !outcome.score.is_decisive()) {
            Some(lead) if lead != 0 => Self::by_lead(lead, EndReason::Finished),
            _ => Self::new(outcome.winner, EndReason::Finished),
        }
    }
}

/// What is said of one move.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Annotation<M> {
    /// Free text.
    pub comment: String,
    /// Its value for its player.
    pub score: Option<f64>,
    /// The time that it took.
    pub seconds: Option<f64>,
    /// A line to play in its place, passes included.
    pub alternative: Vec<M>,
}

impl<M> Default for Annotation<M> {
    fn default() -> Self {
        Self { comment: String::new(), score: None, seconds: None, alternative: Vec::new() }
    }
}

/// A legal game, which may start anywhere and stop early.
#[non_exhaustive]
pub struct Record<G: Game> {
    /// Its place in its file, from 1.
    pub id: u64,
    /// Who played, where and when.
    pub details: Details,
    /// The name of its rules.
    pub rules: String,
    /// Its result, if it has one.
    pub ending: Option<Ending>,
    /// By the number of the move, from 1. A comment at 0 comes before the first.
    pub annotations: BTreeMap<usize, Annotation<G::Move>>,
    pub(crate) start: G::Position,
    pub(crate) moves: Vec<G::Move>,
    pub(crate) position: G::Position,
}

impl<G: Game> Record<G> {
    /// A game of legal moves, passes included, under the rules of that name.
    pub fn new(start: G::Position, moves: Vec<G::Move>, rules: &str) -> Self {
        let position = moves.iter().fold(start.clone(), |at, &step| G::play(&at, step));
        Self::ending_in(position, start, moves, rules)
    }

    pub(crate) fn ending_in(
        position: G::Position,
        start: G::Position,
        moves: Vec<G::Move>,
        rules: &str,
    ) -> Self {
        Self {
            id: 1,
            details: Details::default(),
            rules: rules.to_owned(),
            ending: G::outcome(&position).map(Ending::from),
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

    /// Keeps only the first `plies` moves. A game that loses any loses its result too.
    pub fn truncate(&mut self, plies: usize) {
        if plies < self.moves.len() {
            self.moves.truncate(plies);
            self.position = self.moves.iter().fold(self.start.clone(), |at, &it| G::play(&at, it));
            self.annotations.retain(|&number, _| number <= plies);
            self.ending = None;
        }
    }

    /// Takes a file's word for the result, unless the board knows better. Says so if it does.
    pub(crate) fn settle(&mut self, stated: Ending) -> Option<String> {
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

impl<G: Recorded> Record<G> {
    /// Its result in words, such as `Black wins 40-24`, if it has one.
    pub fn result_text(&self) -> Option<String> {
        let ending = self.ending?;
        let manner = match (ending.manner, G::POINTS.and_then(|points| ending.counts(points))) {
            (EndReason::Finished, _) => G::manner_of_ending(self.position()),
            (EndReason::Resigned, _) => "by resignation".to_owned(),
            (EndReason::Time, _) => "on time".to_owned(),
            (EndReason::Forfeit, _) => "by forfeit".to_owned(),
            (_, Some([first, second])) => {
                format!("{}-{}, before the end", first.max(second), first.min(second))
            }
            _ => "before the end".to_owned(),
        };
        Some(match ending.winner {
            Some(side) => format!("{} wins {manner}", G::SIDES[side.index()].name),
            None => format!("draw {manner}"),
        })
    }
}

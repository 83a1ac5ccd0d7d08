//! An opening book as a tree of variations.

use std::cmp::Reverse;
use std::collections::HashSet;

use tetrarch_core::{
    Annotation, BookMaker, GameRecord, GameState, Result, Score, Seat, Side, Variation,
};

use crate::analysis::Analysis;
use crate::entry::GameEntry;

/// A move that stays in a book.
pub struct BookMove {
    /// Its name.
    pub name: String,
    /// Who plays it.
    pub side: Side,
    /// Its value for that side.
    pub score: Score,
    /// The opening that it defines.
    pub opening: Option<&'static str>,
    /// Whether an earlier line has the position after it, and all that follows.
    pub transposes: bool,
    /// The best first.
    pub replies: Vec<BookMove>,
}

struct BookWalk<'a> {
    analysis: &'a dyn Analysis,
    book: &'a dyn BookMaker,
    seen: HashSet<u64>,
}

impl BookWalk<'_> {
    fn moves(&mut self, state: &dyn GameState, plies: usize) -> Vec<BookMove> {
        let mut held = Vec::new();
        let mut keys = HashSet::new();
        // Backwards, since Othello's players begin with f5 sooner than with d3.
        let mut children = self.analysis.children(state);
        children.sort_by_key(|(name, _)| Reverse(name.clone()));
        for (name, key) in children.into_iter().filter(|it| plies > 0 && keys.insert(it.1)) {
            let mut after = state.duplicate();
            after.play_text(&name).expect("the move is legal");
            if let Some(value) = self.book.value(after.observe(Seat(0))) {
                held.push((-value, name, key, after));
            }
        }
        held.sort_by_key(|&(score, ..)| Reverse(score));
        let expand = |(score, name, key, after): (_, _, _, Box<dyn GameState>)| {
            let transposes = !self.seen.insert(key);
            let replies = if transposes { Vec::new() } else { self.moves(&*after, plies - 1) };
            let opening = after.opening().filter(|&name| Some(name) != state.opening());
            BookMove { name, side: state.mover(), score, opening, transposes, replies }
        };
        held.into_iter().map(expand).collect()
    }
}

/// The line of the first moves, with the others as its variations.
fn main_line<'a>(mut first: &'a BookMove, mut others: &'a [BookMove]) -> Variation {
    let mut line = Variation::new(Vec::new());
    loop {
        line.moves.push(first.name.clone());
        let remarks = first.opening.into_iter().chain(first.transposes.then_some("transposes"));
        let comment = remarks.fold(first.score.to_string(), |text, more| text + ", " + more);
        let variations = others.iter().map(|other| main_line(other, &[])).collect();
        let annotation = Annotation { comment, variations, ..Annotation::default() };
        line.annotations.insert(line.moves.len(), annotation);
        let Some(replies) = first.replies.split_first() else { return line };
        (first, others) = replies;
    }
}

impl GameEntry {
    /// A book's lines from a position, of at most `plies` moves. Mirror images count once.
    pub fn book_tree(
        &self,
        book: &dyn BookMaker,
        from: &dyn GameState,
        plies: usize,
    ) -> Vec<BookMove> {
        let walk = |analysis| BookWalk { analysis, book, seen: HashSet::new() }.moves(from, plies);
        self.analysis().map_or_else(Vec::new, walk)
    }

    /// Such lines as a record, with each move's value as its comment.
    pub fn book_record(&self, from: &dyn GameState, tree: &[BookMove]) -> Result<GameRecord> {
        let (start, mut moves) = from.history().unwrap_or_else(|| (from.duplicate(), Vec::new()));
        let line = tree.split_first().map(|(first, others)| main_line(first, others));
        let line = line.unwrap_or_else(|| Variation::new(Vec::new()));
        let before = moves.len();
        moves.extend(from.duplicate().play_text(&line.moves.join(" "))?);
        let mut record = GameRecord::new(start.into(), self.rulebook().rules(), moves);
        record.annotations = line.annotations.into_iter().map(|it| (before + it.0, it.1)).collect();
        Ok(record)
    }
}

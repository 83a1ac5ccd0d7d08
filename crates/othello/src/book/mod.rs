//! The opening book: positions in their canonical orientation, each with its value.
//!
//! No links are stored. A move is in the book if the position after it is, so symmetries and
//! transpositions need nothing more, and a damaged book cannot give an illegal move.

mod maker;
#[cfg(test)]
mod tests;

use std::path::Path;
use std::sync::{Arc, LazyLock};

pub(crate) use maker::Maker;
use rand::seq::IndexedRandom;
use tetrarch_core::cpu::Portable;
use tetrarch_core::files::{self, Format};
use tetrarch_core::{
    Certainty, Choice, Error, Limit, Options, Random, Request, Resources, Result, Score, Side,
};

use crate::board::Board;
use crate::kernel::Kernel;
use crate::{Move, Position, Square};

pub(crate) const BUILT_IN: &[u8] = include_bytes!("../../weights/othello.book");
pub(crate) const MAX_POSITIONS: usize = 2_000_000;
pub(crate) const MAX_MEGABYTES: u64 = 64;
const FORMAT: Format = Format { kind: "othello book", version: 1 };
const ENTRY_BYTES: usize = 21;
const PASS_CODE: u8 = 64;
const NO_EXIT_CODE: u8 = 65;
const GREATEST_SCORE: i32 = 6400;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
struct Entry {
    /// The best that the mover can reach, within the book or by leaving it.
    value: Score,
    /// The best move that leaves the book, if any does, and its score.
    exit: Option<(Move, Score)>,
}

pub(crate) struct Book {
    depth: u8,
    /// In the order of their boards.
    entries: Vec<(Board, Entry)>,
    checksum: u32,
}

/// Each legal move, with the canonical board after it.
fn children(board: Board) -> impl Iterator<Item = (Move, Board)> {
    let mut moves = Vec::new();
    Position { board, mover: Side::First }.list_moves(&mut moves);
    moves.into_iter().map(move |step| (step, Portable.make(board, step).canonical()))
}

fn encode<'a>(depth: u8, entries: impl Iterator<Item = (&'a Board, &'a Entry)>) -> Vec<u8> {
    let hundredths = |score: Score| (score.hundredths() as i16).to_le_bytes();
    let mut payload = vec![depth];
    for (board, entry) in entries {
        payload.extend([board.mover, board.opponent].map(u64::to_le_bytes).as_flattened());
        payload.extend(hundredths(entry.value));
        payload.extend(hundredths(entry.exit.map_or(Score::ZERO, |exit| exit.1)));
        let code = |(step, _): (Move, _)| step.square().map_or(PASS_CODE, |it| it.index() as u8);
        payload.push(entry.exit.map_or(NO_EXIT_CODE, code));
    }
    FORMAT.seal(&payload)
}

fn decode_entry(bytes: &[u8; ENTRY_BYTES]) -> Option<(Board, Entry)> {
    let word = |at: usize| bytes[at..].first_chunk().copied().map(u64::from_le_bytes);
    let score = |at: usize| {
        let hundredths = i32::from(i16::from_le_bytes([bytes[at], bytes[at + 1]]));
        (hundredths.abs() <= GREATEST_SCORE).then_some(Score::from_hundredths(hundredths))
    };
    let board = Board { mover: word(0)?, opponent: word(8)? };
    let step = match bytes[20] {
        NO_EXIT_CODE => None,
        PASS_CODE => Some(Move::Pass),
        code => Some(Move::Place(Square::new(code.into()))),
    };
    let entry = Entry { value: score(16)?, exit: step.zip(Some(score(18)?)) };
    (board.mover & board.opponent == 0 && bytes[20] <= NO_EXIT_CODE).then_some((board, entry))
}

impl Book {
    fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let damaged = || Error::input("damaged othello book file: its entries make no sense");
        let (&depth, entries) = FORMAT.unseal(bytes)?.split_first().ok_or_else(damaged)?;
        let (entries, []) = entries.as_chunks() else { return Err(damaged()) };
        let entries: Vec<_> =
            entries.iter().map(decode_entry).collect::<Option<_>>().ok_or_else(damaged)?;
        let checksum = crc32fast::hash(&bytes[..bytes.len() - 4]);
        let is_in_order = entries.is_sorted_by(|left, right| left.0 < right.0);
        is_in_order.then_some(Self { depth, entries, checksum }).ok_or_else(damaged)
    }

    fn built_in() -> Arc<Self> {
        static BOOK: LazyLock<Arc<Book>> = LazyLock::new(|| {
            Arc::new(Book::from_bytes(BUILT_IN).expect("the built-in book is whole"))
        });
        Arc::clone(&BOOK)
    }

    fn value(&self, canonical: Board) -> Option<Score> {
        let place = self.entries.binary_search_by_key(&canonical, |entry| entry.0).ok()?;
        Some(self.entries[place].1.value)
    }

    /// The moves that stay in the book, and lose at most `margin`.
    fn good_moves(&self, board: Board, margin: Score) -> Vec<(Move, Score)> {
        let Some(value) = self.value(board.canonical()) else { return Vec::new() };
        let scored = children(board).filter_map(|(step, child)| Some((step, -self.value(child)?)));
        scored.filter(|&(_, score)| score >= value - margin).collect()
    }
}

/// A book, and how one player uses it.
pub(crate) struct Repertoire {
    book: Arc<Book>,
    margin: Score,
    /// Whether the user has asked for it, and so it is used under any limit.
    is_asked_for: bool,
}

impl Repertoire {
    /// Takes out the options for the book. `is_weakened` is whether the player should make mistakes.
    pub fn new(
        options: &mut Options,
        resources: &Resources,
        is_weakened: bool,
    ) -> Result<Option<Self>> {
        let margin =
            Score::from_fraction(options.number("book_margin", 0.0..=64.0)?.unwrap_or(0.5));
        let chosen = options.parsed("book", |name| match name.to_lowercase().as_str() {
            "off" | "false" | "no" | "none" | "0" => Ok(None),
            "on" | "true" | "yes" | "1" => Ok(Some(Book::built_in())),
            _ => {
                let book = Book::from_bytes(&files::read(Path::new(name), MAX_MEGABYTES)?);
                book.map(|book| Some(Arc::new(book))).map_err(|error| error.at(name))
            }
        })?;
        let is_asked_for = chosen.is_some();
        let book = chosen.unwrap_or_else(|| (resources.book && !is_weakened).then(Book::built_in));
        Ok(book.map(|book| Self { book, margin, is_asked_for }))
    }

    pub fn checksum(&self) -> u32 {
        self.book.checksum
    }

    /// One of the good moves, if the book has any. Whoever sets a depth or nodes wants a search.
    pub fn choose(
        &self,
        mut board: Board,
        request: &Request<Move>,
        random: &mut Random,
    ) -> Option<Choice<Move>> {
        let is_timed = matches!(request.limit, Limit::Time(_) | Limit::Clock(_))
            && request.max_depth == u8::MAX;
        if !is_timed && !self.is_asked_for {
            return None;
        }
        let &(first, score) = self.book.good_moves(board, self.margin).choose(random)?;
        let (mut line, mut next) = (Vec::new(), Some(first));
        while let Some(step) = next {
            line.push(step);
            board = Portable.make(board, step);
            next = self.book.good_moves(board, Score::ZERO).first().map(|best| best.0);
        }
        Some(Choice {
            line,
            score,
            certainty: Certainty::Heuristic,
            depth: self.book.depth,
            nodes: 0,
        })
    }
}

//! The opening book: positions in their canonical symmetry, each with its value.
//!
//! No links are stored. A move is in the book if the position after it is, so symmetries and
//! transpositions need nothing more, and a damaged book cannot give an illegal move.

mod builder;
#[cfg(test)]
mod tests;

use std::path::Path;
use std::sync::{Arc, LazyLock};

pub(crate) use builder::BookBuilder;
use rand::seq::IndexedRandom;
use tetrarch_core::cpu::Portable;
use tetrarch_core::{
    BinaryFormat, Bitboard, Certainty, Choice, Error, Limit, Options, Random, Request, Resources,
    Result, Score, Side, parse_book_switch,
};
use tetrarch_files as files;

use crate::board::OthelloBoard;
use crate::kernel::OthelloKernel;
use crate::{OthelloMove, OthelloPosition, OthelloSquare};

pub(crate) const BUILT_IN: &[u8] = include_bytes!("../../weights/othello.book");
pub(crate) const MAX_POSITIONS: usize = 2_000_000;
pub(crate) const MAX_MEGABYTES: u64 = 64;
const FORMAT: BinaryFormat = BinaryFormat { kind: "othello book", version: 1 };
const ENTRY_BYTES: usize = 21;
const PASS_CODE: u8 = 64;
const NO_DEVIATION_CODE: u8 = 65;
const GREATEST_SCORE: i32 = 6400;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
struct BookEntry {
    /// The best that the mover can reach, within the book or by leaving it.
    value: Score,
    /// `None` if every move stays in the book.
    deviation: Option<Deviation>,
}

/// The best move that leaves the book.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
struct Deviation {
    mv: OthelloMove,
    score: Score,
}

pub(crate) struct OpeningBook {
    depth: u8,
    /// In the order of their boards.
    entries: Vec<(OthelloBoard, BookEntry)>,
    checksum: u32,
}

/// Each legal move, with the canonical board after it.
fn children(board: OthelloBoard) -> impl Iterator<Item = (OthelloMove, OthelloBoard)> {
    let mut moves = Vec::new();
    OthelloPosition { board, mover: Side::First }.list_moves(&mut moves);
    moves.into_iter().map(move |mv| (mv, Portable.make(board, mv).canonical()))
}

fn encode<'a>(
    depth: u8,
    entries: impl Iterator<Item = (&'a OthelloBoard, &'a BookEntry)>,
) -> Vec<u8> {
    let hundredths = |score: Score| (score.hundredths() as i16).to_le_bytes();
    let mut payload = vec![depth];
    for (board, entry) in entries {
        payload.extend([board.mover.0, board.opponent.0].map(u64::to_le_bytes).as_flattened());
        payload.extend(hundredths(entry.value));
        payload
            .extend(hundredths(entry.deviation.map_or(Score::ZERO, |deviation| deviation.score)));
        let code =
            |deviation: Deviation| deviation.mv.square().map_or(PASS_CODE, |it| it.index() as u8);
        payload.push(entry.deviation.map_or(NO_DEVIATION_CODE, code));
    }
    FORMAT.encode(&payload)
}

fn decode_entry(bytes: &[u8; ENTRY_BYTES]) -> Option<(OthelloBoard, BookEntry)> {
    let word = |at: usize| bytes[at..].first_chunk().copied().map(u64::from_le_bytes).map(Bitboard);
    let score = |at: usize| {
        let hundredths = i32::from(i16::from_le_bytes([bytes[at], bytes[at + 1]]));
        (hundredths.abs() <= GREATEST_SCORE).then_some(Score::from_hundredths(hundredths))
    };
    let board = OthelloBoard { mover: word(0)?, opponent: word(8)? };
    let mv = match bytes[20] {
        NO_DEVIATION_CODE => None,
        PASS_CODE => Some(OthelloMove::Pass),
        code => Some(OthelloMove::Place(OthelloSquare::new(code.into()))),
    };
    let deviation_score = score(18)?;
    let deviation = mv.map(|mv| Deviation { mv, score: deviation_score });
    let entry = BookEntry { value: score(16)?, deviation };
    let is_sound = !board.mover.intersects(board.opponent) && bytes[20] <= NO_DEVIATION_CODE;
    is_sound.then_some((board, entry))
}

impl OpeningBook {
    fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let damaged = || Error::input("damaged othello book file: its entries make no sense");
        let (&depth, entries) = FORMAT.decode(bytes)?.split_first().ok_or_else(damaged)?;
        let (entries, []) = entries.as_chunks() else { return Err(damaged()) };
        let entries: Vec<_> =
            entries.iter().map(decode_entry).collect::<Option<_>>().ok_or_else(damaged)?;
        let checksum = crc32fast::hash(&bytes[..bytes.len() - 4]);
        let is_in_order = entries.is_sorted_by(|left, right| left.0 < right.0);
        is_in_order.then_some(Self { depth, entries, checksum }).ok_or_else(damaged)
    }

    fn built_in() -> Arc<Self> {
        static BOOK: LazyLock<Arc<OpeningBook>> = LazyLock::new(|| {
            Arc::new(OpeningBook::from_bytes(BUILT_IN).expect("the built-in book is whole"))
        });
        Arc::clone(&BOOK)
    }

    fn value(&self, canonical: OthelloBoard) -> Option<Score> {
        let place = self.entries.binary_search_by_key(&canonical, |entry| entry.0).ok()?;
        Some(self.entries[place].1.value)
    }

    /// The moves that stay in the book, and lose at most `margin`.
    fn good_moves(&self, board: OthelloBoard, margin: Score) -> Vec<(OthelloMove, Score)> {
        let Some(value) = self.value(board.canonical()) else { return Vec::new() };
        let scored = children(board).filter_map(|(mv, child)| Some((mv, -self.value(child)?)));
        scored.filter(|&(_, score)| score >= value - margin).collect()
    }
}

/// A book, and how one player uses it.
pub(crate) struct BookProbe {
    book: Arc<OpeningBook>,
    margin: Score,
    /// Whether the user has asked for it, and so it is used under any limit.
    is_asked_for: bool,
}

impl BookProbe {
    /// Takes out the options for the book. `is_weakened` is whether the player should make
    /// mistakes.
    pub fn new(
        options: &mut Options,
        resources: &Resources,
        is_weakened: bool,
    ) -> Result<Option<Self>> {
        let margin =
            Score::from_fraction(options.number("book_margin", 0.0..=64.0)?.unwrap_or(0.5));
        let chosen = options.parsed("book", |name| match parse_book_switch(name) {
            Some(false) => Ok(None),
            Some(true) => Ok(Some(OpeningBook::built_in())),
            None => {
                let book = OpeningBook::from_bytes(&files::read(Path::new(name), MAX_MEGABYTES)?);
                book.map(|book| Some(Arc::new(book))).map_err(|error| error.at(name))
            }
        })?;
        let is_asked_for = chosen.is_some();
        let book =
            chosen.unwrap_or_else(|| (resources.book && !is_weakened).then(OpeningBook::built_in));
        Ok(book.map(|book| Self { book, margin, is_asked_for }))
    }

    pub fn checksum(&self) -> u32 {
        self.book.checksum
    }

    /// One of the good moves, if the book has any. Whoever sets a depth or nodes wants a search.
    pub fn choose(
        &self,
        mut board: OthelloBoard,
        request: &Request<OthelloMove>,
        random: &mut Random,
    ) -> Option<Choice<OthelloMove>> {
        let is_timed = matches!(request.limit, Limit::Time(_) | Limit::Clock(_))
            && request.max_depth == u8::MAX;
        if !is_timed && !self.is_asked_for {
            return None;
        }
        let &(first, score) = self.book.good_moves(board, self.margin).choose(random)?;
        let mut line = Vec::new();
        let mut next = Some(first);
        while let Some(mv) = next {
            line.push(mv);
            board = Portable.make(board, mv);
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

//! Games whose engine builds its own opening book.

use crate::{Game, Observation, Resources, Result, Score, StopSignal};

/// A book as it grows. Positions are added, and then searched together.
pub trait BookMaker {
    /// The positions that it holds.
    fn positions(&self) -> usize;

    /// The depth to which they are searched.
    fn depth(&self) -> u8;

    /// Adds a position, unless it is known or too near the end. Returns whether it did.
    fn add(&mut self, position: &dyn Observation) -> bool;

    /// What a position is worth to its mover, if the book holds it.
    fn value(&self, position: &dyn Observation) -> Option<Score>;

    /// Adds at most `count` of the positions that good play is likeliest to reach. Returns how many.
    fn extend(&mut self, count: usize) -> usize;

    /// Searches what has been added, and returns the book's file; or nothing if `stop` came first.
    fn settle(&mut self, stop: &StopSignal) -> Option<Vec<u8>>;
}

/// A game with an opening book.
pub trait Booked: Game {
    /// The file of the book that `best` uses by default.
    const BOOK: &'static [u8];
    /// The most positions that a book can hold.
    const MAX_BOOK_POSITIONS: usize;
    /// The greatest size of a book's file, in MB.
    const MAX_BOOK_MEGABYTES: u64;

    /// Goes on with the book in `file`, or starts one whose positions are searched to `depth`.
    fn book_maker(
        file: Option<&[u8]>,
        depth: Option<u8>,
        resources: &Resources,
    ) -> Result<Box<dyn BookMaker>>;
}

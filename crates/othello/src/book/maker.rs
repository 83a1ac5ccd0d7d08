//! Growing a book by drop-out expansion: the next positions are those at the end of the cheapest
//! lines, where a line costs a little for each move and more for each disc that a move gives away.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Mutex;

use tetrarch_core::cpu::Portable;
use tetrarch_core::{BookMaker, Error, Options, Resources, Result, Score, StopSignal};

use super::{Book, Entry, GREATEST_SCORE, MAX_POSITIONS, children, encode};
use crate::board::Board;
use crate::kernel::Kernel;
use crate::players::Engine;
use crate::{Move, Othello, Position};

const DEPTHS: RangeInclusive<u8> = 2..=30;
const USUAL_DEPTH: u8 = 20;
/// In hundredths of a disc.
const MOVE_COST: i32 = 30;
/// The book's side keeps to good moves, but must be ready for the opponent's worse ones.
const OWN_LOSS_FACTOR: i32 = 3;

pub(crate) struct Maker {
    depth: u8,
    entries: BTreeMap<Board, Entry>,
    engines: Vec<Engine>,
}

impl Maker {
    pub fn new(file: Option<&[u8]>, depth: Option<u8>, resources: &Resources) -> Result<Self> {
        let book = file.map(Book::from_bytes).transpose()?;
        let held = book.as_ref().map(|book| book.depth);
        if let Some((held, asked)) = held.zip(depth).filter(|(held, asked)| held != asked) {
            return Err(Error::input(format!(
                "the book's depth is {held}, and cannot become {asked}"
            )));
        }
        let depth = held.or(depth).unwrap_or(USUAL_DEPTH);
        if !DEPTHS.contains(&depth) {
            let (least, most) = DEPTHS.into_inner();
            return Err(Error::input(format!("a book's depth runs from {least} to {most}")));
        }
        let alone = Resources { threads: 1, book: false, ..*resources };
        let engines = (0..resources.threads).map(|_| Engine::new(&mut Options::default(), &alone));
        let entries = book.map(|book| book.entries.into_iter().collect()).unwrap_or_default();
        let mut maker = Self { depth, entries, engines: engines.collect::<Result<_>>()? };
        let is_sound = |(&board, entry): (&Board, &Entry)| {
            maker.can_hold(board)
                && entry.exit.is_none_or(|exit| children(board).any(|it| it.0 == exit.0))
        };
        if !maker.entries.iter().all(is_sound) {
            return Err(Error::input("damaged othello book file: it breaks the rules"));
        }
        maker.insert(Board::START.canonical());
        Ok(maker)
    }

    /// Nearer the end, the search would hand over to the solver.
    fn can_hold(&self, board: Board) -> bool {
        board.empty_count() > u32::from(self.depth) + 1 && children(board).next().is_some()
    }

    fn insert(&mut self, canonical: Board) -> bool {
        let is_new = self.entries.len() < MAX_POSITIONS && !self.entries.contains_key(&canonical);
        is_new
            && self.can_hold(canonical)
            && self.entries.insert(canonical, Entry::default()).is_none()
    }

    fn exits(&self, board: Board) -> Vec<Move> {
        children(board)
            .filter(|(_, child)| !self.entries.contains_key(child))
            .map(|it| it.0)
            .collect()
    }

    /// The boards, each after all that can lead to it.
    fn in_order_of_play(&self) -> Vec<Board> {
        let mut boards: Vec<_> = self.entries.keys().copied().collect();
        boards.sort_by_cached_key(|&board| (64 - board.empty_count(), Portable.moves(board) != 0));
        boards
    }

    fn back_up_values(&mut self) {
        for board in self.in_order_of_play().into_iter().rev() {
            let linked =
                children(board).filter_map(|(_, child)| Some(-self.entries.get(&child)?.value));
            let value = linked.chain(self.entries[&board].exit.map(|exit| exit.1)).max();
            self.entries.entry(board).or_default().value = value.unwrap_or_default();
        }
    }

    /// The positions just outside the book, each with the cost of the cheapest line to it.
    fn frontier(&self) -> Vec<(i32, Board)> {
        // For a book that plays the side to move, and for one that plays the other.
        let mut costs = BTreeMap::from([(Board::START.canonical(), [0; 2])]);
        let mut frontier = Vec::new();
        for board in self.in_order_of_play() {
            let (Some([own, other]), entry) = (costs.remove(&board), self.entries[&board]) else {
                continue;
            };
            let after = |score: Score| {
                let loss = (entry.value - score).hundredths();
                [other + loss + MOVE_COST, own + OWN_LOSS_FACTOR * loss + MOVE_COST]
            };
            for (step, child) in children(board) {
                if let Some(known) = self.entries.get(&child) {
                    let (cost, least) =
                        (after(-known.value), costs.entry(child).or_insert([i32::MAX; 2]));
                    *least = [0, 1].map(|side| least[side].min(cost[side]));
                } else if let Some((_, score)) = entry.exit.filter(|exit| exit.0 == step) {
                    frontier.push((after(score)[0].min(after(score)[1]), child));
                }
            }
        }
        frontier.sort_unstable();
        frontier
    }
}

impl BookMaker<Othello> for Maker {
    fn positions(&self) -> usize {
        self.entries.len()
    }

    fn depth(&self) -> u8 {
        self.depth
    }

    fn add(&mut self, position: &Position) -> bool {
        self.insert(position.board.canonical())
    }

    fn extend(&mut self, count: usize) -> usize {
        self.frontier().into_iter().filter(|&(_, board)| self.insert(board)).take(count).count()
    }

    fn settle(&mut self, stop: &StopSignal) -> Option<Vec<u8>> {
        let unsettled = |(&board, entry): (&Board, &Entry)| {
            let exits = self.exits(board);
            let is_settled = entry.exit.map_or(exits.is_empty(), |exit| exits.contains(&exit.0));
            (!is_settled).then_some((board, exits))
        };
        let waiting = Mutex::new(self.entries.iter().filter_map(unsettled).collect::<Vec<_>>());
        let (depth, entries) = (self.depth, Mutex::new(&mut self.entries));
        let work = |engine: &mut Engine| -> Option<()> {
            loop {
                let (board, exits) = waiting.lock().ok()?.pop().filter(|_| !stop.is_raised())?;
                // Scores compare only if the same side is to move where their searches end.
                let depth = depth - (board.empty_count() as u8 + depth) % 2;
                let choice = engine.search_among(board, &exits, depth, stop);
                let score = choice.score.hundredths().clamp(-GREATEST_SCORE, GREATEST_SCORE);
                let exit = choice.best_move().map(|step| (step, Score::from_hundredths(score)));
                entries.lock().ok()?.entry(board).or_default().exit = exit;
            }
        };
        std::thread::scope(|scope| {
            let Some((first, others)) = self.engines.split_first_mut() else { return };
            for engine in others {
                // If the system has no more threads to give, the work only gets slower.
                std::thread::Builder::new().spawn_scoped(scope, || work(engine)).ok();
            }
            work(first);
        });
        self.back_up_values();
        (!stop.is_raised()).then(|| encode(self.depth, self.entries.iter()))
    }
}

//! Growing a book by drop-out expansion: the next positions are those at the end of the cheapest
//! lines, where a line costs a little for each move and more for each disc that a move gives away.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Mutex;

use tetrarch_core::cpu::Portable;
use tetrarch_core::{
    BookMaker, Error, History, Observation, Options, Resources, Result, Score, StopSignal,
};

use super::{BookEntry, Deviation, GREATEST_SCORE, MAX_POSITIONS, OpeningBook, children, encode};
use crate::board::OthelloBoard;
use crate::kernel::OthelloKernel;
use crate::players::OthelloEngine;
use crate::{Othello, OthelloMove};

const DEPTHS: RangeInclusive<u8> = 2..=30;
const USUAL_DEPTH: u8 = 20;
/// In hundredths of a disc.
const MOVE_COST: i32 = 30;
/// The book's side keeps to good moves, but must be ready for the opponent's worse ones.
const OWN_LOSS_FACTOR: i32 = 3;

pub(crate) struct BookBuilder {
    depth: u8,
    entries: BTreeMap<OthelloBoard, BookEntry>,
    engines: Vec<OthelloEngine>,
}

impl BookBuilder {
    pub fn new(file: Option<&[u8]>, depth: Option<u8>, resources: &Resources) -> Result<Self> {
        let book = file.map(OpeningBook::from_bytes).transpose()?;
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
        let engines =
            (0..resources.threads).map(|_| OthelloEngine::new(&mut Options::default(), &alone));
        let entries = book.map(|book| book.entries.into_iter().collect()).unwrap_or_default();
        let mut builder = Self { depth, entries, engines: engines.collect::<Result<_>>()? };
        let is_sound = |(&board, entry): (&OthelloBoard, &BookEntry)| {
            builder.can_hold(board)
                && entry
                    .deviation
                    .is_none_or(|deviation| children(board).any(|it| it.0 == deviation.mv))
        };
        if !builder.entries.iter().all(is_sound) {
            return Err(Error::input("damaged othello book file: it breaks the rules"));
        }
        builder.insert(OthelloBoard::START.canonical());
        Ok(builder)
    }

    /// Nearer the end, the search would hand over to the solver.
    fn can_hold(&self, board: OthelloBoard) -> bool {
        board.empty_count() > u32::from(self.depth) + 1 && children(board).next().is_some()
    }

    fn insert(&mut self, canonical: OthelloBoard) -> bool {
        let is_added = self.entries.len() < MAX_POSITIONS
            && !self.entries.contains_key(&canonical)
            && self.can_hold(canonical);
        if is_added {
            self.entries.insert(canonical, BookEntry::default());
        }
        is_added
    }

    /// The moves that leave the book.
    fn deviations(&self, board: OthelloBoard) -> Vec<OthelloMove> {
        children(board)
            .filter(|(_, child)| !self.entries.contains_key(child))
            .map(|it| it.0)
            .collect()
    }

    /// The boards, each after all that can lead to it.
    fn in_order_of_play(&self) -> Vec<OthelloBoard> {
        let mut boards: Vec<_> = self.entries.keys().copied().collect();
        boards.sort_by_cached_key(|&board| (64 - board.empty_count(), Portable.moves(board).any()));
        boards
    }

    /// Negamax over the whole book.
    fn back_up_values(&mut self) {
        for board in self.in_order_of_play().into_iter().rev() {
            let linked =
                children(board).filter_map(|(_, child)| Some(-self.entries.get(&child)?.value));
            let value =
                linked.chain(self.entries[&board].deviation.map(|deviation| deviation.score)).max();
            self.entries.entry(board).or_default().value = value.unwrap_or_default();
        }
    }

    /// The positions just outside the book, each with the cost of the cheapest line to it.
    fn frontier(&self) -> Vec<(i32, OthelloBoard)> {
        // For a book that plays the side to move, and for one that plays the other.
        let mut costs = BTreeMap::from([(OthelloBoard::START.canonical(), [0; 2])]);
        let mut frontier = Vec::new();
        for board in self.in_order_of_play() {
            let Some([own, other]) = costs.remove(&board) else { continue };
            let entry = self.entries[&board];
            let after = |score: Score| {
                let loss = (entry.value - score).hundredths();
                [other + loss + MOVE_COST, own + OWN_LOSS_FACTOR * loss + MOVE_COST]
            };
            for (mv, child) in children(board) {
                if let Some(known) = self.entries.get(&child) {
                    let cost = after(-known.value);
                    let least = costs.entry(child).or_insert([i32::MAX; 2]);
                    *least = [0, 1].map(|side| least[side].min(cost[side]));
                } else if let Some(Deviation { score, .. }) =
                    entry.deviation.filter(|deviation| deviation.mv == mv)
                {
                    frontier.push((after(score)[0].min(after(score)[1]), child));
                }
            }
        }
        frontier.sort_unstable();
        frontier
    }
}

impl BookMaker for BookBuilder {
    fn positions(&self) -> usize {
        self.entries.len()
    }

    fn depth(&self) -> u8 {
        self.depth
    }

    fn add(&mut self, observation: &dyn Observation) -> bool {
        let position = History::<Othello>::of(observation).position();
        self.insert(position.board.canonical())
    }

    fn value(&self, observation: &dyn Observation) -> Option<Score> {
        let position = History::<Othello>::of(observation).position();
        Some(self.entries.get(&position.board.canonical())?.value)
    }

    fn extend(&mut self, count: usize) -> usize {
        self.frontier().into_iter().filter(|&(_, board)| self.insert(board)).take(count).count()
    }

    fn settle(&mut self, stop: &StopSignal) -> Option<Vec<u8>> {
        let unsettled = |(&board, entry): (&OthelloBoard, &BookEntry)| {
            let deviations = self.deviations(board);
            let is_settled = entry
                .deviation
                .map_or(deviations.is_empty(), |deviation| deviations.contains(&deviation.mv));
            (!is_settled).then_some((board, deviations))
        };
        let waiting = Mutex::new(self.entries.iter().filter_map(unsettled).collect::<Vec<_>>());
        let depth = self.depth;
        let entries = Mutex::new(&mut self.entries);
        let work = |engine: &mut OthelloEngine| -> Option<()> {
            loop {
                let (board, deviations) =
                    waiting.lock().ok()?.pop().filter(|_| !stop.is_raised())?;
                // Scores compare only if the same side is to move where their searches end.
                let depth = depth - (board.empty_count() as u8 + depth) % 2;
                let choice = engine.search_among(board, &deviations, depth, stop);
                let score = choice.score.hundredths().clamp(-GREATEST_SCORE, GREATEST_SCORE);
                let deviation = choice
                    .best_move()
                    .map(|mv| Deviation { mv, score: Score::from_hundredths(score) });
                entries.lock().ok()?.entry(board).or_default().deviation = deviation;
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
